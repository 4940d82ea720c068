"""Finding each case's file in a folder."""

import re
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.volume_files import is_volume_file, volume_name
from nnunet_pancreas.names import safe_name

DATASET_LABELS = ("labelsTr", "labelsTs", "gt_segmentations")  # where an nnU-Net data set has its references
_UNDECODED = re.compile("[\ud800-\udfff]")  # as in Korean names from a zip file that was unpacked elsewhere


def case_key(name: str) -> str:
    """What is left of a case's name after `convert`, `segment`, nnU-Net or a file system has had it."""
    return safe_name(re.sub(r"(_0000)+$", "", name)).casefold()


def masks_in(folder: Path) -> dict[str, Path]:
    """The volume files directly in `folder`, by `case_key`."""
    if not folder.is_dir():
        raise PancreasError(f"{folder} is no folder. Give a folder with one NIfTI, NRRD or MetaImage mask per case.")
    masks: dict[str, Path] = {}
    for file in sorted(_visible(folder), key=lambda file: (_is_slicer_file(file), file.name)):
        if not is_volume_file(file):
            continue
        if _UNDECODED.search(file.name):
            raise PancreasError(f"{folder} has a file whose name is not Unicode: {file.name!a}. Rename it.")
        first = masks.setdefault(case_key(volume_name(file)), file)
        is_copy_for_slicer = _is_slicer_file(file) and not _is_slicer_file(first)  # as `segment` writes them
        if first != file and not is_copy_for_slicer:
            raise PancreasError(f"{folder} has two masks of one case: {first.name} and {file.name}. Keep one.")
    return masks


def scans_in(folder: Path) -> dict[str, Path]:
    """Volume files, and folders or zips of DICOM, that are named after their case."""
    if not folder.is_dir():
        raise PancreasError(f"{folder} is no folder. Give a folder with one scan per case, named as its mask is.")
    entries = sorted(_visible(folder))
    dicom = {case_key(entry.name): entry for entry in entries if entry.is_dir()}
    zips = {case_key(entry.stem): entry for entry in entries if entry.suffix.lower() == ".zip"}
    return zips | dicom | {case_key(volume_name(entry)): entry for entry in entries if is_volume_file(entry)}


def hidden_masks(folder: Path) -> list[str]:
    """Those that `masks_in` passes over, but for macOS's companions of other files."""
    return sorted(file.name for file in folder.glob(".[!_]*") if is_volume_file(file))


def _visible(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if not entry.name.startswith(".")]


def _is_slicer_file(file: Path) -> bool:
    return file.name.lower().endswith(".seg.nrrd")
