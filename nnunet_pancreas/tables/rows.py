"""The rows under a table's header, as text and paths that can be trusted."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.tables.cells import DAMAGED_BY_SPREADSHEET, UNCALCULATED, cleaned
from nnunet_pancreas.tables.headers import Header, NoHeaderError, Wanted, find_header
from nnunet_pancreas.tables.paths import PathFinder
from nnunet_pancreas.tables.sheets import SAVE_AS_UNICODE

__all__ = ["NoHeaderError", "Row", "Table", "read_headings", "read_table"]

SKIPPED_ROWS_SHOWN = 20
# What programs leave of letters that the code page they save in lacks, or that they could not read.
LOST_LETTERS = re.compile(r"[?\ufffd]")


@dataclass(frozen=True)
class Row:
    """A table row. `cells` has each wanted column that the table has; `paths` has the path cells that are filled."""

    number: int
    cells: Mapping[str, str]
    paths: Mapping[str, Path]


@dataclass(frozen=True)
class Table:
    """`remarks` tell the user of what may have been meant otherwise, such as a column that was not used."""

    rows: list[Row]
    remarks: list[str]


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    path_columns: Collection[str] = (),
    id_columns: Collection[str] = (),
) -> Table:
    """Read the named columns of a CSV or XLSX file as text.

    Title rows, empty rows, other columns and the letter case of headings are ignored. Cells of `path_columns` are
    located relative to the table, whichever system they were typed on; they need not exist, but a row with none is
    skipped. A cell of `id_columns` whose digits a spreadsheet has destroyed is refused, and so is a `case` among them
    whose letters are in doubt. The apostrophe that `write_csv` puts before a formula is taken off.
    """
    wanted = Wanted(required, optional)
    header = find_header(path, wanted)
    texts = dict(_texts(path, header, wanted))
    for number, row in texts.items():
        _check_undamaged(path, number, row, id_columns)
    typed = {number: {c: row[c] for c in path_columns if row.get(c)} for number, row in texts.items()}
    finder = PathFinder(path.absolute().parent, [text for row in typed.values() for text in row.values()])
    rows = [
        Row(number, row, {column: finder.locate(text) for column, text in typed[number].items()})
        for number, row in texts.items()
        if typed[number] or not path_columns
    ]
    if "case" in id_columns:
        _check_case_names(path, rows, header.sheet.code_page)
    skipped = [str(number) for number in texts if path_columns and not typed[number]]
    return Table(rows, list(_remarks(path, header, skipped)))


def read_headings(path: Path, required: Sequence[str]) -> list[str]:
    """All distinct headings of the row that has the required ones."""
    return list(dict.fromkeys(filter(None, find_header(path, Wanted(required, [])).cells)))


def _texts(path: Path, header: Header, wanted: Wanted) -> Iterator[tuple[int, dict[str, str]]]:
    width = len(header.cells)
    for number, raw in list(header.sheet.rows):  # a table past the limits is refused before any work is spent on it
        cells = [cleaned(cell) for cell in raw]
        if not any(cells) or _repeats_header(path, header, number, cells, wanted):
            continue
        if not header.sheet.name and any(cells[width:]):
            raise PancreasError(
                f"{path}, row {number} has {len(cells)} cells under {width} headings. "
                "Put quotation marks round a value that contains the separator."
            )
        yield number, {name: cells[at] if at < len(cells) else "" for name, (at,) in header.columns.items()}


def _repeats_header(path: Path, header: Header, number: int, cells: list[str], wanted: Wanted) -> bool:
    """Tables that were joined do. Under another order of columns, one scan's cells would pass for other things."""
    columns = wanted.columns(cells) or {}
    moved = {name for name, places in columns.items() if header.columns.get(name) != places}
    # A case-control study has rows like "p1,case,smoker" under "case,group,smoker".
    case_names = {cells[at] for at in header.columns.get("case", ()) if at < len(cells)}
    if moved == {"case"} and case_names - set(header.cells):
        return False
    if len(columns) > 1 and moved:
        raise PancreasError(
            f"{path}: rows {header.number} and {number} both hold headings, but not in the same columns. "
            "Put all cases under one row of headings."
        )
    return [*map(str.casefold, cells)] == [*map(str.casefold, header.cells)]


def _remarks(path: Path, header: Header, skipped: Sequence[str]) -> Iterator[str]:
    used = {indices[0] for indices in header.columns.values()}
    if unused := [cell for index, cell in enumerate(header.cells) if cell and index not in used]:
        yield f"Columns of {path.name} that are not used: {', '.join(unused)}."
    if skipped:
        more = f" and {len(skipped) - SKIPPED_ROWS_SHOWN} more" * (len(skipped) > SKIPPED_ROWS_SHOWN)
        yield f"Rows of {path.name} that name no file were skipped: {', '.join(skipped[:SKIPPED_ROWS_SHOWN])}{more}."
    if code_page := header.sheet.code_page:
        yield f"{path.name} was taken to be {code_page}. Is its text garbled? {SAVE_AS_UNICODE}"


def _check_undamaged(path: Path, number: int, cells: Mapping[str, str], id_columns: Collection[str]) -> None:
    for name, text in cells.items():
        if text == UNCALCULATED:
            raise PancreasError(
                f"{path}, row {number}: the {name} is a formula that has never been calculated. "
                "Open the workbook in a spreadsheet and save it, or write the cell as text."
            )
        if name in id_columns and DAMAGED_BY_SPREADSHEET.fullmatch(text):
            raise PancreasError(
                f"{path}, row {number}: a spreadsheet has turned the {name} into {text}. "
                "Format that column as text and enter the value again."
            )


def _check_case_names(path: Path, rows: Sequence[Row], code_page: str | None) -> None:
    """A misread path or series finds nothing, but a misread name would be used."""
    is_certain = code_page is None or any(map(_proves_code_page, rows))
    for row in rows:
        name = row.cells.get("case", "")
        if LOST_LETTERS.search(name):
            raise PancreasError(
                f"{path}, row {row.number}: the case {name!r} has lost letters. Type it again. {SAVE_AS_UNICODE}"
            )
        if not (is_certain or name.isascii()):
            raise PancreasError(
                f"{path}, row {row.number}: the case may be {name!r}, but the file does not say how its letters are "
                f"encoded ({code_page} is a guess). {SAVE_AS_UNICODE}"
            )


def _proves_code_page(row: Row) -> bool:
    """Whether a name with letters beyond ASCII, as read from the row, is part of a path that exists."""
    return any(
        not name.isascii() and name in unicodedata.normalize("NFC", str(file))
        for column, file in row.paths.items()
        if os.path.exists(file)  # noqa: PTH110 - pathlib raises on names that are too long
        for name in PureWindowsPath(row.cells[column]).parts
    )
