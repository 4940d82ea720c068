"""A cell's text on its way into a spreadsheet and back."""

import re
import unicodedata

INVISIBLE = str.maketrans("\xa0", " ", "\ufeff\u200b\u200e\u200f\u202a\u202c")  # a no-break space becomes a space
UNCALCULATED = "#UNCALCULATED!"  # stands for a formula whose result a workbook lacks
# Spreadsheets show numbers of 12 digits or more like 1.23457E+11, and save what they show.
DAMAGED_BY_SPREADSHEET = re.compile(r"\d(?:[.,]\d+)?E\+[1-9]\d|#(?:REF!|VALUE!|NAME\?|DIV/0!)")

# A spreadsheet that is set to split at semicolons or tabs ignores our quotes, and starts a cell after each of these.
_CELL_START = r"(^\s*|[;\t\r\n])"
_FORMULA_AHEAD = r"(?='*[=+\-@])"  # text that has an apostrophe already gets another, so that reading can undo it
_UNESCAPED, _ESCAPED = re.compile(_CELL_START + _FORMULA_AHEAD), re.compile(f"{_CELL_START}'{_FORMULA_AHEAD}")
_QUOTED = re.compile(r'=?"([^"]*)"')  # Explorer's "Copy as path", and Excel's ="007"


def escaped(text: str) -> str:
    """With an apostrophe before whatever would run as a formula."""
    return _UNESCAPED.sub(r"\1'", text)


def cleaned(cell: str) -> str:
    """The text that was meant: without what comes with copying and pasting, or with `escaped`."""
    if not cell:
        return cell
    text = unicodedata.normalize("NFC", cell.translate(INVISIBLE)).strip()
    if quoted := _QUOTED.fullmatch(text):
        return quoted[1].strip()
    return _ESCAPED.sub(r"\1", text)
