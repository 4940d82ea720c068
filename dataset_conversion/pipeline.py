"""From a list of cases to an nnU-Net raw data set."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.machine import default_workers
from nnunet_pancreas.parallel import Failure, run_isolated
from nnunet_pancreas.pseudonyms import PseudonymKey

from . import ownership
from .cases import Case, Cohort, name_cases
from .finishing import finish
from .folders import MANIFEST, DatasetFolders
from .labelling import agreed_names
from .manifest import Manifest
from .options import DatasetOptions
from .outcome import Conversion
from .records import CaseRecord, signature
from .scheme import LabelScheme
from .worker import Job, convert_case

Progress = Callable[[int, int], None]


def convert(
    cohort: Cohort, options: DatasetOptions, labels: LabelScheme | None = None, progress: Progress | None = None
) -> Conversion:
    """Make `$nnUNet_raw/DatasetID_Name` hold exactly the cohort's cases, converting those that are new or changed.

    A case that cannot be converted is left out and listed in `Conversion.failures`. A full disk raises OSError,
    and finished cases are kept. `progress` is called with the number of cases done and to do. Cases are read in
    spawned processes, so a script must call this under `if __name__ == "__main__":`.
    """
    labels = labels or LabelScheme()
    if not cohort.cases:
        raise PancreasError(f"{cohort.source} lists no cases.")
    folders = DatasetFolders.locate(options, cohort.name)
    ownership.check_sources_are_elsewhere(cohort, folders)
    with folders.locked():
        key = PseudonymKey(folders.private / "key.csv")
        cases = name_cases(cohort.cases, key)
        earlier = folders.read_records()
        if not options.update:
            ownership.check_same_cohort(cohort, cases, earlier, folders)
        manifest = _claim(cohort, options, folders)
        key.save()  # before any case bears a pseudonym

        jobs = [Job(name, case, labels, folders, signature(case, labels)) for name, case in cases.items()]
        records = {job.name: earlier[job.name] for job in jobs if _is_done(job, earlier.get(job.name))}
        failures = {name: case.problem for name, case in cases.items() if case.problem}
        jobs = [job for job in jobs if job.name not in records and job.name not in failures]
        edited = [name for name, record in earlier.items() if name in cases and folders.is_edited(name, record)]
        for name, outcome in _run(jobs, options.workers, progress):
            if isinstance(outcome, Failure):
                failures[name] = outcome.message
            else:
                folders.install(name, outcome, earlier.get(name))
                records[name] = outcome

        declared = labels.declared()
        if labels.keep_labels:
            declared, misfits = agreed_names({name: record.kept_labels for name, record in sorted(records.items())})
            failures |= misfits
        records = {name: records[name] for name in cases if name in records and name not in failures}
        _complete_key(key, records)
        result = Conversion(
            options.dataset_id,
            folders.raw,
            key.path,
            converted=[job.name for job in jobs if job.name in records],
            failures={name: failures[name] for name in cases if name in failures},
            remarks=[*cohort.remarks, *_telling_names(cohort, cases, records)],
        )
        if replaced := [name for name in edited if name in records]:
            result.remarks.append(
                f"These cases had been edited in the data set and were converted again: {', '.join(replaced)}. "
                f"The edited files were moved to {folders.aside}. To use a corrected label, list it as the source."
            )
        return finish(result, cohort, cases, records, declared, manifest, folders)


def _claim(cohort: Cohort, options: DatasetOptions, folders: DatasetFolders) -> Manifest:
    """Mark the folder as this cohort's before anything else is put in it."""
    path = folders.raw / MANIFEST
    earlier = Manifest.read(path) if path.exists() else None
    manifest = Manifest.for_run(earlier, cohort, options)
    if earlier and manifest is not earlier:
        if trained := folders.counterpart("nnUNet_results"):
            raise PancreasError(
                f"Another split would validate the models in {trained} on cases that they were trained on. "
                "Leave out --folds and --seed, or choose another ID with -d."
            )
        manifest.splits_sha256 = earlier.splits_sha256
    ownership.remember_source(cohort, folders)
    if not earlier:  # another split is recorded only once it is made
        manifest.write(path)
    return manifest


def _is_done(job: Job, record: CaseRecord | None) -> bool:
    return record is not None and record.signature == job.signature and job.folders.is_intact(job.name, record)


def _run(jobs: list[Job], workers: int | None, progress: Progress | None) -> Iterator[tuple[str, CaseRecord | Failure]]:
    report = progress or (lambda done, total: None)
    report(0, len(jobs))
    with closing(run_isolated(convert_case, jobs, workers or default_workers())) as outcomes:
        for done, (job, outcome) in enumerate(outcomes, start=1):
            yield job.name, outcome
            report(done, len(jobs))


def _complete_key(key: PseudonymKey, records: Mapping[str, CaseRecord]) -> None:
    for name, record in records.items():
        key.describe(name, {"dicom_patient_id": record.clues.header_id})
    key.save()


def _telling_names(cohort: Cohort, cases: Mapping[str, Case], records: Mapping[str, CaseRecord]) -> list[str]:
    """Names are the user's own choice, and de-identified exports do use them as patient IDs. So this only tells."""
    telling = [name for name, record in records.items() if cases[name].name and record.clues.are_shown_by(name)]
    if not telling or cohort.credit:  # a published collection's IDs are public
        return []
    return [
        f"Your names for {len(telling)} cases, such as {telling[0]}, repeat the patient's ID or name from the DICOM "
        "header. If these are real, leave the names out, and cases get pseudonyms."
    ]
