"""A private cohort, from a table or from folders whose entries are paired by name."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.volume_files import volume_name
from nnunet_pancreas.tables import read_table

from .cases import Case, Cohort, real_path

IMAGE_FOLDERS = ("images", "image", "imagestr", "scans", "ct", "dicom")
LABEL_FOLDERS = ("labels", "label", "labelstr", "masks", "mask", "segmentations", "rois")
ARCHIVE_OR_OUTLINE = re.compile(r"\.(zip|roi|dcm|tiff?|seg)$", re.IGNORECASE)
KINDS = r"ct|img|image|seg|segmentation|mask|label|gt|roi|roiset|rtstruct"
KIND_AFFIX = re.compile(rf"^(?:{KINDS})[ _.-]|[ _.-](?:{KINDS})$")
NOT_A_CASE = re.compile(r"\..*|__MACOSX|DICOMDIR|.*\.(db|ini|txt|md|csv|xlsx?|json|pdf|raw|zraw|raw\.gz)", re.I)


def cohort_from_table(table: Path) -> Cohort:
    """Read a CSV or XLSX table with the columns image and label, and perhaps case, patient, date and series."""
    files, ids = ["image", "label"], ["case", "patient", "series"]
    content = read_table(table, files, [*ids, "date"], path_columns=files, id_columns=ids)
    cases = [
        Case(
            row.paths.get("image"),
            row.paths.get("label"),
            name=row.cells.get("case", ""),
            patient=row.cells.get("patient", ""),
            date=row.cells.get("date", ""),
            series=row.cells.get("series", ""),
        )
        for row in content.rows
    ]
    return Cohort(cases, table, remarks=content.remarks)


def cohort_from_folders(images: Path, labels: Path | None = None, keep_names: bool = False) -> Cohort:
    """Pair the files or folders in `images` with those in `labels`; without that, `images` holds both folders.

    Exports are often named after patients, so cases get pseudonyms unless `keep_names` is set.
    """
    tables = [file.name for file in images.glob("*") if file.suffix.lower() in (".csv", ".xlsx")]
    remarks = [f"Folders were paired by name. To use {tables[0]}, give it in place of the folder."] if tables else []
    if labels is None:
        images, labels = _subfolder(images, IMAGE_FOLDERS), _subfolder(images, LABEL_FOLDERS)
    cases = pair_by_name(images, labels)
    return Cohort(cases if keep_names else [replace(case, name="") for case in cases], images, remarks=remarks)


def pair_by_name(images: Path, labels: Path) -> list[Case]:
    """Extensions, letter case and an affix such as _seg do not count. What stays unpaired has a `problem`."""
    if real_path(images) == real_path(labels):
        raise PancreasError(f"{images} is given for both images and labels. Use two folders, or a table.")
    scans, outlines = _entries(images, other=labels), _entries(labels, other=images)
    cases = []
    for key in sorted(scans.keys() | outlines.keys()):
        image, label = next(iter(scans[key]), None), next(iter(outlines[key]), None)
        paths = scans[key] + outlines[key]
        problem = ""
        if len(scans[key]) > 1 or len(outlines[key]) > 1:
            problem = f"These all go by one name: {', '.join(map(str, paths))}. Keep one of each kind, or use a table."
        elif len(paths) == 1:
            problem = (
                f"{paths[0]} has no partner of that name in {labels if image else images}. Add it, or use a table."
            )
        cases.append(Case(image, label, name=_stem(paths[0]), problem=problem))
    return cases


def _entries(folder: Path, other: Path) -> defaultdict[str, list[Path]]:
    if not folder.is_dir():
        raise PancreasError(f"{folder}: no such folder.")
    entries = defaultdict(list)
    for path in sorted(folder.absolute().iterdir()):
        if not NOT_A_CASE.fullmatch(path.name) and path.name != "LICENSE" and real_path(path) != real_path(other):
            entries[_pairing_key(path)].append(path)
    return entries


def _pairing_key(path: Path) -> str:
    """The number of a first case, 0000, looks like nnU-Net's channel suffix, so neither counts."""
    return re.sub(r"(_0000)+$", "", KIND_AFFIX.sub("", unicodedata.normalize("NFC", _stem(path)).casefold()))


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else ARCHIVE_OR_OUTLINE.sub("", volume_name(path))


def _subfolder(folder: Path, names: tuple[str, ...]) -> Path:
    found = [path for path in sorted(folder.glob("*")) if path.is_dir() and path.name.casefold() in names]
    if len(found) != 1:
        raise PancreasError(
            f"{folder} has {len(found)} folders with a name such as {names[0]!r}. "
            "Give the folder of images and, with --labels, that of labels; or give a table."
        )
    return found[0]
