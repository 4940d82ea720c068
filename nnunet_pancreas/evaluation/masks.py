"""Reading a mask as a box of the reference's grid, so that all later work is in proportion to the organ."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.evaluation.label_rules import LabelRule
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.labels.anatomy import is_other_organ
from nnunet_pancreas.imaging.labels.formats import open_label
from nnunet_pancreas.imaging.labels.lattice import to_indices
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure, Targets
from nnunet_pancreas.imaging.labels.value_maps import ValueMap
from nnunet_pancreas.imaging.labels.volume_labels import check_grid, place
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.imaging.members import Opener
from nnunet_pancreas.imaging.volume_files import NIFTI_SUFFIXES, read_geometry, read_slices, volume_name
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.preprocessing.box import Box, bounding_box

Index = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Patch:
    """The part of a grid from the index `start`. Everything outside it is 0."""

    voxels: NDArray[np.uint8] | NDArray[np.bool_]
    start: Index

    @classmethod
    def empty(cls) -> "Patch":
        return cls(np.zeros((0, 0, 0), np.uint8), np.zeros(3, np.intp))

    @property
    def stop(self) -> Index:
        return self.start + self.voxels.shape

    def trimmed(self) -> "Patch":
        if (box := bounding_box(self.voxels)) is None:
            return Patch(self.voxels[:0, :0, :0], self.start)
        if self.voxels[box].size == self.voxels.size:
            return self
        return Patch(self.voxels[box].copy(), self.start + np.array([span.start for span in box]))

    def where(self, label: int) -> "Patch":
        return Patch(self.voxels == label, self.start).trimmed()

    def window(self, start: Index, stop: Index) -> NDArray:
        """The voxels of any box of the grid."""
        voxels = np.zeros(stop - start, self.voxels.dtype)
        low, high = np.maximum(start, self.start), np.minimum(stop, self.stop)
        if (low < high).all():
            voxels[as_box(low - start, high - start)] = self.voxels[as_box(low - self.start, high - self.start)]
        return voxels


def as_box(start: Index, stop: Index) -> Box:
    return tuple(map(slice, start, stop))


def read_mask(path: Path, grid: Geometry, rule: LabelRule) -> tuple[Patch, tuple[str, ...]]:
    """The labels that `rule` gives, placed on `grid` by physical position; and notes on them."""
    with naming(path), Opener() as opener:
        if path.name.lower().endswith(NIFTI_SUFFIXES):
            outlines, start = _stream_nifti(path, grid)
        else:
            outlines = open_label(path, opener).outlines(Scan(np.broadcast_to(np.int16(0), grid.shape), grid))
            start = np.zeros(3, np.intp)
        targets, notes = rule.targets(outlines)
        return Patch(outlines.draw(targets), start).trimmed(), notes


def box_on(target: Geometry, geometry: Geometry, start: Index, stop: Index) -> tuple[Index, Index]:
    """Where a box of `geometry` lies on `target`, which has the same voxels in another order."""
    corners_mm = np.column_stack([[start, stop - 1], np.ones(2)]) @ geometry.affine[:3].T
    corners = np.rint(to_indices(corners_mm, target)).astype(np.intp)
    return np.maximum(corners.min(axis=0) - 1, 0), np.minimum(corners.max(axis=0) + 2, target.shape)


def part_of(grid: Geometry, start: Index, stop: Index) -> Geometry:
    origins = grid.slice_origins_mm[start[0] : stop[0]] + start[1] * grid.row_step_mm + start[2] * grid.column_step_mm
    return Geometry(tuple(stop - start), origins, grid.row_step_mm, grid.column_step_mm)


def _stream_nifti(path: Path, grid: Geometry) -> tuple[Outlines, Index]:
    """As `VolumeLabel`, but the volume is never held whole. Only a box is drawn, which starts at the index given."""
    geometry = read_geometry(path)
    check_grid(geometry, grid)
    # The largest byte is found many times as fast as by `any` or by counting, and most slices are empty.
    planes = enumerate(read_slices(path))
    values = ValueMap((index, plane) for index, plane in planes if plane.reshape(-1).view(np.uint8).max())
    name = volume_name(path) if len(values.values) == 1 and is_other_organ(volume_name(path)) else ""
    structures = [Structure(value, name) for value in values.values]
    if not values.corners.size:
        return Outlines(structures, lambda targets: Patch.empty().voxels.view(np.uint8)), Patch.empty().start
    start, stop = box_on(grid, geometry, values.corners.min(axis=0), values.corners.max(axis=0))

    def draw(targets: Targets) -> NDArray[np.uint8]:
        labels_by_value = {structure.value: label for structure, label in targets.items()}
        return place({values: labels_by_value}, geometry, part_of(grid, start, stop))

    return Outlines(structures, draw), start
