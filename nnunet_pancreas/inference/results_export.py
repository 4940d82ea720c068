"""Writing a model as an nnU-Net results folder: for stock nnU-Net without this plugin, or to train it further."""

import io
import os
from pathlib import Path
from typing import Any

import torch

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import write_json
from nnunet_pancreas.inference import folders
from nnunet_pancreas.inference.architectures import is_primus
from nnunet_pancreas.inference.checkpoints import load_network
from nnunet_pancreas.inference.export import copy_licence, new_folder
from nnunet_pancreas.inference.interpolation import STOCK_FUNCTION
from nnunet_pancreas.inference.models import Model
from nnunet_pancreas.inference.plans import STOCK_PREPROCESSOR, Json, Plans
from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY


def export_results_folder(model: Model, output: str | os.PathLike[str], *, stock: bool = True) -> Path:
    """Write `DATASET/TRAINER__PLANS__CONFIGURATION` under `output`, and return the path of that run.

    Args:
        model: From `load_model`; it may be an exported one.
        output: A folder that does not exist yet, or is empty. It can serve as `nnUNet_results`.
        stock: Name nothing of this plugin, so that stock nnU-Net and its 3D Slicer extension load the model. Models
            that cannot do without the plugin are refused.
    """
    dataset_name, plans_name = (model.plans.plans_json[key] for key in ("dataset_name", "plans_name"))
    stages = [model]
    while stages[-1].first_stage:
        stages.append(stages[-1].first_stage)
    runs = [(dataset_name, f"{_trainer(stage)}__{plans_name}__{stage.plans.configuration_name}") for stage in stages]
    if any(part in ("", ".", "..") or set(part) & set("/\\:") for run in runs for part in run):
        raise PancreasError(f"The plans of {model.name} hold a name that cannot be a folder's. Correct its plans.json.")
    all_plans = [_stock_plans(stage) if stock else stage.plans.plans_json for stage in stages]
    configurations = {name: value for plans in all_plans for name, value in plans["configurations"].items()}
    with new_folder(output) as folder:
        for stage, plans, run in zip(stages, all_plans, runs, strict=True):
            _write_run(stage, plans | {"configurations": configurations}, folder.joinpath(*run))
    return Path(output, *runs[0])


def _trainer(model: Model) -> str:
    """The plain trainer builds whatever network the plans name, and the mirroring comes from the checkpoint."""
    return model.plans.trainer if is_primus(model.plans.trainer) else "nnUNetTrainer"


def _write_run(model: Model, plans: Json, run: Path) -> None:
    write_json(run / folders.PLANS, plans)
    write_json(run / folders.DATASET, model.plans.dataset_json)
    copy_licence(model, run)
    for weights_file in model.weights_files:
        checkpoint = {
            "network_weights": dict(load_network(model.plans, weights_file).state_dict()),
            "trainer_name": _trainer(model),
            "init_args": {"configuration": model.plans.configuration_name},
            "inference_allowed_mirroring_axes": model.mirror_axes or None,
        }
        (run / weights_file.parent.name).mkdir()
        torch.save(checkpoint, content := io.BytesIO())  # on a full disk, torch's own error does not say so
        (run / weights_file.parent.name / folders.FINAL_CHECKPOINT).write_bytes(content.getbuffer())


def _stock_plans(model: Model) -> Json:
    plans = model.plans
    if obstacle := _obstacle(plans):
        raise PancreasError(
            f"Stock nnU-Net cannot run {model.name}, since it has no {obstacle}. Export it in the default format, or "
            "train the configuration 2d or 3d_fullres with a trainer that keeps nnU-Net's network."
        )
    configuration: dict[str, Any] = {key: value for key, value in plans.configuration.items() if key != RECIPE_KEY}
    configuration["preprocessor_name"] = STOCK_PREPROCESSOR
    changes: Json = {"configurations": {plans.configuration_name: configuration}}
    if plans.recipe:
        channel = plans.plans_json["foreground_intensity_properties_per_channel"]["0"] | plans.recipe.window.to_plans()
        changes["foreground_intensity_properties_per_channel"] = {"0": channel}
        changes["experiment_planner_used"] = "ExperimentPlanner"
    for subject in ("data", "probabilities"):
        if configuration[f"resampling_fn_{subject}"] == "resample_linearly":
            configuration[f"resampling_fn_{subject}"] = STOCK_FUNCTION
            configuration[f"resampling_fn_{subject}_kwargs"] = {"is_seg": False, "order": 1, "force_separate_z": False}
    return plans.plans_json | changes


def _obstacle(plans: Plans) -> str | None:
    if not plans.has_stock_network:
        return plans.architecture["network_class_name"].rpartition(".")[2]
    recipe = plans.recipe
    if recipe and (recipe.needs_box or recipe.resized_shape or recipe.clahe_clip_limit is not None):
        return "preprocessor that cuts out a box, resizes it or applies CLAHE"
    if recipe and not recipe.spacing_mm:
        return "preprocessor that keeps each scan's own spacing"
    return None
