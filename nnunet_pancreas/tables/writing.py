"""Writing CSV files that open safely in a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nnunet_pancreas.files import atomic_path
from nnunet_pancreas.tables.cells import escaped


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]], private: bool = False) -> None:
    """Write UTF-8 with the BOM that Excel needs. Text that would run as a formula gets a leading apostrophe.

    Only the owner can read a `private` file.
    """
    with atomic_path(path) as partial:
        partial.touch(mode=0o600 if private else 0o666)
        with partial.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(escaped, columns))
            writer.writerows([_inert(row.get(column, "")) for column in columns] for row in rows)


def _inert(value: object) -> object:
    return escaped(str(value)) if isinstance(value, str | Path) else value
