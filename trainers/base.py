"""What all our trainers share: nnU-Net's trainer with augmentation on the device, soft targets and safe runs."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from nnunetv2.training.dataloading.data_loader import nnUNetDataLoader
from nnunetv2.utilities.default_n_proc_DA import get_allowed_n_proc_DA
from torch import Tensor

from nnunet_pancreas.augmentation.intensity import IntensityTransform, stock_intensity
from nnunet_pancreas.augmentation.mixing import Mixing
from nnunet_pancreas.augmentation.spatial import SpatialRanges
from nnunet_pancreas.machine import MAX_DEFAULT_WORKERS, usable_cores

from .batches import Batches
from .cascade import encode_previous_stage
from .patches import PatchSource
from .steps import SoftTargetTrainer
from .validation import Validation


class PluginTrainer(SoftTargetTrainer):
    """As it stands, nnU-Net's recipe. A trainer states its own by overriding the members before `batches`."""

    mixing: Sequence[Callable[[], Mixing]] = ()
    keep_patches_inside = False

    def spatial_ranges(self) -> SpatialRanges:
        rotation, in_plane_only, _, mirror_axes = self.configure_rotation_dummyDA_mirroring_and_inital_patch_size()
        return SpatialRanges(
            0.2, math.degrees(rotation[1]), 0.2, (0.7, 1.4), in_plane_only=in_plane_only, mirror_axes=mirror_axes
        )

    def intensity_transforms(self, in_plane_only: bool) -> list[IntensityTransform]:
        return stock_intensity(in_plane_only)

    def slice_counts(self) -> list[int] | None:
        """The number of slices in each training case, for a recipe that visits every slice in turn."""
        return None

    def batches(self, training: bool) -> Batches:
        cases = self.get_tr_and_val_datasets()[0 if training else 1]
        patch_size = self.training_patch_size
        loader = nnUNetDataLoader(
            cases,
            self.batch_size,
            patch_size,
            patch_size,
            self.label_manager,
            self.oversample_foreground_percent,
            probabilistic_oversampling=self.probabilistic_oversampling,
        )
        seed = self.run_length.seed, self.local_rank, int(training)
        source = PatchSource(loader, seed, self.layout.highest_label, keep_inside=self.keep_patches_inside)
        if self.is_cascaded:
            source.encode_previous_stage = partial(
                encode_previous_stage, self.label_manager.foreground_labels, training
            )
        batches = Batches(source, self.layout, len(self.configuration_manager.normalization_schemes), self.device)
        if training:
            source.spatial, source.slice_counts = self.spatial_ranges(), self.slice_counts()
            batches.intensity = self.intensity_transforms(source.spatial.in_plane_only)
            batches.mixing = [mixing() for mixing in self.mixing]
            self.inference_allowed_mirroring_axes = source.spatial.mirror_axes or None
        return batches

    def get_dataloaders(self) -> tuple[Iterator[dict[str, Tensor]], Iterator[dict[str, Tensor]]]:
        # On a CPU the network wants every core, and loading is a small part of a step.
        spare_cores = 0 if self.device.type == "cpu" else max(0, usable_cores() // self.ranks - 1)
        workers = spare_cores and min(spare_cores, get_allowed_n_proc_DA(), MAX_DEFAULT_WORKERS)
        step = self.run_length.steps_done
        return self.batches(True).stream(step, workers), self.batches(False).stream(step, workers // 2)

    def perform_actual_validation(self, save_probabilities: bool = False) -> None:
        with self.fold_lock():
            for stage in self.configuration_manager.next_stage_names or []:
                self.ensure_preprocessed(stage)
            self.set_deep_supervision_enabled(False)
            Validation(self, save_probabilities).run()
            self.set_deep_supervision_enabled(self.enable_deep_supervision)
