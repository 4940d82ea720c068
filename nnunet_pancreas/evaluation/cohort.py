"""Groups of cases from the columns of a cohort table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import case_key
from nnunet_pancreas.evaluation.groups import Groups, groups_of
from nnunet_pancreas.evaluation.inputs import CaseFiles
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.imaging.volume_files import volume_name
from nnunet_pancreas.tables import Row, read_table
from nnunet_pancreas.tables.rows import NoHeaderError, read_headings

_NAMING_COLUMNS = ("case", "label", "image")
# A column is shown unasked only if its values cannot well be identifiers: results are made to be shared.
_IDENTIFYING = re.compile(r"case|label|image|series|patient|subject|name|date|birth|dob|mrn|accession|id\b", re.I)
_MAX_UNASKED_GROUPS, _MIN_CASES_PER_GROUP = 8, 3


@dataclass(frozen=True)
class Cohort:
    cases: list[CaseFiles]
    groups: Mapping[str, Groups]  # by column
    remarks: list[str]


def read_cohort(path: Path, cases: Sequence[CaseFiles], by: Sequence[str], only_listed: bool) -> Cohort:
    """Match the table's rows to `cases`. A case that has no scan yet gets the one in the column `image`."""
    column, headings = _headings(path)
    wanted = list(dict.fromkeys(by)) or [heading for heading in headings if not _IDENTIFYING.search(heading)]
    table = read_table(path, [column, *by], ["image", *wanted], id_columns=[column])
    rows = _rows_by_case(path, table.rows, column)
    if not any(case_key(case.name) in rows for case in cases):
        raise PancreasError(f"The column {column} of {path} names none of the cases, such as {cases[0].name}.")
    remarks = _unmatched(rows, cases, column, only_listed)
    cases = [case for case in cases if case_key(case.name) in rows or not only_listed]
    cells = {case.name: rows[key].cells if (key := case_key(case.name)) in rows else {} for case in cases}

    groups = {}
    for heading in wanted:
        values = {name: own.get(heading, "") for name, own in cells.items()}
        distinct = len({value.casefold() for value in values.values()} - {""})
        if by or 2 <= distinct <= min(_MAX_UNASKED_GROUPS, len(cases) / _MIN_CASES_PER_GROUP):
            with naming(f"{path}, column {heading}"):
                groups[heading] = groups_of(values)
    if not groups and not only_listed:
        remarks.append("No column of the cohort table was used for groups. Name some with --by.")
    scans = _scans(path, column) if any(own.get("image") for own in cells.values()) else {}
    return Cohort([replace(case, scan=case.scan or scans.get(case_key(case.name))) for case in cases], groups, remarks)


def _headings(path: Path) -> tuple[str, list[str]]:
    """The column that names the cases, and all headings."""
    errors = []
    for column in _NAMING_COLUMNS:
        try:
            return column, read_headings(path, [column])
        except NoHeaderError as error:
            errors.append(error)
    raise errors[0]


def _name(row: Row, column: str) -> str:
    text = row.cells[column]
    # `convert` calls the case 2021/07 "2021_07". Its last part alone may be another case's name.
    return volume_name(re.sub(r"[/\\]", "_", text) if column == "case" else PureWindowsPath(text).name)


def _rows_by_case(path: Path, rows: Sequence[Row], column: str) -> dict[str, Row]:
    by_case: dict[str, Row] = {}
    for row in filter(lambda row: row.cells[column], rows):
        first = by_case.setdefault(case_key(_name(row, column)), row)
        if first.cells != row.cells:
            raise PancreasError(f"{path}: rows {first.number} and {row.number} are both of {_name(row, column)}.")
    return by_case


def _unmatched(rows: Mapping[str, Row], cases: Sequence[CaseFiles], column: str, only_listed: bool) -> list[str]:
    """Rows are given by number, since those that match no mask may hold anything."""
    keys = {case_key(case.name) for case in cases}
    remarks = []
    if unlisted := [case.name for case in cases if case_key(case.name) not in rows]:
        outcome = "were left out, as asked" if only_listed else "are in the group 'not given'"
        remarks.append(f"Cases that the cohort table lacks {outcome} ({len(unlisted)}): {listed(unlisted, 5)}.")
    if only_listed and (unscored := [row.number for key, row in rows.items() if key not in keys]):
        remarks.append(f"Rows of the cohort table whose {column} is not among the cases: {listed(unscored, 10)}.")
    return remarks


def _scans(path: Path, column: str) -> dict[str, Path]:
    rows = read_table(path, [column, "image"], path_columns=["image"]).rows
    return {case_key(_name(row, column)): row.paths["image"] for row in rows if row.cells[column]}
