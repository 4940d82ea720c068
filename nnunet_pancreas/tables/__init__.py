"""Tables of cases, read as people save them and written so that spreadsheets keep text as text."""

from nnunet_pancreas.tables.headers import NoHeaderError
from nnunet_pancreas.tables.rows import Row, Table, read_headings, read_table
from nnunet_pancreas.tables.writing import write_csv

__all__ = ["NoHeaderError", "Row", "Table", "read_headings", "read_table", "write_csv"]
