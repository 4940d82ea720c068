"""Whatever the cells hold and however the table is saved, they are read back as they were."""

import csv
import io
import re
import unicodedata
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.tables import read_table, write_csv

COLUMNS = ["case", "image", "label", "patient"]
PIECES = ["007", "NA", "1e5", "1+1", "x", "홍길동", "é", " ", "\n", *",;\t|\"'=+-@?\\"]


def is_tidy(text):
    """The reader takes off spaces and quotation marks round a value."""
    return text == text.strip() and not re.fullmatch(r'=?"[^"]*"', text)


texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join).filter(is_tidy)
typed_texts = texts.filter(lambda text: not re.search("'[=+@-]", text))  # there, an apostrophe only marks text


def tables(cells):
    return st.lists(st.fixed_dictionaries(dict.fromkeys(COLUMNS, cells)).filter(lambda r: any(r.values())), max_size=4)


@st.composite
def layouts(draw):
    """Rows of values, and the grid of cells that someone has made of them, with each row's number."""
    rows, order = draw(tables(typed_texts)), draw(st.permutations([*COLUMNS, "remarks", ""]))
    spellings = [str, str.upper, str.title, " {} ".format, "{}_ID".format]
    grid = draw(st.lists(st.sampled_from([[], [""] * 6, ["Pancreas study; March, 2021"]]), max_size=3))
    grid = [*grid, [name and draw(st.sampled_from(spellings))(name) for name in order]]
    numbered = {}
    for row in rows:
        grid += draw(st.lists(st.sampled_from([[], [""] * 6, [" "]]), max_size=1))
        grid.append([row.get(name, "ignored") for name in order])
        numbered[len(grid)] = row
    return numbered, grid


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table"


def read(path):
    return {row.number: row.cells for row in read_table(path, ["image", "label"], ["case", "patient"]).rows}


@settings(max_examples=60)
@given(
    layout=layouts(),
    delimiter=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    form=st.sampled_from(["NFC", "NFD"]),
)
def test_csv(path, layout, delimiter, ending, quoting, encoding, form):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(layout[1])
    path.write_bytes(unicodedata.normalize(form, text.getvalue()).encode(encoding))
    assert read(path) == layout[0]


@given(layout=layouts(), indent=st.integers(0, 2))
def test_workbooks(path, layout, indent):
    book = openpyxl.Workbook()
    for row, cells in enumerate(layout[1], start=1):
        for column, text in enumerate(cells, start=1 + indent):
            book.active.cell(row, column, text).data_type = "s"
    book.save(path)
    assert read(path) == layout[0]


@settings(max_examples=60)
@given(rows=tables(texts))
def test_our_own_files_hold_no_formula_and_come_back_whole(path, rows):
    write_csv(path, [*COLUMNS, "=heading"], rows)
    assert list(read(path).values()) == rows
    for delimiter in ",;\t":  # whichever the spreadsheet is set to
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not [
                cell for row in csv.reader(file, delimiter=delimiter) for cell in row if re.match("[=+@-]", cell)
            ]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([b"image", b"label", b"a", b"\xff\xfe", b"\xc8", *map(str.encode, ',;"\r\n\0/~')])))
def test_any_bytes_give_a_table_or_a_message(path, pieces):
    for start in (b"", b"image,label\n", b"PK\x03\x04"):
        path.write_bytes(start + b"".join(pieces))
        with suppress(PancreasError):
            assert all(row.paths for row in read_table(path, ["image"], ["label"], ["image", "label"]).rows)
