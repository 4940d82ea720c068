"""ImageJ's RoiSet.zip and .roi files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from roifile import ImagejRoi

from nnunet_pancreas.imaging.labels.anatomy import Kind, kind_of
from nnunet_pancreas.imaging.labels.errors import ForeignLabelError, LabelError, parsing
from nnunet_pancreas.imaging.labels.imagej_shapes import is_area, is_open_outline, roi_mask
from nnunet_pancreas.imaging.labels.mirroring import refusing_mirrored
from nnunet_pancreas.imaging.labels.parts import Part, check_one_folder
from nnunet_pancreas.imaging.labels.stack_order import slice_numbers, stack_notes, stack_order
from nnunet_pancreas.imaging.labels.structures import LabelFile, Outlines, Structure, Targets, paint
from nnunet_pancreas.imaging.sources import ScanSource
from nnunet_pancreas.imaging.volumes import Scan

_SLICE_IN_NAME = re.compile(r"(?<![\d-])(\d{4,6})-\d{4,6}-\d{4,6}")  # the ROI Manager's slice-y-x
MAX_ROI_BYTES = 2**25
_SECOND_HEADER_BYTES = 52  # those that roifile reads


@dataclass(frozen=True)
class _Entry:
    file: str
    name: str
    roi: ImagejRoi

    @property
    def slice_number(self) -> int:
        """From 1. As in the ROI Manager, a stored position counts before the name."""
        if self.roi.t_position > 1:
            raise LabelError(f"{self.file} lies on time point {self.roi.t_position}. Draw on a plain stack of slices.")
        if self.roi.c_position > 1 and self.roi.z_position <= 1:  # the slices were opened as channels
            raise LabelError(f"{self.file} lies on channel {self.roi.c_position}. Draw on a plain stack of slices.")
        named = _SLICE_IN_NAME.search(self.name) or _SLICE_IN_NAME.search(self.roi.name)
        number = self.roi.z_position or self.roi.position or (int(named[1]) if named else 0)
        if number < 1:
            raise LabelError(
                f"{self.file} does not tell its slice: it has no position, and no name like 0012-0240-0310. "
                "Add it to the ROI Manager with the whole stack open, and save the set again."
            )
        return number


class RoiSet(LabelFile):
    def __init__(self, parts: list[Part]) -> None:
        check_one_folder(parts)
        entries = [_Entry(part.name.name, part.name.stem, _read_roi(part)) for part in parts]
        self._areas = [entry for entry in entries if is_area(entry.roi)]
        self._others = len(entries) - len(self._areas)
        if not self._areas:
            raise LabelError("it holds only points, lines, text or empty selections. Outline with an area tool.")
        self._numbers = {entry.slice_number for entry in self._areas}
        for entry in entries:
            if is_open_outline(entry.roi) and entry.slice_number not in self._numbers:
                raise LabelError(
                    f"{entry.file}, the only outline on its slice, is an open line. "
                    "Draw it again with an area tool, or delete it."
                )

    def outlines(self, scan: Scan) -> Outlines:
        order = stack_order(scan)
        self._check_numbers(scan)
        by_key: dict[tuple[int, str], list[_Entry]] = {}
        ungrouped = 0 if any(entry.roi.group == 1 for entry in self._areas) else 1
        for entry in self._areas:
            by_key.setdefault((entry.roi.group or ungrouped, _caption(entry.name)), []).append(entry)
        entries = {Structure(*key): group for key, group in sorted(by_key.items())}

        def draw(targets: Targets) -> NDArray[np.uint8]:
            labels = np.zeros(scan.geometry.shape, np.uint8)
            for structure, label in targets.items():
                for entry in entries[structure]:
                    paint(labels[order[entry.slice_number - 1]], _mask(entry, scan.geometry.shape[1:]), label)
            return labels

        notes = (f"left out {self._others} of its ROIs for having no area",) if self._others else ()
        return refusing_mirrored(Outlines(list(entries), draw, notes + stack_notes(scan), _are_captions(entries)), scan)

    def scans(self, sources: Sequence[ScanSource]) -> list[ScanSource]:
        """All of them. That only one scan has enough slices does not show that the ROIs were drawn on it."""
        return list(sources)

    def _check_numbers(self, scan: Scan) -> None:
        if max(self._numbers) > len(scan.hu):
            raise ForeignLabelError(
                f"it has an outline on slice {max(self._numbers)}, but the scan has {len(scan.hu)} slices. "
                "Check that it was drawn on this scan, opened on its own."
            )
        numbers = slice_numbers(scan.dicom) if scan.dicom else []
        if _has_gaps(self._numbers) and _has_gaps(set(numbers)) and self._numbers <= set(numbers):
            raise ForeignLabelError(
                "its slice numbers skip as the scan's InstanceNumbers do, so it seems to be drawn on a stack that "
                "alternates between two phases. Draw it on one phase, opened on its own."
            )


def _read_roi(part: Part) -> ImagejRoi:
    with parsing(f"ImageJ ROIs, because of {part.name.name}"):
        if part.member.size_bytes > MAX_ROI_BYTES:
            raise ValueError(f"it has over {MAX_ROI_BYTES:,} bytes")
        with part.open() as file:
            content = file.read()
        # roifile skips a second header that is cut short, and with it the ROI's group and place in a hyperstack.
        second_header = int.from_bytes(content[60:64], "big")
        if content.startswith(b"Iout") and second_header and len(content) <= second_header + _SECOND_HEADER_BYTES:
            raise ValueError("it is truncated")
        return ImagejRoi.frombytes(content)


def _are_captions(entries: dict[Structure, list[_Entry]]) -> bool:
    """Two names that each recur are two structures, even in a language that is not known here."""
    recurring = {structure.name for structure, group in entries.items() if len(group) > 1}
    return len(recurring) < 2 or any(kind_of(structure) is Kind.PANCREAS for structure in entries)


def _has_gaps(numbers: set[int]) -> bool:
    return bool(numbers) and max(numbers) - min(numbers) >= len(numbers)


def _caption(name: str) -> str:
    """A name without its numbers, so that pancreas-1, Pancreas 2 and 0012-0240-0310-pancreas are one structure."""
    return " ".join(re.findall(r"[^\W\d_]+", name)).lower()


def _mask(entry: _Entry, shape: tuple[int, int]) -> NDArray[np.bool_]:
    roi = entry.roi
    if roi.left >= shape[1] or roi.top >= shape[0] or roi.right <= 0 or roi.bottom <= 0:
        raise ForeignLabelError(
            f"{entry.file} lies outside the scan's {shape[1]} x {shape[0]} pixels. Check that it was drawn on it."
        )
    with parsing(f"ImageJ ROIs, because of {entry.file}"):
        return roi_mask(roi, shape)
