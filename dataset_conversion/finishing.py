"""What needs all cases at once: duplicates, the split, the check page and dataset.json."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from nnunet_pancreas.analysis.duplicates import find_duplicates
from nnunet_pancreas.analysis.plausibility import Finding
from nnunet_pancreas.files import write_json
from nnunet_pancreas.reports.check_page import CheckedCase, worst_first, write_check_page
from nnunet_pancreas.tables import write_csv

from .cases import Case, Cohort, real_path
from .folders import DatasetFolders
from .manifest import Manifest
from .outcome import Conversion
from .records import CaseRecord
from .split_file import split_by_patient, write_splits

SHARED_SOURCE_SEVERITY = 4.0


def finish(
    result: Conversion,
    cohort: Cohort,
    cases: Mapping[str, Case],
    records: Mapping[str, CaseRecord],
    labels: Mapping[str, int],
    manifest: Manifest,
    folders: DatasetFolders,
) -> Conversion:
    """Complete the data set and `result`. dataset.json comes last, since it tells nnU-Net that all is there."""
    failures = [{"case": name, "reason": reason} for name, reason in result.failures.items()]
    write_csv(folders.private / "failures.csv", ["case", "reason"], failures, private=True)
    if not records:  # a drive that is not mounted, or a mistyped option, must not undo hours of work
        if not folders.give_up_id_if_unused():
            result.remarks.append("No case could be converted, so the data set is left as it was.")
        return result
    if strays := folders.keep_only(records):
        result.remarks.append(f"{strays} files of cases that failed or are not listed were moved to {folders.aside}.")
    duplicates = find_duplicates({name: record.fingerprint for name, record in records.items()})
    fold_of = split_by_patient(cases, records, duplicates, manifest, result.remarks)
    fold_of = write_splits(fold_of, manifest, folders, result.remarks)
    result.folds = sorted(set(fold_of.values()))
    result.cases = _checked(records, _shared_sources(cases, records, duplicates), fold_of, folders)
    notes = Counter(note for record in records.values() for note in record.notes)
    result.remarks += [f"In {count} of {len(records)} cases: {note}." for note, count in notes.most_common(10)]

    write_check_page(result.check_page, folders.raw.name, result.cases, list(result.failures), labels)
    if not (folders.raw / "dataset.json").exists():
        write_json(folders.raw / "dataset.json", _dataset_json(cohort, labels, len(records)))
    result.is_planning_stale = _is_planning_stale(folders)
    return result


def _checked(
    records: Mapping[str, CaseRecord],
    shared: Mapping[str, list[Finding]],
    fold_of: Mapping[str, int],
    folders: DatasetFolders,
) -> list[CheckedCase]:
    return worst_first(
        [
            CheckedCase(
                name=name,
                measured=record.measured,
                findings=record.findings + shared.get(name, []),
                notes=record.notes,
                grid=record.grid,
                fold=fold_of.get(name),
                overlay=folders.overlay(name),
            )
            for name, record in records.items()
        ]
    )


def _shared_sources(
    cases: Mapping[str, Case], records: Mapping[str, CaseRecord], duplicates: Sequence[Sequence[str]]
) -> dict[str, list[Finding]]:
    """An ImageJ outline fits any scan, so nothing else would show a label that was copied down the table."""
    users = defaultdict(list)
    for name in records:
        users[real_path(cases[name].label or Path())].append(name)
    first_copy = {name: group[0] for group in duplicates for name in group}
    reused = [names for names in users.values() if len({first_copy.get(name, name) for name in names}) > 1]
    findings = defaultdict(list)
    for code, message, groups in (
        ("duplicate", "The same scan as {}; they share a fold.", duplicates),
        ("shared_label", "The same label file as {}, for another scan.", reused),
    ):
        for group in groups:
            for name in group:
                findings[name].append(Finding(code, message.format(_others(name, group)), SHARED_SOURCE_SEVERITY))
    return findings


def _others(name: str, group: Sequence[str]) -> str:
    more = f" and {len(group) - 4} more" if len(group) > 4 else ""
    return ", ".join([other for other in group[:4] if other != name][:3]) + more


def _dataset_json(cohort: Cohort, labels: Mapping[str, int], count: int) -> dict[str, object]:
    return {
        **cohort.credit,
        "channel_names": {"0": "CT"},
        "labels": dict(labels),
        "numTraining": count,
        "file_ending": ".nii.gz",
        "overwrite_image_reader_writer": "NibabelIOWithReorient",
    }


def _is_planning_stale(folders: DatasetFolders) -> bool:
    """dataset.json is written anew whenever the cases or the split change, and only then."""
    planned = folders.counterpart("nnUNet_preprocessed")
    if planned is None or not (fingerprint := planned / "dataset_fingerprint.json").exists():
        return False
    return fingerprint.stat().st_mtime_ns <= (folders.raw / "dataset.json").stat().st_mtime_ns
