"""Bringing a data set's splits_final.json up to date, with regard for earlier runs and for a user's own split."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nnunet_pancreas.files import write_text
from nnunet_pancreas.patients import connected_groups, group_by_patient

from .cases import Case
from .folders import MANIFEST, DatasetFolders
from .manifest import Manifest
from .records import CaseRecord
from .splits import assign_folds, nnunet_splits


def split_by_patient(
    cases: Mapping[str, Case],
    records: Mapping[str, CaseRecord],
    duplicates: Sequence[Sequence[str]],
    manifest: Manifest,
    remarks: list[str],
) -> dict[str, int]:
    """Each case's fold, which `manifest` is made to remember."""
    patients = group_by_patient({name: replace(r.clues, given=cases[name].patient) for name, r in records.items()})
    groups = connected_groups(records, [*patients, *duplicates])
    scan_ids = {name: record.scan_id for name, record in records.items()}
    settled = manifest.earlier_folds(scan_ids)
    if manifest.is_published_split:
        settled = {name: fold for name in records if (fold := cases[name].fold) is not None} | settled
    fold_of = assign_folds(groups, scan_ids, settled, manifest.folds, manifest.seed)
    manifest.remember(fold_of, scan_ids, cases)
    if moved := [name for name, fold in settled.items() if fold_of[name] != fold]:
        remarks.append(
            f"To join scans of the same patient, these cases changed folds: {', '.join(moved)}. "
            "Models trained on the earlier split must be trained again."
        )
    filled = len(set(fold_of.values()))
    if filled < manifest.folds:
        outcome = f"{filled} of the {manifest.folds} folds" if filled > 1 else "no split, so train on the fold 'all'"
        advice = " If there are more patients, tell them apart in a patient column." * (len(groups) < len(records))
        patient_count = "1 patient gives" if len(groups) == 1 else f"{len(groups)} patients give"
        remarks.append(f"{patient_count} {outcome}.{advice}")
    return fold_of


def write_splits(
    fold_of: Mapping[str, int], manifest: Manifest, folders: DatasetFolders, remarks: list[str]
) -> dict[str, int]:
    """Returns each case's fold as nnU-Net will read it: a user's own file holds until our split changes."""
    path = folders.raw / "splits_final.json"
    ours = json.dumps(nnunet_splits(fold_of), indent=2) + "\n"
    found = path.read_text("utf-8", "replace") if path.exists() else ""
    is_edited = bool(found) and _digest(found) not in (_digest(ours), manifest.splits_sha256)
    kept = _validation_folds(found) if _digest(ours) == manifest.splits_sha256 else None
    if kept is None:
        folders.withdraw_dataset_json()
        if is_edited:
            folders.set_aside(path)
            remarks.append(
                f"splits_final.json had been edited and is made anew. Yours was moved to {folders.aside}. "
                "Put it back, with any new cases added, before you go on with models that were trained on it."
            )
        path.unlink(missing_ok=True)
    elif is_edited:
        remarks.append("splits_final.json has been edited. It is kept, and the folds given here are its own.")
    manifest.splits_sha256 = _digest(ours)
    manifest.write(folders.raw / MANIFEST)
    if kept is not None:
        return kept
    write_text(path, ours)
    return _validation_folds(ours) or {}


def _validation_folds(text: str) -> dict[str, int] | None:
    """None if this is no split."""
    try:
        return {case: fold for fold, split in enumerate(json.loads(text)) for case in split["val"]}
    except (ValueError, TypeError, KeyError):
        return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
