"""One row of volumes.csv, before any voxel is read."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from nnunet_pancreas.imaging.sources import ScanSource
from nnunet_pancreas.imaging.volumes import DicomDetails
from nnunet_pancreas.patients import PatientClues
from nnunet_pancreas.segmentation.dates import dicom_date
from nnunet_pancreas.segmentation.statuses import Problem


@dataclass(frozen=True)
class Request:
    """What the user pointed at: an argument of the command, or a row of a table."""

    image: Path | None
    label: Path | None = None
    name: str = ""
    patient: str = ""
    date: datetime.date | None = None
    series: str = ""
    is_open: bool = False  # it names no case and picks no scan, so it stands for everybody in `image`


@dataclass(frozen=True)
class Case:
    """One scan that a request led to, or the reason why it led to none. All but `name` can identify the patient."""

    request: Request
    scan: ScanSource | Problem
    location: Path | None  # the volume file, or the folder or zip of a DICOM series
    identity: str  # tells this scan from all others, in this run and in later ones
    name: str = ""  # before `name_cases`, the name that it would like; without one it gets a pseudonym
    description: str = ""
    study: DicomDetails | None = None  # of a study that lacks the scan

    @property
    def dicom(self) -> DicomDetails:
        return (self.scan.dicom if isinstance(self.scan, ScanSource) else self.study) or DicomDetails()

    @property
    def date(self) -> datetime.date | None:
        return self.request.date or dicom_date(self.dicom.study_date)

    @property
    def clues(self) -> PatientClues:
        return PatientClues(self.request.patient, self.dicom.patient_id, self.dicom.patient_name, self.dicom.birth_date)

    @property
    def series_number(self) -> int | None:
        """Unlike the series' description, it cannot name anybody."""
        series = getattr(self.scan, "series", None)
        return series.number if series else None
