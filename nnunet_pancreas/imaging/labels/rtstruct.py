"""DICOM RT Structure Sets: closed contours in millimetres, filled on the slices that they lie in."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.labels.anatomy import Kind, kind_of
from nnunet_pancreas.imaging.labels.dicom_labels import DicomLabel, References, concept, items, outside, uids
from nnunet_pancreas.imaging.labels.errors import ForeignLabelError, LabelError, parsing
from nnunet_pancreas.imaging.labels.fill import Ring, fill
from nnunet_pancreas.imaging.labels.lattice import to_indices, tolerance_voxels
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure, Targets, paint
from nnunet_pancreas.imaging.volumes import Scan

_FORMAT = "RTSTRUCT"
_CLOSED = ("CLOSED_PLANAR", "CLOSEDPLANAR_XOR")
_CONTOUR_DATA = 0x30060050
# Contours often run exactly through pixel centres; the last digits of their millimetres must not decide those pixels.
_PIXEL_DECIMALS = 4


class StructureSet(DicomLabel):
    def __init__(self, dataset: Dataset) -> None:
        self._contours: dict[Structure, list[Dataset]] = {}
        self._partly_open: set[Structure] = set()
        with parsing(_FORMAT):
            rois, contours = dataset.StructureSetROISequence, dataset.ROIContourSequence
            observations = items([dataset], "RTROIObservationsSequence")
            for roi in rois:
                number = int(roi.ROINumber)
                codes = items(_of_roi(observations, number), "RTROIIdentificationCodeSequence")
                structure = Structure(number, str(roi.get("ROIName") or ""), *concept(codes))
                own = items(_of_roi(contours, number), "ContourSequence")
                closed = [contour for contour in own if contour.ContourGeometricType in _CLOSED]
                if any(contour.ContourGeometricType == "OPEN_PLANAR" for contour in own):
                    self._partly_open.add(structure)
                if closed or kind_of(structure) is Kind.PANCREAS:
                    self._contours[structure] = closed
            self.references = _references(dataset, [c for contours in self._contours.values() for c in contours])

    def outlines(self, scan: Scan) -> Outlines:
        self.references.check(scan.dicom)
        return Outlines(list(self._contours), lambda targets: self._draw(targets, scan))

    def check_geometry(self, geometry: Geometry) -> None:
        """One structure that fits is enough, since a couch or a margin may lie outside its own scan."""
        faults = []
        for structure in filter(self._contours.get, self._contours):
            try:
                self._planes(structure, geometry)
            except ForeignLabelError as fault:
                faults.append(fault)
            else:
                return
        if faults:
            raise faults[0]

    def _draw(self, targets: Targets, scan: Scan) -> NDArray[np.uint8]:
        labels = np.zeros(scan.geometry.shape, np.uint8)
        for structure, label in targets.items():
            if structure in self._partly_open:
                raise LabelError(f"{structure} has open contours, whose area would be lost. Close or delete them.")
            # One set may hold structures from several phases.
            drawn_on = uids(items(self._contours[structure], "ContourImageSequence"), "ReferencedSOPInstanceUID")
            References(drawn_on, frozenset(), frozenset()).check(scan.dicom)
            for (axis, index), rings in self._planes(structure, scan.geometry).items():
                plane = np.moveaxis(labels, axis, 0)[index]
                paint(plane, fill(rings, plane.shape), label)
        return labels

    def _planes(self, structure: Structure, geometry: Geometry) -> dict[tuple[int, int], list[Ring]]:
        """The rings by the axis that they lie across and their index along it. A ring within another is a hole."""
        planes: dict[tuple[int, int], dict[bytes, Ring]] = {}
        for points_mm in self._points_mm(structure):
            indices = to_indices(points_mm, geometry)
            if (indices.min(axis=0) > np.array(geometry.shape) - 0.5).any() or (indices.max(axis=0) < -0.5).any():
                raise outside(geometry)
            nearest = np.rint(indices.mean(axis=0))
            across = np.flatnonzero((np.abs(indices - nearest) <= tolerance_voxels(geometry)).all(axis=0))
            if not across.size:
                raise ForeignLabelError(
                    f"the contours of {structure} do not lie in the slices of the scan, {geometry}. "
                    "Give the scan that they were drawn on."
                )
            ring = np.delete(indices, across[0], axis=1)[:, ::-1].round(_PIXEL_DECIMALS) + 0.5
            rings = planes.setdefault((int(across[0]), int(nearest[across[0]])), {})
            rings[np.unique(ring, axis=0).tobytes()] = ring  # a contour written twice would cancel itself
        return {plane: list(rings.values()) for plane, rings in planes.items()}

    def _points_mm(self, structure: Structure) -> Iterator[NDArray[np.float64]]:
        for contour in self._contours[structure]:
            with parsing(_FORMAT):
                # The raw text: pydicom would make an object of each number, and leaves a list of over 64 kB as bytes.
                text = contour.get_item(_CONTOUR_DATA).value or b""
                points_mm = np.array(text.strip(b"\0 ").split(b"\\") if text else [], np.float64).reshape(-1, 3)
                if len(points_mm) != contour.get("NumberOfContourPoints", len(points_mm)):
                    raise ValueError(f"a contour has {len(points_mm)} of its {contour.NumberOfContourPoints} points")
                np.asarray_chkfinite(points_mm)
            if len(points_mm) > 2:
                yield points_mm


def _of_roi(datasets: list[Dataset], number: int) -> list[Dataset]:
    return [dataset for dataset in datasets if dataset.get("ReferencedROINumber") == number]


def _references(dataset: Dataset, contours: list[Dataset]) -> References:
    frames = items([dataset], "ReferencedFrameOfReferenceSequence")
    series = items(frames, "RTReferencedStudySequence", "RTReferencedSeriesSequence")
    images = items(contours, "ContourImageSequence") or items(series, "ContourImageSequence")
    return References(
        uids(images, "ReferencedSOPInstanceUID"),
        uids(series, "SeriesInstanceUID"),
        uids(dataset.StructureSetROISequence, "ReferencedFrameOfReferenceUID"),
    )
