"""The folder of results. A file in it is replaced only if this command wrote it and nobody has changed it since."""

import math
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, sha256, write_json
from nnunet_pancreas.locks import lock_or_refuse

FORMAT_VERSION = 1
SUMMARIES = {"evaluate": "summary.json", "compare": "comparison.json", "review": "summary.json"}
_SHARED_NAMES = ("cases.csv", "slices.csv", "pairs.csv", "report.html", "tables.md", "tables.tex", "tables.xlsx")


def plain(value: Any) -> Any:
    """As JSON can hold it: dataclasses become dictionaries, and what is undefined becomes None."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [plain(member) for member in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


@contextmanager
def staging_folder(root: Path, name: str) -> Iterator[Path]:
    """Yield an empty folder under `root`/`name`, to one run at a time. What a killed run left there is removed."""
    staging = root / name / "partial"
    with lock_or_refuse(staging.with_name("lock"), f"Another run is writing to {root}. Wait for it to end."):
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@dataclass(frozen=True)
class ResultsFolder:
    """`command` is a key of SUMMARIES. The summary is written last, so a folder that has one is whole."""

    root: Path
    command: str

    def __post_init__(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise PancreasError(f"{self.root} is a file. Give a folder for the results with -o.")
        for name in () if self._digests.exists() else (SUMMARIES[self.command], *_SHARED_NAMES):
            if (self.root / name).exists():
                raise PancreasError(
                    f"{self.root / name} was not written by `{self.command}`. Choose another folder with -o."
                )

    @property
    def _digests(self) -> Path:
        return self.root / f".{self.command}" / "files.json"

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """Yield an empty folder, whose files take the place of the earlier results once the block has succeeded."""
        with staging_folder(self.root, self._digests.parent.name) as staging:
            yield staging
            self._publish(staging)

    def _publish(self, staging: Path) -> None:
        try:
            earlier = dict(read_json(self._digests)["sha256"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            earlier = {}  # so whatever is in the way is set aside
        new = _digests_in(staging)
        # Before anything is removed: all that follows takes no room, so a full disk cannot cost the earlier results.
        write_json(digests := staging / self._digests.name, {"format_version": FORMAT_VERSION, "sha256": new})
        present = [file.relative_to(self.root).as_posix() for file in _files_in(self.root)]
        summary, aside = SUMMARIES[self.command], self.root / "set_aside" / time.strftime("%Y-%m-%d_%H-%M-%S")
        for name in sorted({*earlier, *new}.intersection(present), key=lambda name: name != summary):
            if sha256(self.root / name) == earlier.get(name):
                (self.root / name).unlink()
            else:
                _move(self.root / name, aside / name)
        digests.replace(self._digests)
        for name in sorted(new, key=lambda name: name == summary):
            _move(staging / name, self.root / name)


def _files_in(folder: Path) -> list[Path]:
    return [file for pattern in ("*", "figures/*") for file in folder.glob(pattern) if file.is_file()]


def _digests_in(folder: Path) -> dict[str, str]:
    return {file.relative_to(folder).as_posix(): sha256(file) for file in _files_in(folder)}


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
