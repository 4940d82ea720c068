"""Arrays in which each voxel value stands for a structure."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.imaging.geometry import Shape
from nnunet_pancreas.imaging.labels.errors import LabelError
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure

MOST_VALUES = 1000
# Whole numbers come back from a NIfTI scale factor or a float resampler a little off.
_ROUNDING = 1e-3


class ValueMap:
    """Most of a label is empty, so each slice is looked at once and only the box round its values is kept."""

    def __init__(self, planes: Iterable[tuple[int, NDArray[Any]]] = ()) -> None:
        """`planes` are slices, each with its index."""
        self._patches: dict[int, tuple[int, int, NDArray[Any]]] = {}  # by slice: first row, first column, values
        self.values: list[int] = []
        for index, plane in planes:
            self.add(index, plane)

    def add(self, index: int, plane: NDArray[Any]) -> None:
        if not plane.any():
            return
        rows, columns = np.flatnonzero(plane.any(axis=1)), np.flatnonzero(plane.any(axis=0))
        patch = plane[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
        self._patches[index] = rows[0], columns[0], patch
        self.values = sorted({*self.values, *_whole_values(patch)} - {0})
        if len(self.values) > MOST_VALUES:
            raise LabelError(f"it has over {MOST_VALUES} different values, like a scan. Give the label instead.")

    @property
    def corners(self) -> NDArray[np.intp]:
        """Of each slice's box: its first index, and the one after its last."""
        corners = [
            corner
            for index, (top, left, patch) in self._patches.items()
            for corner in ((index, top, left), (index + 1, top + patch.shape[0], left + patch.shape[1]))
        ]
        return np.array(corners, np.intp).reshape(-1, 3)

    def paint(self, box: NDArray[np.uint8], start: Iterable[int], labels_by_value: Mapping[int, int]) -> None:
        """Paint into `box`, which begins at the index `start` and holds all values. The higher label wins."""
        table = np.array([labels_by_value.get(value, 0) for value in [0, *self.values]], np.uint8)
        borders = np.array(self.values) - 0.5
        first, first_row, first_column = start
        for index, (top, left, patch) in self._patches.items():
            place = box[index - first, top - first_row :, left - first_column :][: patch.shape[0], : patch.shape[1]]
            np.maximum(place, table[np.searchsorted(borders, patch)], out=place)


def stack_outlines(planes: Iterable[tuple[int, NDArray[Any]]], shape: Shape) -> Outlines:
    """For planes that are a scan's slices as they are, each with that slice's index."""
    values = ValueMap(planes)

    def draw(targets: Mapping[Structure, int]) -> NDArray[np.uint8]:
        labels = np.zeros(shape, np.uint8)
        values.paint(labels, (0, 0, 0), {structure.value: label for structure, label in targets.items()})
        return labels

    return Outlines([Structure(value) for value in values.values], draw)


def _whole_values(patch: NDArray[Any]) -> list[int]:
    values = np.unique(patch).astype(np.float64)
    if not np.isfinite(values).all():
        raise LabelError("it has voxels that are not numbers (NaN or infinity). Set them to 0.")
    whole = np.rint(values)
    if whole.min() < 0:
        raise LabelError(f"it has negative values, such as {values.min():g}, like a scan. Give the label instead.")
    if (fractions := values[np.abs(values - whole) > _ROUNDING]).size:
        raise LabelError(
            f"it has values that are not whole numbers, such as {fractions[0]:.3g}. "
            "Threshold a probability map first, and resample labels by nearest neighbour."
        )
    return [int(value) for value in whole]
