"""The validation that ends a training run: nnU-Net's predictions, files and metrics, one case at a time.

nnU-Net's own starts 16 processes whatever the machine, and each of them holds a whole scan.
"""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from nnunetv2.evaluation.evaluate_predictions import compute_metrics, save_summary_json
from nnunetv2.inference.export_prediction import export_prediction_from_logits, resample_and_save
from nnunetv2.inference.predict_from_raw_data import nnUNetPredictor
from nnunetv2.training.dataloading.nnunet_dataset import infer_dataset_class
from nnunetv2.utilities.json_export import recursive_fix_for_json_export
from nnunetv2.utilities.label_handling.label_handling import convert_labelmap_to_one_hot
from torch import Tensor

from nnunet_pancreas.nnunet import reference_box
from nnunet_pancreas.nnunet.configurations import LOCATOR, REFINER
from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY

from .data_checks import raw_cases

if TYPE_CHECKING:
    from .base import PluginTrainer


class Validation:
    def __init__(self, trainer: "PluginTrainer", save_probabilities: bool) -> None:
        self.trainer, self.save_probabilities = trainer, save_probabilities
        self.plans, self.configuration = trainer.plans_manager, trainer.configuration_manager
        self.folder = Path(trainer.output_folder, "validation")
        self.partial = self.folder.with_suffix(".partial")  # nnU-Net would score whatever half a folder holds
        self.ending = trainer.dataset_json["file_ending"]
        self.cases = trainer.get_tr_and_val_datasets()[1]
        self.raw = raw_cases(self.plans, trainer.dataset_json)
        self.locator_folder = self._find_locator_folder()
        self.predictor = nnUNetPredictor(
            perform_everything_on_device=trainer.device.type == "cuda", device=trainer.device, allow_tqdm=False
        )
        self.predictor.manual_initialization(
            trainer.bare_network,
            self.plans,
            self.configuration,
            None,
            trainer.dataset_json,
            type(trainer).__name__,
            trainer.inference_allowed_mirroring_axes,
        )

    def run(self) -> None:
        trainer = self.trainer
        if trainer.local_rank == 0:
            shutil.rmtree(self.partial, ignore_errors=True)
            self.partial.mkdir()
        trainer.wait_for_all_ranks()
        names = self.cases.identifiers
        for first in range(0, len(names), trainer.ranks):
            for name in names[first + trainer.local_rank :][:1]:  # the last round may hold none for this rank
                trainer.print_to_log_file(f"predicting {name}")
                self._predict(name)
            trainer.wait_for_all_ranks()  # after each round, since NCCL gives up on a wait of ten minutes
        if trainer.local_rank == 0:
            trainer.check_data_is_unchanged()
            self._summarise()
            if self.folder.exists():
                shutil.rmtree(self.folder.rename(self.partial / "earlier"))
            self.partial.rename(self.folder)

    def _find_locator_folder(self) -> Path | None:
        """The predictions of this fold's locator, which has not seen these cases either."""
        if self.trainer.configuration_name != REFINER:
            return None
        run = Path(self.trainer.output_folder_base)
        folder = run.with_name(run.name.removesuffix(REFINER) + LOCATOR) / self.folder.relative_to(run)
        is_complete = all(
            name in self.raw and (folder / f"{name}{self.ending}").exists() for name in self.cases.identifiers
        )
        return folder if is_complete else None

    def _predict(self, name: str) -> None:
        image, properties = self._load(name)
        logits = self.predictor.predict_sliding_window_return_logits(torch.from_numpy(image)).cpu()
        del image
        export_prediction_from_logits(
            logits,
            properties,
            self.configuration,
            self.plans,
            self.trainer.dataset_json,
            str(self.partial / name),
            self.save_probabilities,
            torch.get_num_threads(),
        )
        for stage in self.configuration.next_stage_names or []:
            self._save_for_stage(stage, name, logits, properties)

    def _load(self, name: str) -> tuple[np.ndarray, dict[str, Any]]:
        if self.locator_folder is not None:
            mask = str(self.locator_folder / f"{name}{self.ending}")
            image, _, properties = self.configuration.preprocessor_class(verbose=False).run_case(
                self.raw[name]["images"], mask, self.plans, self.configuration, self.trainer.dataset_json
            )
            return image, properties
        image, _, previous, properties = self.cases.load_case(name)
        if previous is None:
            return np.require(image[:], requirements="W"), properties
        one_hot = convert_labelmap_to_one_hot(previous[:], self.trainer.label_manager.foreground_labels, image.dtype)
        return np.vstack([image[:], one_hot]), properties

    def _save_for_stage(self, stage: str, name: str, logits: Tensor, properties: dict[str, Any]) -> None:
        trainer = self.trainer
        data_folder = trainer.preprocessed_folder_of(stage)
        dataset_class = infer_dataset_class(data_folder)
        shape = dataset_class(data_folder, [name]).load_case(name)[0].shape[1:]
        output = Path(trainer.output_folder_base, "predicted_next_stage", stage, name)
        output.parent.mkdir(parents=True, exist_ok=True)
        context = self.plans, self.configuration, properties, trainer.dataset_json
        resample_and_save(logits, shape, str(output), *context, torch.get_num_threads(), dataset_class)

    def _summarise(self) -> None:
        trainer, labels = self.trainer, self.trainer.label_manager
        foreground = labels.foreground_regions if labels.has_regions else labels.foreground_labels
        references = Path(trainer.preprocessed_dataset_folder_base, "gt_segmentations")
        reader = self.plans.image_reader_writer_class()
        files = [f"{name}{self.ending}" for name in self.cases.identifiers]
        cases = [
            compute_metrics(str(references / file), str(self.partial / file), reader, foreground, labels.ignore_label)
            | {"prediction_file": str(self.folder / file)}
            for file in files
        ]
        means = {label: _mean([case["metrics"][label] for case in cases]) for label in foreground}
        overall = _mean(list(means.values()))
        summary = {"metric_per_case": cases, "mean": means, "foreground_mean": overall}
        for part in [*cases, means]:
            recursive_fix_for_json_export(part)
        has_box = "box_margin_mm" in self.configuration.configuration.get(RECIPE_KEY, {})
        save_summary_json(summary, str(self.partial / "summary.json"))
        if has_box and self.locator_folder is None:
            reference_box.mark_summary(self.partial / "summary.json")
            trainer.print_to_log_file(reference_box.NOTICE)
        dice = overall["Dice"]
        trainer.logger.log_summary("final_val/foreground_dice", dice)
        trainer.print_to_log_file("Mean Validation Dice: ", dice)


def _mean(metrics: list[dict[str, float]]) -> dict[str, float]:
    return {key: float(np.nanmean([row[key] for row in metrics])) for key in metrics[0]}
