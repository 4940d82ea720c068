"""A scan as a network sees it. Only the boxes that are asked for are ever resampled."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.imaging.limits import check_size
from nnunet_pancreas.inference import boxes
from nnunet_pancreas.inference.interpolation import Interpolation
from nnunet_pancreas.inference.plans import Plans
from nnunet_pancreas.preprocessing.box import Box
from nnunet_pancreas.preprocessing.intensity import Window
from nnunet_pancreas.preprocessing.resampling import Weights, apply_weights, shape_at_spacing

_SMALLEST_UNIT_HU = 1e-8  # as in nnU-Net
_TIE_BREAKER = np.float32(1e-5)


class NetworkGrid:
    """`hu` is already cropped and has the network's axes. `previous` holds a cascade's first labels on that grid."""

    def __init__(
        self,
        plans: Plans,
        hu: NDArray[Any],
        scan_spacing_mm: Sequence[float],
        previous: NDArray[np.uint8] | None,
        coarseness: float = 1,
    ) -> None:
        self.plans, self.hu, self.scan_spacing_mm, self.previous = plans, hu, scan_spacing_mm, previous
        self._planned_mm = [scan_spacing_mm[0], *plans.configuration["spacing"]][-3:]
        if plans.recipe:
            shape = plans.recipe.resized_shape or plans.recipe.resampled_shape(hu.shape, scan_spacing_mm)
        elif plans.configuration["resampling_fn_data"] == "no_resampling_hack":
            shape = hu.shape
        else:
            shape = shape_at_spacing(hu.shape, scan_spacing_mm, self._planned_mm)
        self.shape = tuple(max(1, round(size / coarseness)) for size in shape)
        check_size(self.shape)
        self.spacing_mm: list[float] = (np.multiply(scan_spacing_mm, hu.shape) / self.shape).tolist()
        self.from_scan = self._weights(Interpolation() if plans.recipe else plans.to_network)
        self.to_scan = plans.to_scan.weights(self.shape, hu.shape, self._planned_mm, scan_spacing_mm)

    def coarse(self) -> "NetworkGrid":
        """The same scan in the largest voxels that the network knows."""
        if self.plans.coarse_view == 1:
            return self
        return NetworkGrid(self.plans, self.hu, self.scan_spacing_mm, self.previous, self.plans.coarse_view)

    def channels(self, box: Box) -> NDArray[np.float32]:
        """The network's input in a box of this grid."""
        if self.previous is None:
            return self._image(box)[None]
        labels = self._previous_labels(self.previous, box)
        return np.stack([self._image(box), *(labels == label for label in self.plans.outputs.foreground)])

    def _weights(self, interpolation: Interpolation) -> list[Weights]:
        return interpolation.weights(self.hu.shape, self.shape, self.scan_spacing_mm, self._planned_mm)

    def _image(self, box: Box) -> NDArray[np.float32]:
        recipe = self.plans.recipe
        source, weights = boxes.sources(self.from_scan, box)
        if recipe and (recipe.resized_shape or recipe.clahe_clip_limit is not None):
            return self._whole_image[box]
        if recipe:
            return apply_weights(self.hu[source], weights, recipe.window)
        hu, window, value_range = self._normalisation
        image = apply_weights(hu[source], weights, window)
        return np.clip(image, *value_range, out=image)  # a spline overshoots, and nnU-Net's resampling clips that

    @cached_property
    def _whole_image(self) -> NDArray[np.float32]:
        """For the steps of a recipe that cannot be taken box by box."""
        return self.plans.recipe.image(self.hu, self.scan_spacing_mm)  # type: ignore[union-attr]

    @cached_property
    def _normalisation(self) -> tuple[NDArray[Any], Window, NDArray[np.float32]]:
        """The voxels to scale, the scaling, and the lowest and highest value that results."""
        hu, configuration = self.hu, self.plans.configuration
        low, high = float(hu.min()), float(hu.max())
        scheme = configuration["normalization_schemes"][0]
        if scheme == "CTNormalization":
            window = self.plans.window
        elif scheme == "NoNormalization":
            window = Window(low, high, 0, 1)
        elif scheme == "RescaleTo01Normalization":
            window = Window(low, high, low, max(high - low, _SMALLEST_UNIT_HU))
        elif configuration["use_mask_for_norm"][0]:
            from scipy.ndimage import binary_fill_holes

            imaged = binary_fill_holes(hu != 0)
            window = Window(low, high, *_mean_and_sd([plane[used] for plane, used in zip(hu, imaged, strict=True)]))
            hu = np.where(imaged, hu, np.float32(window.zero_hu))  # what was never imaged stays zero
        else:
            window = Window(low, high, *_mean_and_sd(hu))
        return hu, window, window(np.array([low, high]))

    @cached_property
    def _label_weights(self) -> list[Weights]:
        return self._weights(
            Interpolation() if self.plans.recipe else Interpolation.from_plans(self.plans.configuration, "seg")
        )

    @cached_property
    def _nearest(self) -> list[Weights]:
        return self._weights(Interpolation(0))

    def _previous_labels(self, previous: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
        """The label that covers most of each voxel; in a tie, as in nnU-Net, the nearest."""
        source, weights = boxes.sources(self._label_weights, box)
        nearest = previous[
            np.ix_(*(matrix[side].argmax(axis=1) for matrix, side in zip(self._nearest, box, strict=True)))
        ]
        labels, largest_share = np.zeros(boxes.shape_of(box), np.uint8), np.float32(-1)
        for label in [0, *self.plans.outputs.foreground]:
            if (present := previous[source] == label).any():
                share = apply_weights(present, weights) + _TIE_BREAKER * (nearest == label)
                labels[share > largest_share + _TIE_BREAKER / 10] = label
                largest_share = np.maximum(largest_share, share)
        return labels


def _mean_and_sd(planes: Sequence[NDArray[Any]] | NDArray[Any]) -> tuple[float, float]:
    """Plane by plane, since the whole scan as floats could take gigabytes."""
    count = sum(plane.size for plane in planes)
    mean = sum(float(plane.sum(dtype=np.float64)) for plane in planes) / count
    variance = sum(float(np.square(plane - np.float64(mean)).sum()) for plane in planes) / count
    return mean, max(math.sqrt(variance), _SMALLEST_UNIT_HU)
