"""Guards a results folder: its folds share one set of plans, and no checkpoint is ever lost."""

import shutil
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Any

from nnunetv2.utilities.plans_handling.plans_handler import PlansManager

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.locks import lock_or_refuse
from nnunet_pancreas.nnunet import record

LATEST, FINAL = "checkpoint_latest.pth", "checkpoint_final.pth"
CHECKPOINTS = "checkpoint_*.pth"


def lock_fold(fold_folder: Path) -> AbstractContextManager[Any]:
    refusal = f"Another process is training or validating {fold_folder}. Wait for it, or stop it."
    return lock_or_refuse(fold_folder.with_name(f".{fold_folder.name}.lock"), refusal)


def check_plans(
    run_folder: Path, plans: PlansManager, configuration: str, labels: dict[str, Any], replaced_fold: Path | None
) -> None:
    """Prediction reads one plans.json for all folds, so they must have been trained with the same one."""
    folds = sorted({path.parent for path in run_folder.glob(f"fold_*/{CHECKPOINTS}")} - {replaced_fold})
    if not folds or not (run_folder / "plans.json").exists():
        return
    earlier_labels = read_json(run_folder / "dataset.json")["labels"]
    earlier = _model(PlansManager(read_json(run_folder / "plans.json")), configuration, earlier_labels)
    if changes := record.differences(earlier, _model(plans, configuration, labels)):
        raise PancreasError(
            f"{', '.join(fold.name for fold in folds)} in {run_folder} were trained with other plans: "
            f"{'; '.join(changes)}. Restore those plans, move that folder away, or plan under another name "
            "(-overwrite_plans_name)."
        )


def set_aside_earlier_run(fold_folder: Path, current_log: Path) -> Path | None:
    """Move an earlier run of this fold to a model folder of its own, and return that folder."""
    if not any(fold_folder.glob(CHECKPOINTS)):
        return None
    archive = _new_archive(fold_folder)
    fold_folder.rename(archive / fold_folder.name)
    fold_folder.mkdir()
    if (log := archive / fold_folder.name / current_log.name).exists():
        log.rename(current_log)
    return archive


def reopen_finished_run(fold_folder: Path) -> None:
    """`--c` prefers the final checkpoint, so a run that is being extended must not keep one."""
    if (fold_folder / FINAL).exists():
        partial = fold_folder.with_name(f".{fold_folder.name}.partial")  # half a copy must not pass for a model
        shutil.rmtree(partial, ignore_errors=True)
        try:
            shutil.copytree(fold_folder, partial)
        except OSError as error:  # it lists every file, and none of their errors' numbers
            shutil.rmtree(partial, ignore_errors=True)
            raise PancreasError(
                f"{fold_folder} could not be copied to earlier_runs, so it is not trained further. It is untouched. "
                "Make room on its drive, and run this again."
            ) from error
        partial.rename(_new_archive(fold_folder) / fold_folder.name)
        (fold_folder / FINAL).replace(fold_folder / LATEST)


def _new_archive(fold_folder: Path) -> Path:
    parent = fold_folder.parent / "earlier_runs"
    parent.mkdir(exist_ok=True)
    archive = parent / f"{datetime.now():%Y-%m-%d_%H-%M-%S-%f}"
    archive.mkdir()
    for description in fold_folder.parent.glob("*.json"):
        shutil.copy(description, archive)
    return archive


def _model(plans: PlansManager, configuration: str, labels: dict[str, Any]) -> dict[str, Any]:
    settings = plans.get_configuration(configuration).configuration
    network = {key: settings[key] for key in ("architecture", "patch_size")}
    return {**record.preprocessing_of(plans, configuration), **network, "labels": labels}
