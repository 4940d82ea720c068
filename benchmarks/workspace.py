"""nnU-Net's three folders, the installed commands and the test data's archives, for a benchmark."""

import sysconfig
import tarfile
from collections.abc import Mapping
from pathlib import Path

from measuring import Usage, measure_command


def nnunet_folders(root: Path) -> dict[str, str]:
    return {f"nnUNet_{name}": str(root / name) for name in ("raw", "preprocessed", "results")}


def program(name: str) -> Path:
    return Path(sysconfig.get_path("scripts"), name)


def run(root: Path, name: str, *arguments: object, env: Mapping[str, object] | None = None) -> Usage:
    """Run an installed command with nnU-Net's folders inside `root`."""
    return measure_command([program(name), *arguments], {**nnunet_folders(root), **(env or {})})


def unpack(archive_file: Path, folder: Path) -> Path:
    with tarfile.open(archive_file) as archive:
        archive.extractall(folder, filter="data")
    return folder
