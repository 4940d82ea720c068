"""Pancreas-CT (NIH), from The Cancer Imaging Archive or the Imaging Data Commons.

Folders are named differently by every downloader, so series are recognised by their headers.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import sha256
from nnunet_pancreas.imaging.members import Member, walk
from nnunet_pancreas.imaging.volumes import LabelMap, Scan

from .cases import Case, Cohort

if TYPE_CHECKING:
    from nnunet_pancreas.imaging.labels import LabelChoice

LAST_CASE_OF_FOLD = (20, 40, 61, 82)
COPIES_OF_CASE_2 = (25, 70)
PATIENT_ID = re.compile(r"PANCREAS[_-]?(\d{4})", re.IGNORECASE)
NIFTI_LABEL = re.compile(r"label(\d{4})\.nii(\.gz)?", re.IGNORECASE)
LABEL_FOLDER = re.compile(r"TCIA_pancreas_labels.*|labels|pancreas_ct_seg", re.IGNORECASE)
HEADER_TAGS = ("PatientID", "Modality", "SeriesInstanceUID")
CREDIT = {
    "description": "Pancreas-CT, The Cancer Imaging Archive",
    "reference": "Roth et al. 2016, doi:10.7937/K9/TCIA.2016.tNB1kqBU",
    "licence": "CC BY 3.0",
}


@dataclass
class _Contents:
    """By case number. A second download of the same thing has the same inner key, and counts once."""

    scans: defaultdict[int, dict[str, Path]] = field(default_factory=lambda: defaultdict(dict))
    niftis: defaultdict[int, dict[str, Path]] = field(default_factory=lambda: defaultdict(dict))
    segs: defaultdict[int, dict[str, Path]] = field(default_factory=lambda: defaultdict(dict))

    def labels(self, number: int) -> list[Path]:
        return [*self.niftis.get(number, {}).values()] or [*self.segs.get(number, {}).values()]


def cohort_from_tcia(source: Path, labels: Path | None = None) -> Cohort:
    """The cases under `source`, with label0001.nii.gz or DICOM SEG from `labels`, `source` or a folder beside it."""
    found = _survey(source)
    if not found.scans:
        raise PancreasError(f"{source} holds no CT series of PANCREAS_0001 and so on. Give the unpacked download.")
    outlines = _survey(labels) if labels else found if found.niftis or found.segs else _survey(*_beside(source))
    if not outlines.niftis and not outlines.segs:
        raise PancreasError(
            f"No label0001.nii.gz or DICOM SEG was found in {labels or f'or beside {source}'}. TCIA offers the labels "
            "as a download of their own: unpack it and give its folder with --labels."
        )
    numbers = sorted(found.scans.keys() - set(COPIES_OF_CASE_2))
    remarks = [
        f"PANCREAS_{number:04d} is left out: it is the scan of PANCREAS_0002 again, and would leak between folds."
        for number in COPIES_OF_CASE_2
        if number in found.scans or outlines.labels(number)
    ]
    if unused := (outlines.niftis.keys() | outlines.segs.keys()) - found.scans.keys() - set(COPIES_OF_CASE_2):
        remarks.append(f"The labels of these cases have no scan in {source}: {', '.join(map(str, sorted(unused)))}.")
    cases = [_case(number, list(found.scans[number].values()), outlines.labels(number)) for number in numbers]
    return Cohort(cases, source, "PancreasCT", CREDIT, remarks, published_folds=len(LAST_CASE_OF_FOLD))


def read_published_label(path: Path, scan: Scan, choice: "LabelChoice") -> LabelMap:
    """Place a label by its header or, where that does not describe the scan, by the collection's own rule."""
    from nnunet_pancreas.imaging.labels import read_label, read_stack_by_instance_number
    from nnunet_pancreas.imaging.labels.errors import ForeignLabelError
    from nnunet_pancreas.imaging.volume_files import read_geometry

    try:
        return read_label(path, scan, choice)
    except ForeignLabelError:
        # A copy that was flipped or transposed since has another origin or other axes, and breaks the rule.
        affine = read_geometry(path).affine[:3, [2, 1, 0, 3]]
        if not np.array_equal(affine != 0, np.eye(3, 4)):
            raise
    return read_stack_by_instance_number(path, scan, choice)


