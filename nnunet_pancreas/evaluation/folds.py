"""The folds of an nnU-Net run, and whether their validation is whole and of their final weights."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.imaging.volume_files import volume_name
from nnunet_pancreas.inference.folders import FINAL_CHECKPOINT, PLANS, read_settings
from nnunet_pancreas.nnunet.reference_box import MARK
from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY

Split = dict[str, list[str]]

_LOG_EVENT = re.compile(r"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d{6})?): (Epoch \d+|Mean Validation Dice)", re.M)
_CLOCK_TOLERANCE_S = 5


@dataclass(frozen=True)
class Fold:
    """A fold whose training and validation have ended."""

    name: str  # "0", "1", ... or "all"
    validation: Path
    cases: tuple[str, ...]  # those that it validated
    references: Path  # where its references lay at the time
    box_from_reference: bool


def find_run(path: Path) -> tuple[Path, str | None] | None:
    """The run that `path` is, or is a fold or a fold's validation of; and that fold."""
    path = path.resolve()
    fold = path.parent if path.name == "validation" else path
    if fold.name.startswith("fold_") and (fold.parent / PLANS).exists():
        return fold.parent, fold.name.removeprefix("fold_")
    return (path, None) if (path / PLANS).exists() and any(path.glob("fold_*/")) else None


def dataset_folder(run: Path, variable: str) -> Path | None:
    """The run's data set under nnUNet_raw or nnUNet_preprocessed."""
    root, name = os.environ.get(variable), read_settings(run / PLANS).get("dataset_name")
    return Path(root, name) if root and isinstance(name, str) else None


def labels_folder(run: Path) -> Path | None:
    """The references of the run's data set, if it is on this machine."""
    for variable, name in (("nnUNet_preprocessed", "gt_segmentations"), ("nnUNet_raw", "labelsTr")):
        if (dataset := dataset_folder(run, variable)) and (dataset / name).is_dir():
            return dataset / name
    return None


def works_in_a_box(configuration: Mapping[str, Any]) -> bool:
    """Of a configuration of the plans, with its inheritance resolved."""
    return "box_margin_mm" in configuration.get(RECIPE_KEY, {})


def read_splits(folders: Sequence[Path | None]) -> list[Split]:
    """The first splits_final.json in `folders`; empty if there is none."""
    for file in (folder / "splits_final.json" for folder in folders if folder):
        if file.exists():
            try:
                return [{part: list(map(str, split[part])) for part in ("train", "val")} for split in read_json(file)]
            except (ValueError, TypeError, KeyError) as error:
                raise PancreasError(f"{file} is not a list of splits ({error!r}). Restore it.") from error
    return []


def finished_folds(run: Path, wanted: Sequence[int | str] | None) -> list[Fold]:
    """The `wanted` folds, by default all that were begun. One that is unfinished or stale is refused."""
    begun = sorted((folder.name.removeprefix("fold_") for folder in run.glob("fold_*/")), key=lambda n: (len(n), n))
    names = list(dict.fromkeys(str(fold).removeprefix("fold_") for fold in wanted or ()))
    names = names or [name for name in begun if name.isdecimal()] or ["all"]
    if faults := {name: fault for name in names if (fault := _fault(run / f"fold_{name}"))}:
        lines = "".join(f"\n  fold {name}: {fault}" for name, fault in faults.items())
        finished = " ".join(name for name in names if name not in faults)
        advice = f"\nTo score the finished folds alone, give --folds {finished}." if finished else ""
        raise PancreasError(f"{run} cannot be scored yet:{lines}{advice}")
    return [_read_fold(run, name) for name in names]


def _fault(fold: Path) -> str | None:
    final, summary = fold / FINAL_CHECKPOINT, fold / "validation" / "summary.json"
    if not fold.is_dir():
        return "it has not been trained."
    if not final.exists() or (fold / "checkpoint_latest.pth").exists():
        return "its training has not ended. Wait for it, or resume it with nnUNetv2_train --c."
    if not summary.exists():
        return "its validation has not ended. Wait for it, or run nnUNetv2_train --val."
    event, was_copied = _last_logged(fold)
    is_older = summary.stat().st_mtime < final.stat().st_mtime
    if event.startswith("Epoch") or (is_older and not was_copied):
        return "it has been trained since it was validated. Finish that training, or run nnUNetv2_train --val."
    return None


def _last_logged(fold: Path) -> tuple[str, bool]:
    """The last epoch or validation in the logs, and whether the files have lost their times by being copied."""
    events = [
        (time, event, log)
        for log in fold.glob("training_log_*.txt")
        for time, event in _LOG_EVENT.findall(log.read_text(encoding="utf-8", errors="replace"))
    ]
    if not events:
        return "", False
    time, event, log = max(events)
    return event, log.stat().st_mtime > datetime.fromisoformat(time).timestamp() + _CLOCK_TOLERANCE_S


def _read_fold(run: Path, name: str) -> Fold:
    validation = run / f"fold_{name}" / "validation"
    summary = read_settings(validation / "summary.json")
    try:
        files = [case["reference_file"] for case in summary["metric_per_case"]]
        cases = tuple(volume_name(PureWindowsPath(file).name) for file in files)  # it splits at / too
        return Fold(name, validation, cases, Path(files[0]).parent, MARK in summary)
    except (LookupError, TypeError) as error:
        raise PancreasError(f"{validation / 'summary.json'} lists no cases. Run nnUNetv2_train --val.") from error
