"""Making sure that a run overwrites neither another data set nor its own sources."""

from collections.abc import Mapping

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json

from .cases import Case, Cohort, real_path
from .folders import DatasetFolders
from .records import CaseRecord

VERSION = 1


def check_sources_are_elsewhere(cohort: Cohort, folders: DatasetFolders) -> None:
    written_folders = (folders.raw.resolve(), folders.private)
    for source in (real_path(path) for case in cohort.cases for path in (case.image, case.label) if path):
        for written in written_folders:
            if source.is_relative_to(written) or written.is_relative_to(source):
                raise PancreasError(
                    f"The source {source} overlaps {written}, which this run would write to. "
                    "Move the sources, or choose another ID or another nnUNet_raw."
                )


def check_same_cohort(
    cohort: Cohort, cases: Mapping[str, Case], earlier: Mapping[str, CaseRecord], folders: DatasetFolders
) -> None:
    """Refuse unless the data set is new, only grows, or was made from this table and still shares a scan with it."""
    elsewhere = folders.counterpart("nnUNet_preprocessed") or folders.counterpart("nnUNet_results")
    holder = folders.raw if any(folders.raw.glob("imagesTr/*.nii.gz")) else elsewhere
    if holder is None:
        return
    sources = {name: str(real_path(case.image)) for name, case in cases.items() if case.image}
    kept = [name for name, record in earlier.items() if sources.get(name) == record.image_source]
    shares_a_scan = not set(sources.values()).isdisjoint(record.image_source for record in earlier.values())
    is_same_source = _earlier_source(folders) == str(cohort.source.resolve())
    if (earlier and len(kept) == len(earlier)) or (is_same_source and (shares_a_scan or not earlier)):
        return
    found = (
        f"was made from other files: this run would drop or replace {len(earlier) - len(kept)} of its cases"
        if earlier
        else f"exists, and {folders.private} has no record of its sources (was it made with another --private?)"
    )
    raise PancreasError(f"{holder} {found}. Choose another ID with -d or, if it is the same cohort, add --update.")


def remember_source(cohort: Cohort, folders: DatasetFolders) -> None:
    write_json(folders.private / "source.json", {"version": VERSION, "source": str(cohort.source.resolve())})


def _earlier_source(folders: DatasetFolders) -> str | None:
    try:
        return str(read_json(folders.private / "source.json")["source"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
