"""A data set's folders. Only finished cases ever lie where nnU-Net looks for them."""

import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import remove_partials
from nnunet_pancreas.locks import lock_or_refuse
from nnunet_pancreas.nnunet.settings import NNUNET_ROOTS, nnunet_root

from .options import DatasetOptions
from .records import CaseRecord

MANIFEST = "conversion.json"


@dataclass(frozen=True)
class DatasetFolders:
    """`raw` can be shared. `private` holds the key, the records and whatever was taken out of `raw`."""

    raw: Path
    private: Path
    started: str = field(default_factory=lambda: time.strftime("%Y-%m-%d_%H-%M-%S"))

    @classmethod
    def locate(cls, options: DatasetOptions, default_name: str) -> "DatasetFolders":
        """The folders for this ID, unless another data set has it."""
        root = nnunet_root("nnUNet_raw")
        if root is None:
            raise PancreasError("nnUNet_raw is not set. Set that environment variable to a folder for data sets.")
        prefix = f"Dataset{options.dataset_id:03d}"
        ours = [folder.name for folder in root.glob(f"{prefix}*") if (folder / MANIFEST).exists()]
        name = ours[0] if ours and options.name is None else f"{prefix}_{options.name or default_name}"
        _check_id_is_free(root / name)
        private = (options.private or root.with_name(f"{root.name}_private")).resolve() / name
        if private.is_relative_to((root / name).resolve()):
            raise PancreasError(f"The key must stay outside the data set, and {private} is not. Change --private.")
        return cls(root / name, private)

    def counterpart(self, variable: str) -> Path | None:
        """This data set's folder under another of nnU-Net's roots, if it has one."""
        root = nnunet_root(variable)
        return root / self.raw.name if root and (root / self.raw.name).is_dir() else None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The lock is on the ID, since two runs may differ in the data set's name or in the private folder."""
        prefix = _prefix(self.raw)
        refusal = f"Another conversion is writing {prefix}. Wait for it to end."
        with lock_or_refuse(self.raw.with_name(f".{prefix}.lock"), refusal):
            _check_id_is_free(self.raw)  # another run may have taken it just now
            try:
                self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise PancreasError(f"Cannot make a folder for the key ({error}). Give one with --private.") from error
            try:
                self._remove_unfinished()
                yield
            finally:
                self._remove_unfinished()

    @property
    def staging(self) -> Path:
        """Where workers write: on the data set's file system, so that a finished file is installed by renaming."""
        return self.raw / ".staging"

    def case_files(self, case: str, under: Path | None = None) -> tuple[Path, Path]:
        folder = under or self.raw
        return folder / "imagesTr" / f"{case}_0000.nii.gz", folder / "labelsTr" / f"{case}.nii.gz"

    def overlay(self, case: str, under: Path | None = None) -> Path:
        return (under or self.private) / "cases" / f"{case}.jpg"

    def read_records(self) -> dict[str, CaseRecord]:
        records = {path.stem: CaseRecord.read(path) for path in sorted(self.private.glob("cases/*.json"))}
        return {case: record for case, record in records.items() if record}

    def is_intact(self, case: str, record: CaseRecord) -> bool:
        sizes = [file.stat().st_size for file in self.case_files(case) if file.exists()]
        return sizes == record.file_sizes and self.overlay(case).exists()

    def is_edited(self, case: str, record: CaseRecord) -> bool:
        sizes = zip(self.case_files(case), record.file_sizes, strict=True)
        return any(file.exists() and file.stat().st_size != size for file, size in sizes)

    def install(self, case: str, record: CaseRecord, earlier: CaseRecord | None) -> None:
        """Move a case in from `staging`. nnU-Net lists cases by their images, so those go first and come last."""
        self.withdraw_dataset_json()
        is_reproducible = earlier and self.is_intact(case, earlier) and earlier.image_source == record.image_source
        for file in self.case_files(case):
            if is_reproducible:
                file.unlink()
            self.set_aside(file)
        _move(self.overlay(case, self.staging), self.overlay(case))
        record.write(self.overlay(case).with_suffix(".json"))
        for file in reversed(self.case_files(case)):
            _move(self.staging / file.relative_to(self.raw), file)

    def keep_only(self, cases: Collection[str]) -> int:
        """Set aside every other file that nnU-Net would take for a case, and count them."""
        wanted = {file for case in cases for file in self.case_files(case)}
        strays = [f for part in ("imagesTr", "labelsTr") for f in self.raw.glob(f"{part}/*.nii.gz") if f not in wanted]
        for file in strays:
            self.withdraw_dataset_json()
            self.set_aside(file)
        for file in self.private.glob("cases/*"):
            if file.stem not in cases:
                file.unlink()
        return len(strays)

    def give_up_id_if_unused(self) -> bool:
        """Whether it was: after a first run in which nothing was converted."""
        self._remove_unfinished()
        if is_unused := [file.name for file in self.raw.iterdir()] == [MANIFEST]:
            (self.raw / MANIFEST).unlink()
            self.raw.rmdir()
        return is_unused

    def withdraw_dataset_json(self) -> None:
        """Without it nnU-Net refuses the data set, as it should until the run has finished."""
        self.set_aside(self.raw / "dataset.json")

    @property
    def aside(self) -> Path:
        return self.private / "set_aside" / self.started

    def set_aside(self, file: Path) -> None:
        """Take a file out of the data set, but keep it: its source may be gone, or someone may have edited it."""
        if file.exists():
            _move(file, self.aside / file.relative_to(self.raw))

    def _remove_unfinished(self) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)
        remove_partials(self.raw)
        remove_partials(self.private)


def _prefix(raw: Path) -> str:
    return raw.name.partition("_")[0]


def _check_id_is_free(raw: Path) -> None:
    is_foreign = not (raw / MANIFEST).exists() and any(raw.glob("[!.]*"))
    for root in filter(None, map(nnunet_root, NNUNET_ROOTS)):
        for folder in root.glob(f"{_prefix(raw)}*"):
            if folder.is_dir() and (folder.name != raw.name or (folder == raw and is_foreign)):
                number = int(_prefix(raw).removeprefix("Dataset"))
                raise PancreasError(f"The ID {number} is taken by {folder}. Choose another with -d.")


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
