"""CSV and XLSX files as grids of text."""

import csv
import io
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.tables.limits import check_limit

ENCODINGS = ["utf-8", "cp949", "cp1252"]  # for text without a byte-order mark, the strictest first
SAVE_AS_UNICODE = "Save it as XLSX or as 'CSV UTF-8'."
DELIMITERS = ",;\t|"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"

Rows = Iterator[tuple[int, list[str]]]  # each with its number as the user sees it


@dataclass(frozen=True)
class Sheet:
    """One reading of a file: a worksheet, or the text split at one delimiter, which has no `name`."""

    name: str
    rows: Rows  # those that are not empty
    code_page: str | None = None  # what the text was taken for, if it is not Unicode


def read_sheets(path: Path) -> list[Sheet]:
    if not path.is_file():
        raise PancreasError(f"{path}: no such table.")
    check_limit(path, "bytes", path.stat().st_size)
    content = path.read_bytes()
    if content.startswith(OLD_EXCEL_SIGNATURE):
        raise PancreasError(f"{path} is an old .xls file or has a password. Save it as plain XLSX or as CSV.")
    if content.startswith(b"PK\x03\x04"):
        from nnunet_pancreas.tables.workbooks import read_workbook

        return [Sheet(name, _filled(path, rows)) for name, rows in read_workbook(path, content).items()]
    return _delimited(path, content)


def _filled(path: Path, rows: Rows) -> Rows:
    cell_count = 0
    for row_count, (number, cells) in enumerate((row for row in rows if any(row[1])), start=1):
        cell_count += len(cells)
        check_limit(path, "filled rows", row_count)
        check_limit(path, "cells", cell_count)
        yield number, cells


def _delimited(path: Path, content: bytes) -> list[Sheet]:
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(content or b"\n", user_encodings=ENCODINGS)
    text, encoding = (decoded.unicode_markup or "").rstrip("\x1a\0"), str(decoded.original_encoding)
    if "\0" in text:
        raise PancreasError(f"{path} is not text in a known encoding. {SAVE_AS_UNICODE}")
    check_limit(path, "lines", max(map(text.count, "\r\n")))
    lines = io.StringIO(text, newline="").readlines()
    code_page = None if encoding.startswith("utf") else encoding
    return [Sheet("", _filled(path, _csv_rows(path, lines, delimiter)), code_page) for delimiter in DELIMITERS]


def _csv_rows(path: Path, lines: Sequence[str], delimiter: str) -> Rows:
    # A quote that is never closed swallows all that follows, and so this last line too.
    reader = csv.reader(itertools.chain(lines, "\n\n"), delimiter=delimiter, skipinitialspace=True)
    number = 1  # a cell may hold line breaks, and spreadsheets count rows
    try:
        for cells in reader:
            if cells and reader.line_num > len(lines) + 1:
                raise csv.Error("a quotation mark is never closed")
            yield number, cells
            number += 1
    except csv.Error as error:
        raise PancreasError(f"{path}, row {number}: {error}. Check that row's quotation marks.") from error
