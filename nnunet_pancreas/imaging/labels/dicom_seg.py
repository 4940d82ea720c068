"""DICOM Segmentation objects: binary, fractional and label map. Each frame is placed by its own position."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset
from pydicom.encaps import generate_frames
from pydicom.pixels import iter_pixels

from nnunet_pancreas.imaging.dicom.codecs import decode
from nnunet_pancreas.imaging.dicom.slices import PixelFormat
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.labels.dicom_labels import DicomLabel, References, concept, items, outside, uids
from nnunet_pancreas.imaging.labels.errors import ForeignLabelError, LabelError, parsing
from nnunet_pancreas.imaging.labels.lattice import is_on_centres, to_indices
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure, Targets
from nnunet_pancreas.imaging.limits import check_size
from nnunet_pancreas.imaging.orientations import MATCH_TOLERANCE_VOXELS
from nnunet_pancreas.imaging.volumes import Scan

_FORMAT = "DICOM SEG"


@dataclass(frozen=True)
class _Frame:
    segment: int | None  # None in a label map, whose pixels are segment numbers
    corners_mm: NDArray[np.float64]  # centres of the first pixel, and of the last in the first column and first row


class DicomSeg(DicomLabel):
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        with parsing(_FORMAT):
            self._shape = int(dataset.Rows), int(dataset.Columns)
            check_size((1, *self._shape))
            self._is_label_map = dataset.get("SegmentationType") == "LABELMAP"
            background = dataset.get("PixelPaddingValue", 0) if self._is_label_map else None
            self._structures = [_structure(s) for s in dataset.SegmentSequence if s.SegmentNumber != background]
            self._known_values = [0, background or 0, *(structure.value for structure in self._structures)]
            groups = list(dataset.PerFrameFunctionalGroupsSequence)
            self._frames = [self._frame(group) for group in groups]
            self.references = _references(dataset, groups)
            if len(groups) != int(dataset.get("NumberOfFrames", 1)):
                raise LabelError(f"it describes {len(groups)} of its {dataset.NumberOfFrames} frames. Export it again.")
        numbers = {structure.value for structure in self._structures}
        if strays := {frame.segment for frame in self._frames} - numbers - {None}:
            raise LabelError(f"it has frames of segment {strays.pop()}, which it does not describe. Export it again.")

    def outlines(self, scan: Scan) -> Outlines:
        self.references.check(scan.dicom)
        return Outlines(self._structures, lambda targets: self._draw(targets, scan.geometry))

    def check_geometry(self, geometry: Geometry) -> None:
        self._draw(dict.fromkeys(self._structures, 1), geometry)

    def _draw(self, targets: Targets, geometry: Geometry) -> NDArray[np.uint8]:
        labels = np.zeros(geometry.shape, np.uint8)
        table = np.zeros(2**16, np.uint8)
        table[[structure.value for structure in targets]] = list(targets.values())
        wanted = [index for index, frame in enumerate(self._frames) if frame.segment is None or table[frame.segment]]
        for index, pixels in zip(wanted, self._pixels(wanted), strict=True):
            frame = self._frames[index]
            if frame.segment is None and not np.isin(pixels, self._known_values).all():
                raise LabelError("it has pixels of a segment that it does not describe. Export it again.")
            drawn = table[pixels] if frame.segment is None else (pixels > 0) * table[frame.segment]
            if drawn.any():
                origin, steps = self._lattice(frame, geometry)
                places = np.argwhere(drawn)
                voxels = origin + places @ steps
                if (voxels < 0).any() or (voxels >= geometry.shape).any():
                    raise outside(geometry)
                labels[tuple(voxels.T)] = np.maximum(labels[tuple(voxels.T)], drawn[tuple(places.T)])
        return labels

    def _frame(self, own: Dataset) -> _Frame:
        groups = [own, *items([self._dataset], "SharedFunctionalGroupsSequence")]

        def lookup(sequence: str, keyword: str) -> NDArray[np.float64]:
            value = next((item[keyword].value for item in items(groups, sequence) if item.get(keyword)), None)
            if value is None:
                raise LabelError(f"its frames have no {keyword}, so they cannot be placed. Export it again.")
            return np.array(value, np.float64)

        origin_mm = lookup("PlanePositionSequence", "ImagePositionPatient")
        directions = lookup("PlaneOrientationSequence", "ImageOrientationPatient").reshape(2, 3)[::-1]
        sides_mm = lookup("PixelMeasuresSequence", "PixelSpacing") * self._spans
        corners_mm = np.vstack([origin_mm, origin_mm + directions * sides_mm[:, None]])
        if self._is_label_map:
            return _Frame(None, corners_mm)
        return _Frame(int(lookup("SegmentIdentificationSequence", "ReferencedSegmentNumber")), corners_mm)

    @property
    def _spans(self) -> NDArray[np.intp]:
        return np.maximum(np.array(self._shape) - 1, 1)

    def _lattice(self, frame: _Frame, geometry: Geometry) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The scan's index of the frame's first pixel, and how it changes with the frame's row and column."""
        corners = to_indices(frame.corners_mm, geometry)
        sides = corners[1:] - corners[0]
        steps = np.rint(sides / self._spans[:, None])
        is_flip_or_turn = np.array_equal(np.abs(steps) @ np.abs(steps).T, np.eye(2))
        if not is_flip_or_turn or np.abs(sides - steps * self._spans[:, None]).max() > MATCH_TOLERANCE_VOXELS:
            raise ForeignLabelError(
                f"its pixels have another size or direction than those of the scan, {geometry}. "
                "Check that the two belong together, or export it again on the scan's grid."
            )
        if not is_on_centres(corners[0], geometry):
            raise ForeignLabelError(
                f"its frames lie between the voxels of the scan, {geometry}. "
                "Check that the two belong together, or export it again on the scan's grid."
            )
        return np.rint(corners[0]).astype(np.intp), steps.astype(np.intp)

    def _pixels(self, frames: list[int]) -> Iterator[NDArray[Any]]:
        is_fractional = self._dataset.get("SegmentationType") == "FRACTIONAL"
        with parsing(_FORMAT):
            for pixels in self._stored(frames):
                yield pixels >= self._dataset.MaximumFractionalValue / 2 if is_fractional else pixels

    def _stored(self, frames: list[int]) -> Iterator[NDArray[Any]]:
        dataset, count = self._dataset, len(self._frames)
        syntax, bits = dataset.file_meta.TransferSyntaxUID, dataset.BitsAllocated
        if syntax.is_compressed:
            pixels = PixelFormat(*self._shape, count, max(bits, 8), dataset.BitsStored, False, syntax, ())
            encoded = list(generate_frames(dataset.PixelData, number_of_frames=count))
            yield from (decode(encoded[frame], pixels) for frame in frames)
        elif bits == 1:
            # Some programs start each frame on a new byte, which would shift every later one.
            if (
                len(dataset.PixelData) > math.ceil(count * math.prod(self._shape) / 16) * 2
                and math.prod(self._shape) % 8
            ):
                raise LabelError("its frames are padded to whole bytes, which DICOM forbids. Export it uncropped.")
            yield from (_unpacked(dataset.PixelData, frame, self._shape) for frame in frames)
        elif frames:
            yield from iter_pixels(dataset, indices=frames, raw=True)


def _unpacked(data: bytes, frame: int, shape: tuple[int, int]) -> NDArray[np.uint8]:
    """Frames follow one another bit by bit, so one may begin in the middle of a byte."""
    bits = shape[0] * shape[1]
    first_byte, first_bit = divmod(frame * bits, 8)
    packed = np.frombuffer(data, np.uint8, count=(first_bit + bits + 7) // 8, offset=first_byte)
    return np.unpackbits(packed, bitorder="little")[first_bit : first_bit + bits].reshape(shape)


def _structure(segment: Dataset) -> Structure:
    codes = items([segment], "SegmentedPropertyTypeCodeSequence")
    return Structure(int(segment.SegmentNumber), str(segment.get("SegmentLabel") or ""), *concept(codes))


def _references(dataset: Dataset, frame_groups: list[Dataset]) -> References:
    series = items([dataset], "ReferencedSeriesSequence")
    by_frame = items(frame_groups, "DerivationImageSequence", "SourceImageSequence")
    images = by_frame or items(series, "ReferencedInstanceSequence")
    return References(
        uids(images, "ReferencedSOPInstanceUID"),
        uids(series, "SeriesInstanceUID"),
        uids([dataset], "FrameOfReferenceUID"),
    )
