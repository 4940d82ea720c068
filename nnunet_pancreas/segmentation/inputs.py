"""From the command's arguments and the user's tables to requests."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.segmentation.cases import Request
from nnunet_pancreas.segmentation.dates import read_dates
from nnunet_pancreas.tables import read_table

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls")


def requests_from(inputs: Sequence[Path], series: str = "") -> tuple[list[Request], list[str]]:
    """The requests, and remarks on the tables. `series` applies wherever a table does not give its own."""
    requests, remarks = [], []
    for path in dict.fromkeys(path.absolute() for path in inputs):
        is_table = path.suffix.lower() in TABLE_SUFFIXES and not path.is_dir()
        listed, said = requests_from_table(path, ["image"]) if is_table else ([Request(path)], [])
        requests += [replace(one, series=one.series or series, is_open=not (one.name or one.series)) for one in listed]
        remarks += said
    return requests, remarks


def requests_from_table(path: Path, path_columns: Sequence[str]) -> tuple[list[Request], list[str]]:
    ids = ["case", "patient", "series"]
    table = read_table(path, path_columns, [*ids, "date"], path_columns=path_columns, id_columns=ids)
    if not table.rows:
        raise PancreasError(f"{path} has no row that names a file. List one scan in each row.")
    with naming(path):
        dates = read_dates({row.number: row.cells.get("date", "") for row in table.rows})
    requests = [
        Request(
            row.paths.get("image"),
            row.paths.get("label"),
            name=row.cells.get("case", ""),
            patient=row.cells.get("patient", ""),
            date=dates.get(row.number),
            series=row.cells.get("series", ""),
        )
        for row in table.rows
    ]
    return requests, table.remarks
