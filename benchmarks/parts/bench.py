"""What every part is given: the options, the sizes, and folders for its inputs and outputs."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from pathlib import Path

from measuring import Usage
from workspace import run

from nnunet_pancreas.files import sha256
from nnunet_pancreas.inference.folders import INCLUDED_MODEL, MANIFEST
from nnunet_pancreas.tables import write_csv

GROWTH = 10


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    work: Path  # the running part's own; it goes when the part ends
    smoke: bool
    slow: bool
    model: Path | None
    scan: Path | None
    device: str

    @property
    def repeats(self) -> int:
        """For what takes about a second."""
        return 1 if self.smoke else 3

    def counts(self, usual: int, smoke: int = 1) -> list[int]:
        return [smoke] if self.smoke else [usual, GROWTH * usual]

    def runs_peer(self, count: int, usual: int) -> bool:
        return self.slow or self.smoke or count <= usual

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def run(self, *arguments: object, root: Path | None = None) -> Usage:
        """`nnunet-pancreas`, with nnU-Net's folders inside `root`."""
        return run(root or self.work, "nnunet-pancreas", *arguments)

    def table(self, rows: list[Mapping[str, object]]) -> Path:
        write_csv(path := self.new_folder() / "table.csv", list(rows[0]), rows)
        return path


def cached(make: Callable[[Bench, Path], None], stamp: str = "") -> Callable[[Bench], Path]:
    """Turn a function that fills a folder into an input. It is made again if unfinished, or if `stamp` has changed."""

    @wraps(make)
    def folder_of_input(bench: Bench) -> Path:
        folder = bench.folder / ("smoke-inputs" if bench.smoke else "speed-inputs") / make.__name__
        done = folder.with_suffix(".done")
        if not (folder.is_dir() and done.is_file() and done.read_text(encoding="utf-8") == stamp):
            print(f"Making {folder}", file=sys.stderr, flush=True)
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(bench, folder)
            done.write_text(stamp, encoding="utf-8")
        return folder

    return folder_of_input


def cached_for_included_model(make: Callable[[Bench, Path], None]) -> Callable[[Bench], Path]:
    return cached(make, sha256(INCLUDED_MODEL / MANIFEST))


def link(source: Path, target: Path) -> None:
    """A copy of a file or folder that takes no room."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, copy_function=lambda old, new: Path(new).hardlink_to(old))
    else:
        target.hardlink_to(source)


def read_into_cache(folders: Iterable[Path]) -> None:
    """So that whichever program runs first does not pay for the drive."""
    files = {file.stat().st_ino: file for folder in folders for file in folder.rglob("*") if file.is_file()}
    for file in files.values():
        file.read_bytes()