def _case(number: int, scans: list[Path], labels: list[Path]) -> Case:
    problem = "" if labels else f"There is neither label{number:04d}.nii.gz nor a DICOM SEG for it. Download its label."
    for kind, paths in (("scans", scans), ("labels", labels)):
        if len(paths) > 1:
            problem = f"It has {len(paths)} different {kind}: {', '.join(map(str, paths))}. Keep one."
    label = labels[0] if labels else None
    return Case(
        scans[0],
        label,
        name=f"PANCREAS_{number:04d}",
        fold=min(bisect_left(LAST_CASE_OF_FOLD, number), len(LAST_CASE_OF_FOLD) - 1),
        read_label=read_published_label if label and NIFTI_LABEL.fullmatch(label.name) else None,
        problem=problem,
    )


def _beside(source: Path) -> list[Path]:
    """The Data Retriever puts the scans in manifest-123/Pancreas-CT, two levels below the labels."""
    for parent in source.resolve().parents[:2]:
        if folders := [path for path in parent.glob("*") if LABEL_FOLDER.fullmatch(path.name) and path.is_dir()]:
            return sorted(folders)
    return []


def _survey(*roots: Path) -> _Contents:
    contents, unreadable = _Contents(), {}
    for folder, files in (entry for root in roots for entry in _folders(root)):
        for file in files:
            if nifti := NIFTI_LABEL.fullmatch(file.name):
                contents.niftis[int(nifti[1])].setdefault(sha256(file), file)
        headers = list(_headers([file for file in files if not NIFTI_LABEL.fullmatch(file.name)]))
        if len({number for number, modality, _, _ in headers if modality == "CT"}) > 1:
            raise PancreasError(f"{folder} mixes the slices of several cases. Download each series to its own folder.")
        for number, modality, series_uid, file in headers:
            if modality == "SEG":
                contents.segs[number].setdefault(series_uid, file)
            elif modality == "CT":
                other = contents.scans[number].setdefault(series_uid, folder)
                if other != folder and len(list(other.iterdir())) < len(files):  # that download was cut short
                    contents.scans[number][series_uid] = folder
        # A series whose every file is damaged must fail by name, not go missing.
        named = PATIENT_ID.fullmatch(folder.parent.parent.name)
        if named and not headers and any(file.suffix == ".dcm" for file in files):
            unreadable[int(named[1])] = folder
    for number in unreadable.keys() - contents.scans.keys():
        contents.scans[number][""] = unreadable[number]
    return contents


def _folders(root: Path) -> Iterator[tuple[Path, list[Path]]]:
    if not root.is_dir():
        raise PancreasError(f"{root} is not a folder. If it is an archive, unpack it first.")
    paths = (member.path for member in walk(root.absolute()) if isinstance(member, Member))
    for folder, files in groupby(paths, lambda path: path.parent):
        yield folder, [file for file in files if not file.name.startswith(".")]


def _headers(files: list[Path]) -> Iterator[tuple[int, str, str, Path]]:
    """Case number, modality and series of a folder's files. Slices are of one size, so most can be skipped."""
    import pydicom

    slice_size = None
    for index, file in enumerate(files):
        size = file.stat().st_size
        if slice_size and abs(size - slice_size) < 256 and index % 32 and file != files[-1]:
            continue
        try:
            header = pydicom.dcmread(file, stop_before_pixels=True, specific_tags=list(HEADER_TAGS))
            patient, modality, series_uid = (str(header.get(tag, "")) for tag in HEADER_TAGS)
        except Exception:  # not DICOM, or damaged; converting the case reports what matters of that
            continue
        if case := PATIENT_ID.fullmatch(patient):
            slice_size = size if modality == "CT" else slice_size
            yield int(case[1]), modality, series_uid, file
