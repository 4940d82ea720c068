"""Makes sure, before training, that the preprocessed data and the split are the ones the plans mean."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from nnunetv2.experiment_planning.plan_and_preprocess_api import preprocess_dataset
from nnunetv2.paths import nnUNet_raw
from nnunetv2.training.dataloading.nnunet_dataset import infer_dataset_class
from nnunetv2.utilities.plans_handling.plans_handler import PlansManager

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.machine import usable_cores
from nnunet_pancreas.nnunet import record
from nnunet_pancreas.nnunet.fingerprint import DIGEST_KEY
from nnunet_pancreas.nnunet.raw_data import Cases, list_cases

logger = logging.getLogger(__name__)

NNUNET_DEFAULT_FOLDS = 5


def check_fold(dataset_folder: Path, fold: int | str) -> None:
    """For a fold outside the split, nnU-Net would invent a random one."""
    file = dataset_folder / "splits_final.json"
    folds: list[int | str] = list(range(NNUNET_DEFAULT_FOLDS))
    if file.exists():
        splits = read_json(file)
        folds = [index for index, split in enumerate(splits) if split["train"] and split["val"]]
        if fold in folds and (both := sorted(set(splits[fold]["train"]) & set(splits[fold]["val"]))):
            raise PancreasError(
                f"{file} has {len(both)} cases, such as {both[0]}, in both halves of fold {fold}, which would be "
                "scored on what it has learnt. Correct the split, or train the fold `all`."
            )
    if fold not in [*folds, "all"]:
        raise PancreasError(f"Fold {fold} is not in the split. Use one of: {', '.join(map(str, [*folds, 'all']))}.")


def ensure_preprocessed(folder: Path, plans: PlansManager, configuration: str, dataset_json: dict[str, Any]) -> None:
    """Preprocess what was only planned, or has new cases. Refuse data that was made with other plans."""

    def is_due() -> bool:
        changes = record.differences_from_record(folder, plans, configuration) or []
        only_cases_changed = len(changes) == 1 and changes[0].startswith(DIGEST_KEY)
        return only_cases_changed or not (folder.exists() and (folder.parent / "gt_segmentations").exists())

    if is_due():
        with record.lock(folder):  # folds are often started together
            if is_due():
                preprocess_dataset(
                    record.dataset_id(plans), plans.plans_name, [configuration], [min(usable_cores(), 4)]
                )
    changes = record.differences_from_record(folder, plans, configuration)
    if changes is None:
        changes = _differences_in_one_case(folder, plans, configuration, dataset_json)
    if changes:
        raise PancreasError(
            f"{folder} was preprocessed with other plans: {'; '.join(changes)}. "
            f"Run: {record.command(plans, configuration)}"
        )


def check_unchanged(folder: Path, plans: PlansManager, configuration: str) -> None:
    """During a run. More cases, or corrected ones, do it no harm; another window or spacing does."""
    changes = record.differences_from_record(folder, plans, configuration) or []
    if any(not change.startswith(DIGEST_KEY) for change in changes):
        raise PancreasError(
            f"{folder} was preprocessed again with other plans during this run, so it has stopped. Earlier checkpoints "
            "are untouched. Restore the earlier plans, preprocess, and resume with --c."
        )


def raw_cases(plans: PlansManager, dataset_json: dict[str, Any]) -> Cases:
    """Empty where only the preprocessed data was copied to this machine."""
    if not nnUNet_raw.is_set() or not (folder := Path(nnUNet_raw, plans.dataset_name)).is_dir():
        return {}
    return list_cases(folder, dataset_json)


def _differences_in_one_case(
    folder: Path, plans: PlansManager, configuration: str, dataset_json: dict[str, Any]
) -> list[str]:
    """The stock preprocessor leaves no record. Preprocess one case again, and write the record if it agrees."""
    if (folder / record.STALE_MARKER).exists():
        return ["it is marked as out of date"]
    stored, raw = infer_dataset_class(str(folder))(str(folder)), raw_cases(plans, dataset_json)
    name = next((name for name in stored.identifiers if name in raw), None)
    if name is None:
        logger.warning(
            "%s has no record and the raw data is absent, so it cannot be checked against the plans.", folder
        )
        return []
    settings = plans.get_configuration(configuration)
    preprocessor = settings.preprocessor_class(verbose=False)
    expected = preprocessor.run_case(raw[name]["images"], raw[name]["label"], plans, settings, dataset_json)[0]
    found = stored.load_case(name)[0][:]
    if found.shape != expected.shape or not np.allclose(found, expected, atol=1e-4):
        return [f"these plans give {name} another spacing or normalisation"]
    with suppress(OSError):  # the data may be shared read-only
        record.write_record(folder, plans, configuration)
    return []
