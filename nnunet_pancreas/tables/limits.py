"""The sizes past which a table is refused."""

from pathlib import Path

from nnunet_pancreas.errors import PancreasError

LIMITS = {
    "bytes": 64 * 2**20,  # unpacked
    "lines": 2**21,  # spreadsheets can save all 2**20 of their rows, however empty
    "filled rows": 200_000,
    "cells": 10**7,
}


def check_limit(path: Path, unit: str, count: int) -> None:
    if count > LIMITS[unit]:
        limit = f"{LIMITS[unit] // 2**20} MB" if unit == "bytes" else f"{LIMITS[unit]:,} {unit}"
        raise PancreasError(
            f"{path} is too large: a table may hold {limit}. "
            "Save only the sheet, the rows and the columns that list the cases."
        )
