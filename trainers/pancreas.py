"""The recommended trainer. docs/recipe.md has the measurements behind each choice."""

import numpy as np
import torch

from nnunet_pancreas.augmentation.intensity import Blur, Brightness, Gamma, IntensityTransform, Noise
from nnunet_pancreas.augmentation.protocols import Clipping, Enhancement, LittleFat, Sharpening, ThickSlices
from nnunet_pancreas.augmentation.spatial import SpatialRanges
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.inference.plans import COARSE_VIEW_KEY
from nnunet_pancreas.preprocessing.recipe import Recipe

from .base import PluginTrainer
from .muon import Muon

WARM_UP = 0.02
NORMALISATION_MOMENTUM = 0.02
PLAIN_TISSUE_HU = 35


class nnUNetTrainerPancreas(PluginTrainer):
    """Muon, a schedule fitted to the run, strong augmentation and no mirroring or mixing."""

    peak_learning_rate = 0.012
    freeze_normalisation_at = 0.7
    scaling = 0.75, 1.25
    validation_share = 0.02
    cpu_batch_voxels = 250_000  # the optimiser costs as much as a patch does, whatever the batch

    def initialize(self) -> None:
        self.oversample_foreground_percent = 0.5
        super().initialize()

    def default_length(self) -> tuple[int, int]:
        return 80, 250

    def configure_optimizers(self) -> tuple[torch.optim.Optimizer, None]:
        self.initial_lr, self.weight_decay = self.peak_learning_rate, 0.05
        dtype = torch.bfloat16 if self.precision == torch.bfloat16 else torch.float32
        return Muon(self.network.parameters(), self.initial_lr, self.weight_decay, dtype), None

    def learning_rate(self, progress: float) -> float:
        return self.initial_lr * min(0.05 + progress / WARM_UP, 1 - progress)

    def follow_schedule(self, progress: float) -> None:
        """The statistics of a few patches are noisy, so the run ends with the fixed ones that prediction will use."""
        super().follow_schedule(progress)
        for layer in self.network.modules():
            if isinstance(layer, torch.nn.modules.batchnorm._BatchNorm):
                layer.momentum = NORMALISATION_MOMENTUM
                layer.train(progress < self.freeze_normalisation_at)

    def spatial_ranges(self) -> SpatialRanges:
        """No mirroring: the pancreas always lies the same way round."""
        spacing_mm = self.configuration_manager.spacing
        return SpatialRanges(0.9, 20, 0.9, self.scaling, spacing_mm=spacing_mm, stretch=0.18, bending_voxels=4)

    def intensity_transforms(self, in_plane_only: bool) -> list[IntensityTransform]:
        _, tissue, _ = self._levels()
        return [
            LittleFat(0.25, (0.1, 0.7), tissue=tissue),
            Enhancement(0.6, (0.6, 1.5), plain=tissue),
            Brightness(0.4, (0.85, 1.15)),
            Sharpening(0.2, (0.3, 1.2)),
            Noise(0.3, (0, 0.05)),
            ThickSlices(0.15 * (len(self.training_patch_size) == 3), (1.2, 2.4)),
            Gamma(0.2, (0.7, 1.5)),
        ]

    def _levels(self) -> list[float]:
        """The window's ends, and between them soft tissue without contrast, as the network sees them."""
        window = Recipe.from_plans(self.plans_manager.plans, self.configuration_manager.configuration).window
        return window(np.array([window.low_hu, PLAIN_TISSUE_HU, window.high_hu])).tolist()


class nnUNetTrainerPancreasRobust(nnUNetTrainerPancreas):
    """For long runs whose model must work elsewhere: more context, and scans unlike those of the cohort."""

    peak_learning_rate = 0.006
    # Every batch holds a pancreas, so with the batch's statistics a network need only find its likeliest part. Such a
    # network marks nothing in a patch of chest during training, and much of it in prediction.
    freeze_normalisation_at = 0.15
    scaling = 0.8, 1.4
    cpu_batch_voxels = 400_000
    keep_patches_inside = True  # as the tiles of a whole scan are

    def adapt_plans(self) -> None:
        """`scaling` teaches it larger voxels too, which `segment` uses to find the organ in half the time."""
        self.plans_manager.plans["configurations"][self.configuration_name][COARSE_VIEW_KEY] = 1.25

    @property
    def training_patch_size(self) -> list[int]:
        plans = self.configuration_manager
        if len(plans.patch_size) != 3 or plans.normalization_schemes != ["CTNormalization"]:
            raise PancreasError(f"{type(self).__name__} needs a 3D configuration with one CT channel.")
        larger = np.maximum(super().training_patch_size, (40, 48, 64))
        return np.minimum(larger, plans.patch_size).tolist()

    def intensity_transforms(self, in_plane_only: bool) -> list[IntensityTransform]:
        low, tissue, high = self._levels()
        return [
            Enhancement(0.06, (0.05, 0.3), plain=tissue),
            LittleFat(0.08, (0.6, 1), tissue=tissue),
            Sharpening(0.2, (0.3, 1.2)),
            Blur(0.08, (0.4, 0.8)),
            *super().intensity_transforms(in_plane_only),
            ThickSlices(0.1, (2, 3.2)),
            Noise(0.25, (0, 0.07 * (high - low))),
            Clipping(1, (low, high)),
        ]
