"""The page on which a converted data set is checked by eye."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nnunet_pancreas.analysis.plausibility import Finding, doubt
from nnunet_pancreas.analysis.volumetry import Measurements
from nnunet_pancreas.reports.colours import label_colour
from nnunet_pancreas.reports.pages import write_page


@dataclass(frozen=True)
class CheckedCase:
    """One case on the page. None of its text may come from a header or a source path."""

    name: str
    measured: Measurements
    findings: Sequence[Finding]
    notes: Sequence[str]
    grid: str
    fold: int | None
    overlay: Path


def worst_first(cases: Sequence[CheckedCase]) -> list[CheckedCase]:
    return sorted(cases, key=lambda case: (-doubt(case.measured, case.findings), case.name))


def write_check_page(
    path: Path, title: str, cases: Sequence[CheckedCase], failed: Sequence[str], labels: Mapping[str, int]
) -> None:
    """Write one offline file of `cases`, given worst first. `failed` holds names only: the reasons name sources."""
    write_page(
        path,
        "check_page.html",
        title=title,
        cases=cases,
        failed=failed,
        median_ml=statistics.median(case.measured.volume_ml for case in cases),
        legend={name: label_colour(value, labels.get("ignore")) for name, value in labels.items() if value},
    )
