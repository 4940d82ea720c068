"""3D Slicer's .seg.nrrd: named segments in one or more layers, often cut down to the box round them."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.imaging import nrrd
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.labels.anatomy import Kind, kind_of
from nnunet_pancreas.imaging.labels.errors import ForeignLabelError, LabelError, parsing
from nnunet_pancreas.imaging.labels.structures import LabelFile, Outlines, Structure, Targets
from nnunet_pancreas.imaging.labels.value_maps import ValueMap
from nnunet_pancreas.imaging.labels.volume_labels import VolumeLabel, check_grid, occupied_box, on_grid, place
from nnunet_pancreas.imaging.limits import check_size
from nnunet_pancreas.imaging.members import read_errors
from nnunet_pancreas.imaging.sources import ScanSource
from nnunet_pancreas.imaging.volumes import Scan

_FREELY_READ_VOXELS = 2**28


def open_nrrd(path: Path) -> LabelFile:
    """Its header, not its name, tells whether an NRRD file is a segmentation."""
    segments: dict[int, dict[str, str]] = {}
    with read_errors():
        for key, value in nrrd.read_annotations(path).items():
            if match := re.fullmatch(r"Segment(\d{1,9})_(\w+)", key):
                segments.setdefault(int(match[1]), {})[match[2]] = value
        return SlicerSegmentation(path, segments) if segments else VolumeLabel(path)


class SlicerSegmentation(LabelFile):
    def __init__(self, path: Path, segments: dict[int, dict[str, str]]) -> None:
        self._segments, self._geometry, self._voxels = segments, nrrd.read_geometry(path), nrrd.stored_voxels(path)
        check_size((*self._geometry.shape, self._voxels.layers))

    def outlines(self, scan: Scan) -> Outlines:
        self._check_extent([scan.geometry])
        if box := self._box:
            check_grid(box, scan.geometry)
        places = self._places()

        def draw(targets: Targets) -> NDArray[np.uint8]:
            layers: dict[ValueMap, dict[int, int]] = {layer: {} for layer in self._layers}
            for structure, label in targets.items():
                layer, value = places[structure]
                layers[layer][value] = label
            return place(layers, self._geometry, scan.geometry)

        return Outlines(list(places), draw)

    def scans(self, sources: Sequence[ScanSource]) -> list[ScanSource]:
        self._check_extent([source.geometry for source in sources])
        return on_grid(self._box, sources) if self._box else list(sources)

    def _check_extent(self, targets: Sequence[Geometry]) -> None:
        """Whether it fits a scan shows only once it is read, so one that is far too large is not read."""
        most_voxels = max([_FREELY_READ_VOXELS, *(2 * math.prod(target.shape) for target in targets)])
        if math.prod(self._geometry.shape) > most_voxels:
            raise ForeignLabelError(f"it has {self._geometry}, far more than the scan. Export it on the scan's grid.")

    @cached_property
    def _layers(self) -> list[ValueMap]:
        layers = [ValueMap() for _ in range(self._voxels.layers)]
        with read_errors():
            for index, planes in enumerate(self._voxels.slices()):
                for layer, plane in zip(layers, np.moveaxis(np.atleast_3d(planes), -1, 0), strict=True):
                    layer.add(index, plane)
        return layers

    @property
    def _box(self) -> Geometry | None:
        """Only this must lie in the scan: the file's empty margin may reach beyond it."""
        occupied = occupied_box(self._layers, self._geometry)
        return occupied[1] if occupied else None

    def _places(self) -> dict[Structure, tuple[ValueMap, int]]:
        """Each segment's layer and its value there. Before Slicer 4.11, each had a layer to itself."""
        places = {}
        for index, fields in sorted(self._segments.items()):
            with parsing("a 3D Slicer segmentation"):
                layer = self._layers[int(fields.get("Layer", 0 if len(self._layers) == 1 else index))]
                value = int(fields.get("LabelValue", max(layer.values, default=1)))
            number = value if len(self._layers) == 1 else index + 1  # values repeat from layer to layer
            structure = Structure(number, fields.get("Name", ""), *_terminology(fields.get("Tags", "")))
            if value in layer.values or kind_of(structure) is Kind.PANCREAS:
                places[structure] = layer, value
        described = set(places.values())
        if strays := [value for layer in self._layers for value in layer.values if (layer, value) not in described]:
            raise LabelError(f"it has voxels of value {strays[0]} in no segment. Save it again in 3D Slicer.")
        return places


def _terminology(tags: str) -> tuple[tuple[str, ...], str]:
    """The code and meaning of the type in TerminologyEntry:CONTEXT~CATEGORY~SCHEME^CODE^MEANING~..."""
    match = re.search(r"TerminologyEntry:[^~|]*~[^~|]*~[^^~|]*\^([^^~|]+)\^([^~|]*)", tags)
    return ((match[1],), match[2]) if match else ((), "")
