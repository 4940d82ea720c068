"""What the cells of an XLSX workbook show."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.tables.cells import UNCALCULATED
from nnunet_pancreas.tables.limits import check_limit

EXCEL_DIGITS = 15  # it turns those after these into zeros

Texts = dict[int, dict[int, str]]  # by row and column


def read_workbook(path: Path, content: bytes) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible sheet."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_limit(path, "bytes", sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _dense(_texts(path, sheet)) for sheet in visible}
    except PancreasError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise PancreasError(f"{path} is not a readable XLSX workbook ({error}). Save it as XLSX or CSV.") from error


class _Parser(WorkSheetParser):
    """Yields only the cells that the file holds.

    A loaded worksheet makes an object of every cell that a merge or a hyperlink spans, which can be billions, and a
    read-only one does not tell what is merged.
    """

    def __init__(self, sheet: Any) -> None:
        book = sheet.parent
        super().__init__(
            sheet._get_source(), sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        # Scripts write formulas without their results. A result that is empty text has the type "str".
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = UNCALCULATED
        return cell


def _texts(path: Path, sheet: Any) -> Texts:
    parser = _Parser(sheet)
    texts: Texts = {}
    for _, cells in parser.parse():
        for cell in cells:
            if cell["value"] is not None:
                texts.setdefault(cell["row"], {})[cell["column"]] = _shown(ReadOnlyCell(sheet, **cell))
        check_limit(path, "filled rows", len(texts))
    merges = parser.merged_cells.mergeCell if parser.merged_cells else []
    check_limit(path, "cells", sum(merge.max_row - merge.min_row for merge in merges))
    for merge in merges:  # one patient across several rows
        text = texts.get(merge.min_row, {}).get(merge.min_col, "")
        for row in filter(texts.__contains__, range(merge.min_row + 1, merge.max_row + 1)):
            texts[row][merge.min_col] = text
    return texts


def _dense(texts: Mapping[int, Mapping[int, str]]) -> Iterator[tuple[int, list[str]]]:
    for row in sorted(texts):
        cells = [""] * max(texts[row])
        for column, text in texts[row].items():
            cells[column - 1] = text
        yield row, cells


def _shown(cell: Any) -> str:
    """7 under the format 000 is the ID 007."""
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool) and float(value).is_integer():
        if abs(value) >= 10**EXCEL_DIGITS:
            return f"{value:.5E}"
        if padded := re.fullmatch(r'((?:"[^"]*"|\\.)*)(0+)', cell.number_format):
            return re.sub(r'["\\]', "", padded[1]) + str(int(value)).zfill(len(padded[2]))
        return str(int(value))
    return str(value).replace("_x000D_", "\r")  # as Excel stores a pasted line break; openpyxl leaves it
