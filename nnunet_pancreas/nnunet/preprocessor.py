"""Runs `preprocessing.Recipe` for nnU-Net, in preprocessing and in prediction."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import blosc2
import numpy as np
from nnunetv2.paths import nnUNet_preprocessed, nnUNet_raw
from nnunetv2.preprocessing.preprocessors.default_preprocessor import DefaultPreprocessor
from nnunetv2.training.dataloading.nnunet_dataset import comp_blosc2_params, nnUNetDatasetBlosc2
from nnunetv2.utilities.dataset_name_id_conversion import maybe_convert_to_dataset_name
from nnunetv2.utilities.label_handling.label_handling import LabelManager
from nnunetv2.utilities.plans_handling.plans_handler import ConfigurationManager, PlansManager
from numpy.typing import ArrayLike, NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.nnunet import raw_data, record
from nnunet_pancreas.nnunet.raw_data import Properties
from nnunet_pancreas.nnunet.writing import built_aside, failed_write
from nnunet_pancreas.preprocessing.box import Box, bounding_box
from nnunet_pancreas.preprocessing.recipe import Recipe
from nnunet_pancreas.preprocessing.resampling import resample

logger = logging.getLogger(__name__)

Case = tuple[NDArray[np.float32], NDArray, Properties]
# nnU-Net pastes a prediction into its box, so this one gives an empty mask whatever the network says.
NO_BOX: Box = (slice(0, 0),) * 3


def resample_linearly(data: ArrayLike, new_shape: Sequence[int], *spacings: Sequence[float]) -> NDArray[np.float32]:
    """The resampling function that our plans name. nnU-Net calls it to restore a prediction to the scan's grid."""
    channels = np.asarray(data)
    result = np.empty((len(channels), *new_shape), np.float32)
    for index, channel in enumerate(channels if result.size else []):
        result[index] = resample(channel, new_shape)
    return result


