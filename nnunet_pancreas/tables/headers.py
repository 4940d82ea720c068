"""Finding the row of headings, and which columns it names."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.tables.cells import cleaned
from nnunet_pancreas.tables.sheets import Sheet, read_sheets

MAX_TITLE_ROWS = 100
# "Patient ID", "image_path" and "series no." mean what "patient", "image" and "series" do. Earlier endings win.
ENDINGS = ("", "s", "path", "file", "filepath", "filename", "folder", "dir", "id", "no", "number", "uid", "name")
_NOT_LETTERS = re.compile(r"[\W_]+")

Columns = dict[str, list[int]]  # where each wanted name is found


class NoHeaderError(PancreasError):
    """No row has the required headings."""


class Wanted:
    """The columns that a command asks for."""

    def __init__(self, required: Sequence[str], optional: Sequence[str]) -> None:
        self.required = required
        self._meanings: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for name in dict.fromkeys([*required, *optional]):
            for rank, ending in enumerate(ENDINGS):
                self._meanings[_letters(name) + ending].append((name, rank))

    def columns(self, cells: Sequence[str]) -> Columns | None:
        """None unless `cells` has all required headings."""
        places: dict[str, dict[int, list[int]]] = {}
        for index, cell in enumerate(cells):
            for name, rank in self._meanings.get(_letters(cell), ()) if cell else ():
                places.setdefault(name, {}).setdefault(rank, []).append(index)
        if not all(name in places for name in self.required):
            return None
        return {name: by_rank[min(by_rank)] for name, by_rank in places.items()}


@dataclass(frozen=True)
class Header:
    """`sheet.rows` goes on with the row below it."""

    sheet: Sheet
    number: int
    cells: list[str]
    columns: Mapping[str, list[int]]


def find_header(path: Path, wanted: Wanted) -> Header:
    headers, faults, seen = list[Header](), list[PancreasError](), list[list[str]]()
    for sheet in read_sheets(path):
        try:
            headers += filter(None, [_header_of(sheet, wanted, seen)])
        except PancreasError as fault:  # perhaps only because this is not the file's delimiter
            faults.append(fault)
    if not headers:
        widest = max(([cell for cell in cells if cell] for cells in seen), key=len, default=[])
        found = f"Its fullest row is: {', '.join(widest)[:200]}." if widest else "It is empty."
        needed = f"the column{'s' * (len(wanted.required) > 1)} {' and '.join(wanted.required)}"
        raise faults[0] if faults else NoHeaderError(f"{path} needs a header row with {needed}. {found}")
    if len(headers) > 1 and headers[0].sheet.name:
        names = ", ".join(repr(header.sheet.name) for header in headers)
        raise PancreasError(f"{path} lists cases on several sheets: {names}. Put them on one, or hide the others.")
    header = max(headers, key=lambda header: len(header.cells))  # unsplit, "image;ID" passes for one heading
    for name, indices in header.columns.items():
        if len(indices) > 1:
            numbers = " and ".join(str(index + 1) for index in indices)
            raise PancreasError(f"{path}: columns {numbers} are each headed {name!r}. Rename all but one.")
    return header


def _header_of(sheet: Sheet, wanted: Wanted, seen: list[list[str]]) -> Header | None:
    """The rows that were passed over are added to `seen`."""
    for number, raw in itertools.islice(sheet.rows, MAX_TITLE_ROWS):
        cells = [cleaned(cell) for cell in raw]
        if columns := wanted.columns(cells):
            header = Header(sheet, number, cells, columns)
            return _past_title(header, wanted) if sum(map(bool, cells)) == 1 else header
        seen.append(cells)
    return None


def _past_title(lone: Header, wanted: Wanted) -> Header:
    """A lone heading such as "Cases" is a title if the next row has it too, among others."""
    for number, raw in itertools.islice(lone.sheet.rows, 1):
        cells = [cleaned(cell) for cell in raw]
        if sum(map(bool, cells)) > 1 and (columns := wanted.columns(cells)):
            return Header(lone.sheet, number, cells, columns)
        return replace(lone, sheet=replace(lone.sheet, rows=itertools.chain([(number, raw)], lone.sheet.rows)))
    return lone


def _letters(heading: str) -> str:
    """Or else its signs, so that "#", "%" and "-" differ."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", heading).casefold()) or heading
