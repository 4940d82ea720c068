"""The output folder. Nothing in it is replaced unless a record shows that it can be made again."""

import itertools
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from nnunet_pancreas.files import write_text
from nnunet_pancreas.names import folded
from nnunet_pancreas.segmentation.options import BatchOptions
from nnunet_pancreas.segmentation.records import Record, file_digest
from nnunet_pancreas.tables import write_csv

MASK, SEG_NRRD, DICOM_SEG, DICOM_SR = ENDINGS = (".nii.gz", ".seg.nrrd", ".seg.dcm", ".sr.dcm")
_TABLE_DIGEST = "volumes.sha256"


@dataclass(frozen=True)
class OutputFolder:
    """`command` is "segment" or "measure"; a folder serves only one, since both write volumes.csv."""

    root: Path
    command: str
    key: Path
    started: str = field(default_factory=lambda: time.strftime("%Y-%m-%d_%H-%M-%S"))

    @classmethod
    def of(cls, options: BatchOptions, command: str) -> Self:
        root = Path(options.output).absolute()
        return cls(root, command, Path(options.key or root / "key.csv").absolute())

    @property
    def table(self) -> Path:
        return self.root / "volumes.csv"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def state(self) -> Path:
        return self.root / f".{self.command}"

    @property
    def dicom(self) -> Path:
        """DICOM files identify the patient, so they have a folder of their own, and never leave it."""
        return self.root / "dicom"

    @property
    def asides(self) -> list[Path]:
        """Where this run has set files aside."""
        return [aside for aside in map(self._aside, (self.root, self.dicom)) if aside.exists()]

    def file(self, name: str, ending: str) -> Path:
        return (self.dicom if ending in (DICOM_SEG, DICOM_SR) else self.root) / f"{name}{ending}"

    def overlay(self, name: str) -> Path:
        return self.state / f"{name}.jpg"

    def record_path(self, name: str) -> Path:
        return self.state / f"{name}.json"

    def record(self, name: str, signature: str) -> Record | None:
        """The case's record, if it is of this scan and this method."""
        record = Record.read(self.record_path(name))
        return record if record and record.signature == signature else None

    def finished(self, name: str, signature: str, endings: Collection[str]) -> Record | None:
        """The case's record, if nothing remains to be done."""
        record = self.record(name, signature)
        if record and self.overlay(name).exists() and self.intact(name, record).keys() >= {*endings, *record.files}:
            return record
        return None

    def intact(self, name: str, record: Record | None) -> dict[str, str]:
        """Those of the record's files that are as they were written."""
        files = record.files if record else {}
        return {ending: digest for ending, digest in files.items() if file_digest(self.file(name, ending)) == digest}

    def clear(self, name: str, keep: Collection[str] = (), is_replaced: bool = True) -> None:
        """Take a case's files away. Those that someone has edited, or that nothing will replace, are set aside."""
        disposable = self.intact(name, Record.read(self.record_path(name))) if is_replaced else {}
        for ending in ENDINGS if self.command == "segment" else ():
            file = self.file(name, ending)
            if ending in keep or not file.exists():
                continue
            if ending in disposable:
                file.unlink()
            else:
                self._set_aside(file)
        if not keep:  # else the record still vouches for the mask, should adding a format fail
            self.record_path(name).unlink(missing_ok=True)
            self.overlay(name).unlink(missing_ok=True)

    def withdraw_table_for(self, names: Iterable[str]) -> None:
        """Before earlier results are replaced, so that a run that is killed leaves no row beside another mask."""
        if set(map(folded, self.recorded_names())) & set(map(folded, names)):
            self._keep_edited_table()
            self.table.unlink(missing_ok=True)
            self.report.unlink(missing_ok=True)

    def write_table(self, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
        self._keep_edited_table()
        self.report.unlink(missing_ok=True)  # it is of the earlier table
        write_csv(self.table, columns, rows)
        write_text(self.state / _TABLE_DIGEST, file_digest(self.table))

    def occupied_names(self, pattern: str = "*") -> set[str]:
        """The names of files, ours or not, that a case's outputs would collide with."""
        names = [file.name for folder in (self.root, self.dicom) for file in folder.glob(pattern)]
        endings = ENDINGS if self.command == "segment" else ()
        return {name[: -len(ending)] for name in names for ending in endings if name.lower().endswith(ending)}

    def recorded_names(self) -> set[str]:
        return {path.stem for path in self.state.glob("*.json")}

    def _aside(self, folder: Path) -> Path:
        return folder / "set_aside" / self.started

    def _set_aside(self, file: Path) -> None:
        self._aside(file.parent).mkdir(parents=True, exist_ok=True)
        names = itertools.chain([file.name], (f"{number}_{file.name}" for number in itertools.count(2)))
        file.rename(next(path for name in names if not (path := self._aside(file.parent) / name).exists()))

    def _keep_edited_table(self) -> None:
        written = self.state / _TABLE_DIGEST
        if self.table.exists() and not (written.exists() and written.read_bytes() == file_digest(self.table).encode()):
            self._set_aside(self.table)
