"""What a model's plans.json and dataset.json ask of prediction, read without nnU-Net and checked."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.inference.architectures import STOCK_MODULE, Architecture, checked_architecture, is_primus
from nnunet_pancreas.inference.interpolation import Interpolation
from nnunet_pancreas.inference.outputs import Outputs
from nnunet_pancreas.preprocessing.intensity import Window
from nnunet_pancreas.preprocessing.recipe import Recipe

Json = dict[str, Any]

STOCK_PREPROCESSOR, OUR_PREPROCESSOR = "DefaultPreprocessor", "PancreasPreprocessor"
MAX_PATCH_VOXELS = 1 << 26
COARSE_VIEW_KEY = "pancreas_coarse_view"
_KNOWN = {
    "preprocessor": (STOCK_PREPROCESSOR, OUR_PREPROCESSOR),
    "normalisation": ("CTNormalization", "ZScoreNormalization", "RescaleTo01Normalization", "NoNormalization"),
    "reader": ("SimpleITKIO", "SimpleITKIOWithReorient", "NibabelIO", "NibabelIOWithReorient", "Tiff3DIO"),
    "label manager": ("LabelManager",),
}
_NOT_CT = re.compile(r"(?<![a-z])(mri?|t[12](w|c|ce)?|flair|adc|dwi|pet|suv|us|ultrasound)(?![a-z])")
_DATASET_KEYS = "channel_names", "labels", "regions_class_order", "file_ending", "numTraining", "licence"


@dataclass(frozen=True)
class Plans:
    """One configuration. `plans_json` and `dataset_json` are cut down to it, with inheritance resolved."""

    plans_json: Json
    dataset_json: Json
    configuration_name: str
    trainer: str
    outputs: Outputs
    window: Window  # what CTNormalization does
    recipe: Recipe | None  # None for nnU-Net's own preprocessor
    to_network: Interpolation
    to_scan: Interpolation

    @classmethod
    def read(cls, plans: Json, dataset: Json, configuration_name: str, trainer: str) -> "Plans":
        """Raises PancreasError for what cannot be run, and the usual built-in errors for malformed JSON."""
        configuration = resolved_configuration(plans["configurations"], configuration_name)
        dataset = {"channel_names": dataset.get("modality")} | {k: dataset[k] for k in _DATASET_KEYS if k in dataset}
        _check_channels(list(dataset["channel_names"].values()))
        _check_names(plans, configuration)
        _check_sizes(plans, configuration)
        configuration["architecture"] = checked_architecture(configuration, trainer)
        if configuration.get("previous_stage"):
            Interpolation.from_plans(configuration, "seg")
        checked = cls(
            plans | {"configurations": {configuration_name: configuration}},
            dataset,
            configuration_name,
            trainer,
            Outputs.from_dataset(dataset),
            Window.from_plans(plans["foreground_intensity_properties_per_channel"]["0"]),
            Recipe.from_plans(plans, configuration) if configuration["preprocessor_name"] == OUR_PREPROCESSOR else None,
            Interpolation.from_plans(configuration, "data"),
            Interpolation.from_plans(configuration, "probabilities"),
        )
        if np.remainder(checked.patch, checked.size_multiple or 1).any():
            raise PancreasError(
                f"its patch size {checked.patch} is no multiple of its strides {checked.size_multiple}."
            )
        return checked

    @property
    def configuration(self) -> Json:
        return self.plans_json["configurations"][self.configuration_name]

    @property
    def architecture(self) -> Architecture:
        return self.configuration["architecture"]

    @property
    def has_stock_network(self) -> bool:
        return self.architecture["network_class_name"].startswith(STOCK_MODULE)

    @property
    def size_multiple(self) -> list[int] | None:
        """For nnU-Net's U-Nets, which take any multiple of this size and no other."""
        if not self.has_stock_network or is_primus(self.trainer):
            return None
        strides = [np.broadcast_to(stride, len(self.patch)) for stride in self.architecture["arch_kwargs"]["strides"]]
        return np.prod(strides, axis=0).tolist()

    @property
    def patch(self) -> tuple[int, ...]:
        """Two or three sizes."""
        return tuple(self.configuration["patch_size"])

    @property
    def coarse_view(self) -> float:
        """The network also knows voxels that are this many times as large, along each axis."""
        return self.configuration.get(COARSE_VIEW_KEY, 1)

    @property
    def axis_order(self) -> list[int]:
        return self.plans_json["transpose_forward"]

    @property
    def reorients(self) -> bool:
        return self.plans_json["image_reader_writer"].endswith("WithReorient")

    @property
    def previous_stage(self) -> str | None:
        """The configuration whose labels a cascade's second network gets as further channels."""
        return self.configuration.get("previous_stage")

    @property
    def needs_box(self) -> bool:
        return self.recipe is not None and self.recipe.needs_box

    @property
    def input_channels(self) -> int:
        return 1 + (len(self.outputs.foreground) if self.previous_stage else 0)


def resolved_configuration(configurations: dict[str, Json], name: str) -> Json:
    merged: Json = {}
    for _ in configurations:
        if name not in configurations:
            raise PancreasError(f"its plans lack the configuration {name!r}. They belong to another training run.")
        merged = configurations[name] | merged
        if "inherits_from" not in merged:
            return merged
        name = merged.pop("inherits_from")
    raise PancreasError("the configurations in its plans inherit from one another in a circle, or from a missing one.")


def _check_channels(names: list[str]) -> None:
    if len(names) != 1:
        raise PancreasError(f"it needs the {len(names)} channels {names}. Only models for a single CT can be run.")
    if _NOT_CT.search(names[0].casefold()):
        raise PancreasError(f"it was trained on {names[0]!r} images. Only models for CT can be run.")


def _check_names(plans: Json, configuration: Json) -> None:
    named = {
        "preprocessor": configuration["preprocessor_name"],
        "normalisation": configuration["normalization_schemes"][0],
        "reader": plans["image_reader_writer"],
        "label manager": plans.get("label_manager", "LabelManager"),
    }
    for part, name in named.items():
        if name not in _KNOWN[part]:
            raise PancreasError(f"its plans name the {part} {name!r}. Known: {', '.join(_KNOWN[part])}.")


def _check_sizes(plans: Json, configuration: Json) -> None:
    patch, spacing_mm = configuration["patch_size"], configuration["spacing"]
    is_whole = all(isinstance(size, int) and size > 0 for size in patch)
    if len(patch) not in (2, 3) or not is_whole or math.prod(patch) > MAX_PATCH_VOXELS:
        raise PancreasError(f"its patch size is {patch}: not two or three sizes of up to {MAX_PATCH_VOXELS:,} voxels.")
    if len(spacing_mm) != len(patch) or not all(0.05 <= mm <= 50 for mm in spacing_mm):
        raise PancreasError(f"its spacing is {spacing_mm}: not one value of 0.05 to 50 mm for each axis of the patch.")
    if not 1 <= configuration.get(COARSE_VIEW_KEY, 1) <= 2:
        raise PancreasError(f"its {COARSE_VIEW_KEY} is {configuration[COARSE_VIEW_KEY]}: not a factor from 1 to 2.")
    if sorted(plans["transpose_forward"]) != [0, 1, 2]:
        raise PancreasError(f"its transpose_forward is {plans['transpose_forward']}: not an order of three axes.")
