"""`nnUNetv2_plan_and_preprocess -pl PancreasPlanner`."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nnunetv2.experiment_planning.experiment_planners.default_experiment_planner import ExperimentPlanner
from nnunetv2.paths import nnUNet_preprocessed, nnUNet_raw
from nnunetv2.utilities.json_export import recursive_fix_for_json_export

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.nnunet import record, settings
from nnunet_pancreas.nnunet.configurations import added_configurations
from nnunet_pancreas.nnunet.fingerprint import DIGEST_KEY, PancreasFingerprintExtractor
from nnunet_pancreas.nnunet.preprocessor import PancreasPreprocessor, resample_linearly
from nnunet_pancreas.nnunet.raw_data import reorienting_reader
from nnunet_pancreas.preprocessing.intensity import Window

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
SPLITS = "splits_final.json"


class PancreasPlanner(ExperimentPlanner):
    """nnU-Net's planning with a fixed CT window, fast resampling, one orientation and further configurations."""

    def __init__(
        self,
        dataset_name_or_id: str | int,
        gpu_memory_target_in_gb: float = 8,
        preprocessor_name: str = "DefaultPreprocessor",
        plans_name: str = "nnUNetPlans",
        overwrite_target_spacing: Sequence[float] | None = None,
        suppress_transpose: bool = True,
    ) -> None:
        self.window = Window.to_unit_range(*settings.window_hu())
        self.width = settings.amount("width")
        extractor = PancreasFingerprintExtractor(dataset_name_or_id)
        _require_ct(extractor.dataset_json)
        extractor.run()
        _copy_split(extractor.dataset_name)
        if preprocessor_name == "DefaultPreprocessor":  # the command line's default
            preprocessor_name = PancreasPreprocessor.__name__
        # Never transposed: the reader puts the superior axis first, and 2D slices must be axial.
        super().__init__(
            dataset_name_or_id, gpu_memory_target_in_gb, preprocessor_name, plans_name, overwrite_target_spacing, True
        )

    def determine_reader_writer(self) -> type:
        return reorienting_reader(self.dataset_json["file_ending"])

    def determine_resampling(self, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        if self.preprocessor_name != PancreasPreprocessor.__name__:
            return super().determine_resampling()
        return resample_linearly, {}, *super().determine_resampling()[2:]

    def determine_segmentation_softmax_export_fn(self, *args: Any, **kwargs: Any) -> tuple[Callable, dict]:
        return resample_linearly, {}

    def save_plans(self, plans: dict[str, Any]) -> None:
        recursive_fix_for_json_export(plans)
        plans["pancreas_format_version"] = FORMAT_VERSION
        plans[DIGEST_KEY] = self.dataset_fingerprint[DIGEST_KEY]
        if self.width:
            plans["pancreas_width"] = self.width
        for channel in plans["foreground_intensity_properties_per_channel"].values():
            channel.update(self.window.to_plans())
        has_regions = "regions_class_order" in self.dataset_json
        is_spacing_given = self.overwrite_target_spacing is not None
        added = added_configurations(plans["configurations"], self.dataset_fingerprint, has_regions, is_spacing_given)
        for name, configuration in added.items():
            plans["configurations"][name] = configuration | {
                "data_identifier": self.generate_data_identifier(name),
                "preprocessor_name": PancreasPreprocessor.__name__,
            }
        file = Path(nnUNet_preprocessed, self.dataset_name, f"{self.plans_identifier}.json")
        if file.exists():
            plans["configurations"] = _users_configurations(read_json(file)) | plans["configurations"]
        write_json(file, plans)
        record.mark_stale_data(file, also_without_record=True)


def _users_configurations(earlier_plans: dict[str, Any]) -> dict[str, Any]:
    """nnU-Net plans the cascade only for large scans, so an earlier one may no longer belong."""
    cascade = "3d_lowres", "3d_cascade_fullres"
    return {name: value for name, value in earlier_plans["configurations"].items() if name not in cascade}


def _require_ct(dataset_json: dict[str, Any]) -> None:
    names = list(dataset_json["channel_names"].values())
    if any(name.casefold() != "ct" for name in names):
        raise PancreasError(f'dataset.json names the channels {names}. PancreasPlanner is for CT: name each "CT".')


def _copy_split(dataset_name: str) -> None:
    """nnU-Net copies the raw data set's split once and in place, and fails on a bare assertion when it has changed."""
    raw, copied = Path(nnUNet_raw, dataset_name, SPLITS), Path(nnUNet_preprocessed, dataset_name, SPLITS)
    if not raw.exists():
        return
    if copied.exists() and read_json(raw) != read_json(copied):
        kept = copied.rename(copied.with_name(f"splits_replaced_{copied.stat().st_mtime_ns}.json"))
        logger.warning("Training will use the split in %s. The one before it is kept as %s.", raw, kept)
    if not copied.exists():
        write_json(copied, read_json(raw))
