"""Tables for pasting into a manuscript: Markdown, LaTeX and XLSX. In each, every cell stays text."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nnunet_pancreas.files import atomic_path, write_text
from nnunet_pancreas.reports import latex_text

UNDEFINED = "\N{EN DASH}"
_SMALLEST_P = 0.001
_MAX_SHEET_NAME = 28  # Excel allows 31, and openpyxl numbers names that repeat
_LATEX_ROWS = 30  # a float cannot run over a page
_LATEX_NEEDS = "% Needs \\usepackage{booktabs,graphicx}\n"
_LATEX_FONT = "% Some names need a package for their script, such as kotex, or XeLaTeX with a font that has it.\n"


@dataclass(frozen=True)
class Table:
    """`name` is short enough for a sheet's tab. The first `text_columns` are set to the left, the rest to the right."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str]
    text_columns: int = 1


def number(value: float | None, decimals: int = 3) -> str:
    return UNDEFINED if value is None else f"{value:z.{decimals}f}"


def interval(ends: Sequence[float | None], decimals: int = 3) -> str:
    return UNDEFINED if None in ends else " to ".join(number(end, decimals) for end in ends)


def mean_sd(values: Mapping[str, Any], decimals: int = 3) -> str:
    mean = number(values["mean"], decimals)
    return mean if values["sd"] is None else f"{mean} ± {number(values['sd'], decimals)}"


def p_value(p: float | None) -> str:
    return f"< {_SMALLEST_P}" if p is not None and p < _SMALLEST_P else number(p)


def write_tables(folder: Path, tables: Sequence[Table]) -> None:
    """tables.md, tables.tex and tables.xlsx."""
    write_text(folder / "tables.md", "\n".join(map(markdown, tables)))
    floats = "\n".join(map(latex, tables))
    write_text(folder / "tables.tex", f"{_LATEX_NEEDS}{_LATEX_FONT * latex_text.needs_a_font(floats)}\n{floats}")
    _write_workbook(folder / "tables.xlsx", tables)


def markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]|&$~#]|<(?! )", r"\\\g<0>", _one_line(text))

    def paragraph(text: str) -> str:
        """A note may start with a run's or a reader's name, which must not start a list or a quotation."""
        return re.sub(r"^(\d+(?=[.)] )|(?=[-+>]))", r"\1\\", escape(text).strip())

    rule = [":--" if index < table.text_columns else "--:" for index in range(len(table.columns))]
    lines = [list(map(escape, table.columns)), rule, *(list(map(escape, row)) for row in table.rows)]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join([f"## {escape(table.title)}", grid, *map(paragraph, table.notes)]) + "\n"


def latex(table: Table) -> str:
    """A long table is divided, and each part has the headings and the notes."""
    continued = replace(table, title=f"{table.title} (continued)")
    return "\n".join(
        _latex_float(replace(continued if first else table, rows=table.rows[first : first + _LATEX_ROWS]), first > 0)
        for first in range(0, max(len(table.rows), 1), _LATEX_ROWS)
    )


def _latex_float(table: Table, is_continued: bool) -> str:
    def escape(text: str) -> str:
        return latex_text.escape(_one_line(text))

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    alignment = "l" * table.text_columns + "r" * (len(table.columns) - table.text_columns)
    lines = [
        r"\begin{table}[!htbp]" + r"\addtocounter{table}{-1}" * is_continued,
        r"\centering",
        rf"\caption{{{escape(table.title)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", line(table.columns), r"\midrule", *map(line, table.rows), r"\bottomrule"),
        r"\end{tabular}}",
        rf"\par\smallskip\raggedright\footnotesize {escape(' '.join(table.notes))}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _write_workbook(path: Path, tables: Sequence[Table]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.active)
    for table in tables:
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]']", " ", _one_line(table.name))[:_MAX_SHEET_NAME])
        lines = [[table.title], table.columns, *table.rows, [], *([note] for note in table.notes)]
        for row, line in enumerate(lines, 1):
            for column, text in enumerate(line, 1):
                cell = sheet.cell(row, column, _one_line(text))
                cell.data_type = "s"  # never a formula
                if row <= 2:
                    cell.font = Font(bold=True)
        for column, texts in enumerate(zip(table.columns, *table.rows, strict=True), 1):
            sheet.column_dimensions[get_column_letter(column)].width = max(map(len, texts)) + 3
    with atomic_path(path) as partial:
        book.save(partial)


def _one_line(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in unicodedata.normalize("NFC", text))
