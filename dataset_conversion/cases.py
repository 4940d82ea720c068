"""What a converter hands over: scans and their labels, and nothing about nnU-Net."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.names import safe_name
from nnunet_pancreas.pseudonyms import PseudonymKey

from .options import check_dataset_name

if TYPE_CHECKING:
    from nnunet_pancreas.imaging.labels import LabelChoice
    from nnunet_pancreas.imaging.volumes import LabelMap, Scan

LabelReader = Callable[[Path, "Scan", "LabelChoice"], "LabelMap"]


@dataclass(frozen=True)
class Case:
    """One scan and its label.

    Attributes:
        image: A DICOM folder or zip, or a NIfTI, NRRD or MHA file.
        label: An outline in any format that `imaging.labels.read_label` reads.
        name: The case's name in the data set. Without one it gets a pseudonym.
        patient: Cases with the same value share a fold. It is written to the key only, as is `date`.
        series: Chooses among several scans in `image`.
        fold: The case's fold, from 0, in a published split; see `Cohort.published_folds`.
        read_label: Takes the place of `imaging.labels.read_label`; a function at the top level of a module.
        problem: Why the case cannot be converted, if that is known already. It is then listed with the failures.
    """

    image: Path | None
    label: Path | None
    name: str = ""
    patient: str = ""
    date: str = ""
    series: str = ""
    fold: int | None = None
    read_label: LabelReader | None = None
    problem: str = ""


@dataclass(frozen=True)
class Cohort:
    """The cases of one data set.

    Attributes:
        source: The table or folder that they were listed from; by it a later run is known to be the same data set.
        name: The data set's name, unless the user gives one.
        credit: Further entries for dataset.json, such as "reference" and "licence".
        remarks: Told to the user, such as what was left out and why.
        published_folds: The number of folds in the split that `Case.fold` gives.
    """

    cases: Sequence[Case]
    source: Path
    name: str = "Pancreas"
    credit: Mapping[str, str] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    published_folds: int | None = None

    def __post_init__(self) -> None:
        check_dataset_name(self.name)
        for case in self.cases:
            if case.fold is not None and case.fold not in range(self.published_folds or 0):
                raise PancreasError(
                    f"{case.name or case.image} is in fold {case.fold}, and published_folds is {self.published_folds}. "
                    "Set that to the number of folds, and number them from 0."
                )


def name_cases(cases: Sequence[Case], key: PseudonymKey) -> dict[str, Case]:
    """Give each case a name that is safe and distinct on every file system, and enter it in the key."""
    for case in cases:
        key.reserve(safe_name(case.name))
    named: dict[str, Case] = {}
    taken: dict[str, Case] = {}
    occurrences = Counter[str]()  # one export may hold two outlined scans, which their labels tell apart
    for case in cases:
        source = f"{real_path(case.image or case.label or Path())}\n{case.series}"
        occurrences[source] += 1
        name = safe_name(case.name) or key.pseudonym(f"{source}\n{occurrences[source]}")
        if other := taken.get(name.casefold()):
            raise PancreasError(
                f"Two cases would be named {name}: {other.name!r} ({other.image}) and {case.name!r} ({case.image}). "
                "Give each scan a case name of its own, and put what they share in the patient column."
            )
        named[name] = taken[name.casefold()] = case
        details = {"patient": case.patient, "date": case.date, "series": case.series}
        key.describe(name, details | {"image": str(case.image or ""), "label": str(case.label or "")})
    return named


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a link that loops for its own case to report."""
    return Path(os.path.realpath(path))
