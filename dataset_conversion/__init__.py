"""Converters that write nnU-Net raw data sets. A converter lists `Case`s in a `Cohort`, and `convert` does the rest."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cases import Case, Cohort
    from .cohort import cohort_from_folders, cohort_from_table, pair_by_name
    from .msd import cohort_from_msd
    from .options import DatasetOptions
    from .outcome import Conversion
    from .pipeline import convert
    from .scheme import LabelScheme
    from .tcia import cohort_from_tcia

__all__ = [
    "Case",
    "Cohort",
    "Conversion",
    "DatasetOptions",
    "LabelScheme",
    "cohort_from_folders",
    "cohort_from_msd",
    "cohort_from_table",
    "cohort_from_tcia",
    "convert",
    "pair_by_name",
]


def __getattr__(name: str) -> object:
    """Imported on first use, so that `--help` does not wait for NumPy."""
    if name in __all__:
        for module in ("options", "scheme", "cases", "cohort", "outcome", "pipeline", "msd", "tcia"):
            if name in (members := vars(import_module(f".{module}", __name__))):
                return members[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
