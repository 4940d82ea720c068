"""Case names that say nothing about the patient, and the key that leads back."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.tables import read_headings, read_table, write_csv

SOURCE_ID_PREFIX = "v1-"  # the format's version; it also keeps spreadsheets from reading the ID as a number
DETAILS = ("patient", "date", "dicom_patient_id", "image", "series", "label")
_REQUIRED = ("case", "source_id")


def source_id(source: str) -> str:
    return SOURCE_ID_PREFIX + hashlib.sha256(source.encode(errors="backslashreplace")).hexdigest()[:20]


class PseudonymKey:
    """A CSV file, readable by its owner alone, that links case names to their sources.

    Rows are never dropped, so a pseudonym is never given to a second source. Columns that the user adds are kept.
    """

    def __init__(self, path: Path, columns: Sequence[str] = ("case", *DETAILS, "source_id")) -> None:
        self.path = path
        headings = read_headings(path, _REQUIRED) if path.exists() else []
        self._columns = [*columns, *(heading for heading in headings if heading.casefold() not in columns)]
        rows = read_table(path, _REQUIRED, self._columns).rows if headings else []
        self._rows = {row.cells["case"]: dict(row.cells) for row in rows}
        self._pseudonyms = {row["source_id"]: case for case, row in self._rows.items() if row["source_id"]}
        if not all(digest.startswith(SOURCE_ID_PREFIX) for digest in self._pseudonyms):
            raise PancreasError(f"{path} was edited, or written by a newer version. Restore it, or upgrade.")
        self._last_number = 0
        for case in self._rows:
            self.reserve(case)

    def reserve(self, name: str) -> None:
        """Never give out `name`, which the user has chosen for a case."""
        if numbered := re.fullmatch(r"case_([0-9]{4,9})", name, re.IGNORECASE):
            self._last_number = max(self._last_number, int(numbered[1]))

    def pseudonym(self, source: str) -> str:
        """The name, such as case_0001, of the scan that `source` describes; the same in every run."""
        digest = source_id(source)
        if digest not in self._pseudonyms:
            self._last_number += 1
            name = self._pseudonyms[digest] = f"case_{self._last_number:04d}"
            self._rows[name] = {"case": name, "source_id": digest}
        return self._pseudonyms[digest]

    def describe(self, case: str, details: Mapping[str, str]) -> None:
        """Set some of a case's `DETAILS`."""
        self._rows.setdefault(case, {"case": case}).update(details)

    def save(self) -> None:
        write_csv(self.path, self._columns, self._rows.values(), private=True)
