"""Reading the results of `evaluate` back, and making sure that they can be paired."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import case_key
from nnunet_pancreas.evaluation.measures import MEASURES
from nnunet_pancreas.evaluation.output import FORMAT_VERSION, SUMMARIES
from nnunet_pancreas.files import read_json
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.nnunet.reference_box import MARK

MAX_NAME_LETTERS = 120  # the figures grow with the names
_SUMMARY_KEYS = {"model", "parameters", "tolerance_mm", "notices", "per_case"}
_CASE_KEYS = {"case", "failed", "trained_on", "reference_voxels", "ignored_voxels", MARK, *MEASURES}


@dataclass(frozen=True)
class ScoredRun:
    name: str
    summary: dict[str, Any]
    cases: list[dict[str, Any]]

    def values(self, metric: str) -> NDArray[np.float64]:
        return np.array([case[metric] for case in self.cases], np.float64)


def read_paired_runs(folders: Mapping[str, Path], common_cases: bool) -> tuple[list[ScoredRun], list[str]]:
    """The runs, each with the same cases in the same order; and the notices that go with their figures."""
    if not folders:
        raise PancreasError("No run was given. Give the folders that `evaluate` wrote.")
    runs = [_read(name, Path(folder)) for name, folder in folders.items()]
    by_key = [{case_key(case["case"]): case for case in run.cases} for run in runs]
    names = {key: case["case"] for cases in by_key for key, case in cases.items()}
    shared = sorted(key for key in names if all(key in cases for cases in by_key))
    for run, cases in zip(runs, by_key, strict=True):
        if (absent := [name for key, name in names.items() if key not in cases]) and not (common_cases and shared):
            advice = ", or compare those that all share with --common-cases" if shared else ""
            raise PancreasError(
                f"{run.name} lacks {len(absent)} cases that another run has ({listed(absent, 3)}). "
                f"Evaluate all runs on the same cases{advice}."
            )
    runs = [replace(run, cases=[cases[key] for key in shared]) for run, cases in zip(runs, by_key, strict=True)]
    for run in runs[1:]:
        _check_alike(runs[0], run)
    left_out = len(names) - len(shared)
    notices = [f"Only the {len(shared)} cases that all runs share are used; {left_out} are left out."]
    return runs, (notices if left_out else []) + _notices(runs)


def _read(name: str, folder: Path) -> ScoredRun:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LETTERS):
        raise PancreasError(
            f"{folder} cannot be called {name[:40]!a}. Give it a name of 1 to {MAX_NAME_LETTERS} printable characters, "
            "as in NAME=FOLDER."
        )
    file = folder / SUMMARIES["evaluate"]
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        summary = read_json(file)
        if summary["format_version"] != FORMAT_VERSION:
            raise PancreasError(f"{file} is of another version of nnunet-pancreas. Run `evaluate` again.")
        run = ScoredRun(name, summary, summary["per_case"])
        is_whole = set(summary) >= _SUMMARY_KEYS and all(set(case) >= _CASE_KEYS for case in run.cases)
        if is_whole and all(run.values(measure).size for measure in MEASURES):
            return run
    raise PancreasError(f"{folder} holds no finished results of `evaluate`. Run that first, and give its -o folder.")


def _check_alike(first: ScoredRun, other: ScoredRun) -> None:
    if first.summary["tolerance_mm"] != other.summary["tolerance_mm"]:
        raise PancreasError(f"{first.name} and {other.name} were evaluated with different --tolerance-mm. Use one.")
    for one, another in zip(first.cases, other.cases, strict=True):
        if any(one[key] != another[key] for key in ("reference_voxels", "ignored_voxels")):
            raise PancreasError(
                f"{first.name} and {other.name} were scored against different references of {one['case']} "
                f"({one['reference_voxels']:,} and {another['reference_voxels']:,} voxels). "
                "Evaluate both with the same references and labels."
            )


def _notices(runs: Sequence[ScoredRun]) -> list[str]:
    owners: dict[str, list[str]] = {}
    for run in runs:
        for notice in run.summary["notices"]:
            owners.setdefault(notice, []).append(run.name)
    return [f"{'All runs' if len(own) == len(runs) else ', '.join(own)}: {notice}" for notice, own in owners.items()]