class PancreasPreprocessor(DefaultPreprocessor):
    def run_case(
        self,
        image_files: list[str],
        seg_file: str | None,
        plans_manager: PlansManager,
        configuration_manager: ConfigurationManager,
        dataset_json: dict | str,
    ) -> Case:
        case = raw_data.read_case(plans_manager.image_reader_writer_class, image_files, seg_file)
        image, seg, properties = self.run_case_npy(*case, plans_manager, configuration_manager, dataset_json)
        if _has_no_box(properties):
            logger.warning("%s is empty, so there is no box round the pancreas, and none will be found.", seg_file)
        return image, seg, properties

    def run_case_npy(
        self,
        data: Sequence[NDArray],
        seg: NDArray | None,
        properties: Properties,
        plans_manager: PlansManager,
        configuration_manager: ConfigurationManager,
        dataset_json: dict | str,
    ) -> Case:
        """`seg` is the reference label in preprocessing, and the previous stage's mask in prediction."""
        _check_plans(plans_manager, configuration_manager)
        labels = plans_manager.get_label_manager(
            read_json(Path(dataset_json)) if isinstance(dataset_json, str) else dataset_json
        )
        recipes = [
            Recipe.from_plans(plans_manager.plans, configuration_manager.configuration, c) for c in range(len(data))
        ]
        shape, spacing_mm = data[0].shape, properties["spacing"]
        seg = None if seg is None else seg.reshape(shape)
        box = (
            _find_box(recipes[0], seg, spacing_mm, labels)
            if recipes[0].needs_box
            else tuple(slice(0, n) for n in shape)
        )
        properties["shape_before_cropping"] = shape
        properties["bbox_used_for_cropping"] = [[side.start, side.stop] for side in box]
        properties["shape_after_cropping_and_before_resampling"] = data[0][box].shape
        if box == NO_BOX:
            return np.zeros((len(data), 1, 1, 1), np.float32), np.zeros((1, 1, 1, 1), np.int8), properties
        channels = [recipe.image(channel[box], spacing_mm) for recipe, channel in zip(recipes, data, strict=True)]
        image = channels[0][None] if len(channels) == 1 else np.stack(channels)
        if seg is None:
            return image, np.zeros((1, *image.shape[1:]), np.int8), properties
        seg = recipes[0].labels(seg[box], spacing_mm)
        return image, np.ascontiguousarray(seg[None], np.int8 if seg.max() < 128 else np.int16), properties

    def run_case_save(
        self,
        output_filename_truncated: str,
        image_files: list[str],
        seg_file: str,
        plans_manager: PlansManager,
        configuration_manager: ConfigurationManager,
        dataset_json: dict,
    ) -> None:
        labels = plans_manager.get_label_manager(dataset_json)
        case = raw_data.read_case(plans_manager.image_reader_writer_class, image_files, seg_file)
        image, seg, properties = self.run_case_npy(*case, plans_manager, configuration_manager, dataset_json)
        del case
        if _has_no_box(properties):
            raise PancreasError(
                f"{seg_file} is empty, and this configuration trains in a box round the label. Leave this scan out."
            )
        raw_data.check_labels(seg_file, seg, max(*labels.all_labels, labels.ignore_label or 0))
        properties["class_locations"] = self._class_locations(seg, labels)
        blocks, chunks = comp_blosc2_params(image.shape, configuration_manager.patch_size, image.itemsize)
        # nnU-Net's LZ4HC saves a little more space and takes longer than all the rest of preprocessing.
        storage: dict[str, Any] = {"codec": blosc2.Codec.LZ4, "filters": [], "filters_seg": []}
        try:
            nnUNetDatasetBlosc2.save_case(image, seg, properties, output_filename_truncated, chunks, blocks, **storage)
        except (OSError, RuntimeError) as error:
            raise failed_write(Path(output_filename_truncated), error, "Make room, and run this again.") from error

    def run(
        self, dataset_name_or_id: int | str, configuration_name: str, plans_identifier: str, num_processes: int
    ) -> None:
        name = maybe_convert_to_dataset_name(dataset_name_or_id)
        base = Path(nnUNet_preprocessed, name)
        plans, dataset_json = (
            PlansManager(read_json(base / f"{plans_identifier}.json")),
            read_json(base / "dataset.json"),
        )
        configuration = plans.get_configuration(configuration_name)
        cases = raw_data.list_cases(Path(nnUNet_raw, name), dataset_json)
        folder = base / configuration.data_identifier
        with record.lock(folder), built_aside(folder) as partial:

            def save(case: str) -> None:
                files = cases[case]["images"], cases[case]["label"]
                self.run_case_save(str(partial / case), *files, plans, configuration, dataset_json)

            raw_data.map_cases(save, cases, num_processes, "Preprocessing cases", self.show_progress_bar)
            raw_data.copy_labels(cases, base / "gt_segmentations", dataset_json["file_ending"])
            record.write_record(partial, plans, configuration_name)

    def _class_locations(self, seg: NDArray, labels: LabelManager) -> dict[Any, Any]:
        """Places to centre patches on. nnU-Net's own search lists every labelled voxel of the scan first."""
        box = bounding_box(seg[0]) or (slice(0, 1),) * 3
        foreground = labels.foreground_regions if labels.has_regions else labels.foreground_labels
        corner = np.array([0, *(side.start for side in box)])
        found = self._sample_foreground_locations(seg[(slice(None), *box)], foreground)
        locations: dict[Any, Any] = {key: places + corner if len(places) else [] for key, places in found.items()}
        if labels.has_ignore_label:
            labelled = np.flatnonzero(seg != labels.ignore_label)
            chosen = np.random.default_rng(0).choice(labelled, min(len(labelled), 10_000))
            locations[(-1, *labels.all_labels)] = np.column_stack(np.unravel_index(chosen, seg.shape))
        return locations


def _find_box(recipe: Recipe, mask: NDArray | None, spacing_mm: Sequence[float], labels: LabelManager) -> Box:
    if mask is None:
        raise PancreasError(
            "This configuration works in a box round the pancreas. Add -prev_stage_predictions FOLDER, a folder with "
            "one mask for each scan, named CASE.nii.gz: an earlier prediction, such as 3d_locate's, or your own."
        )
    organ = (mask > 0) & (mask != labels.ignore_label) if labels.has_ignore_label else mask > 0
    return recipe.box(organ, spacing_mm) or NO_BOX


def _has_no_box(properties: Properties) -> bool:
    return 0 in properties["shape_after_cropping_and_before_resampling"]


def _check_plans(plans: PlansManager, configuration: ConfigurationManager) -> None:
    """The stock planner keeps our configurations in the plans file while it replaces the settings they share."""
    if (
        plans.transpose_forward != [0, 1, 2]
        or not plans.plans["image_reader_writer"].endswith("WithReorient")
        or set(configuration.normalization_schemes) != {"CTNormalization"}
    ):
        raise PancreasError(
            "PancreasPreprocessor needs CTNormalization, a reorienting reader and no transposition, and these plans "
            f"have other settings. Run: nnUNetv2_plan_and_preprocess -d {record.dataset_id(plans)} -pl PancreasPlanner"
        )
