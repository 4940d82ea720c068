"""Labels in NIfTI, NRRD and MetaImage files, placed by their geometry."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import GridMismatchError, match_grid
from nnunet_pancreas.imaging.labels.anatomy import is_other_organ
from nnunet_pancreas.imaging.labels.errors import ForeignLabelError
from nnunet_pancreas.imaging.labels.lattice import is_on_centres, to_indices
from nnunet_pancreas.imaging.labels.structures import LabelFile, Outlines, Structure, Targets
from nnunet_pancreas.imaging.labels.value_maps import ValueMap
from nnunet_pancreas.imaging.sources import ScanSource
from nnunet_pancreas.imaging.volume_files import read_geometry, read_slices, volume_name
from nnunet_pancreas.imaging.volumes import Scan


class VolumeLabel(LabelFile):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._geometry = read_geometry(path)

    def outlines(self, scan: Scan) -> Outlines:
        check_grid(self._geometry, scan.geometry)
        values = ValueMap(enumerate(read_slices(self._path)))
        name = volume_name(self._path)
        name = name if len(values.values) == 1 and is_other_organ(name) else ""

        def draw(targets: Targets) -> NDArray[np.uint8]:
            labels_by_value = {structure.value: label for structure, label in targets.items()}
            return place({values: labels_by_value}, self._geometry, scan.geometry)

        return Outlines([Structure(value, name) for value in values.values], draw)

    def scans(self, sources: Sequence[ScanSource]) -> list[ScanSource]:
        return on_grid(self._geometry, sources)


def check_grid(geometry: Geometry, target: Geometry) -> None:
    """Refuse a label unless its voxels are the scan's, or a box of them."""
    _match(np.empty(geometry.shape, []), geometry, target)  # voxels of no bytes: only the headers are compared
    if sorted(geometry.shape) == sorted(target.shape):
        return
    # A small box fits into many scans, so more is asked of it than of a label that fills its scan.
    if not geometry.slice_origins_mm[0].any():
        raise ForeignLabelError(
            f"it has {geometry}, the scan {target}. A smaller label that starts at (0, 0, 0) has lost its position "
            "or belongs to another scan. Save it at the size of its scan."
        )
    if not is_on_centres(to_indices(geometry.slice_origins_mm[:1], target), target):
        raise ForeignLabelError(
            f"it has {geometry}, which lie between those of the scan, {target}. Check that the two belong together."
        )


def on_grid(geometry: Geometry, sources: Sequence[ScanSource]) -> list[ScanSource]:
    """The scans that the label fills or, if there is none, those of which it is a box."""
    fitting = []
    for source in sources:
        try:
            check_grid(geometry, source.geometry)
        except ForeignLabelError:
            continue
        fitting.append(source)
    return [source for source in fitting if sorted(source.geometry.shape) == sorted(geometry.shape)] or fitting


def place(layers: Mapping[ValueMap, Mapping[int, int]], geometry: Geometry, target: Geometry) -> NDArray[np.uint8]:
    """Paint each layer with its labels by value. Only the box round all values is moved to the scan's grid."""
    if not (occupied := occupied_box(list(layers), geometry)):
        return np.zeros(target.shape, np.uint8)
    start, box_geometry = occupied
    box = np.zeros(box_geometry.shape, np.uint8)
    for values, labels_by_value in layers.items():
        values.paint(box, start, labels_by_value)
    return _match(box, box_geometry, target)


def occupied_box(layers: Sequence[ValueMap], geometry: Geometry) -> tuple[NDArray[np.intp], Geometry] | None:
    corners = np.concatenate([np.empty((0, 3), np.intp), *(values.corners for values in layers)])
    if not corners.size:
        return None
    start, stop = corners.min(axis=0), corners.max(axis=0)
    affine = geometry.affine
    affine[:, 3] = affine @ [*start, 1]
    return start, Geometry.from_affine(tuple(stop - start), affine)


def _match(voxels: NDArray[Any], geometry: Geometry, target: Geometry) -> NDArray[Any]:
    try:
        return match_grid(voxels, geometry, target)
    except GridMismatchError as error:
        raise ForeignLabelError(str(error)) from error
