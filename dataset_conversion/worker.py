"""Converting one case. This runs in a worker process and writes to the staging folder only."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from nnunet_pancreas.analysis.duplicates import fingerprint
from nnunet_pancreas.analysis.field_of_view import check_field_of_view
from nnunet_pancreas.analysis.plausibility import check_alignment, check_mask
from nnunet_pancreas.analysis.volumetry import Region, measure
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import atomic_path
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.volumes import DicomDetails, LabelMap, Scan
from nnunet_pancreas.patients import PatientClues

from .cases import Case
from .folders import DatasetFolders
from .labelling import pancreas_values, read_labelled, values_of
from .records import CaseRecord
from .scheme import LabelScheme

if TYPE_CHECKING:
    from nnunet_pancreas.imaging.scans import ScanSource


@dataclass(frozen=True)
class Job:
    name: str
    case: Case
    labels: LabelScheme
    folders: DatasetFolders
    signature: str


def convert_case(job: Job) -> CaseRecord:
    # The parent process imports this module too, but needs no reader.
    from nnunet_pancreas.imaging.grids import regularise
    from nnunet_pancreas.imaging.volume_files import write_nifti
    from nnunet_pancreas.reports.overlays import overlay_jpeg

    image, label = _existing(job.case.image, "image"), _existing(job.case.label, "label")
    scan = _choose_scan(image, label, job.case.series).load()
    label_map = _read_label(job, label, scan)
    ignored = job.labels.declared().get("ignore")
    names = _label_names(label_map, job.labels)
    gland = pancreas_values(names)
    record = _describe(job, scan, label_map, Region.of(label_map, gland or list(names)), bool(gland or not names))

    regular_scan, regular_labels = regularise(scan), regularise(label_map)
    files = job.folders.case_files(job.name, job.folders.staging)
    write_nifti(files[0], regular_scan.hu, regular_scan.geometry)
    write_nifti(files[1], regular_labels.labels, regular_scan.geometry)
    with atomic_path(job.folders.overlay(job.name, job.folders.staging)) as overlay:
        overlay.write_bytes(overlay_jpeg(regular_scan, regular_labels, gland or list(names), ignored))
    straightened = [] if regular_scan is scan else ["moved from a tilted, sheared or uneven grid onto a regular one"]
    return replace(
        record,
        image_source=str(image.resolve()),
        file_sizes=[file.stat().st_size for file in files],
        notes=record.notes + straightened,
        grid=_grid_text(regular_scan.geometry),
        kept_labels=names if job.labels.keep_labels else {},
    )


def _existing(path: Path | None, kind: str) -> Path:
    if path is None:
        raise PancreasError(f"It has no {kind}. Give one, or remove the case.")
    if not path.exists():
        raise PancreasError(f"Its {kind} {path} does not exist. Correct the path; it may be relative to the table.")
    return path


def _choose_scan(image: Path, label: Path, series: str) -> "ScanSource":
    from nnunet_pancreas.imaging.scans import find_scans
    from nnunet_pancreas.pairing import scan_for_label

    return scan_for_label(find_scans(image), label, series)


def _read_label(job: Job, path: Path, scan: Scan) -> LabelMap:
    from nnunet_pancreas.imaging.grids import match_grid
    from nnunet_pancreas.imaging.labels import ChoiceNeededError, read_label

    try:
        label_map = read_labelled(job.labels, path, scan, job.case.read_label or read_label)
    except ChoiceNeededError as error:
        raise PancreasError(f"{error} The options are --structure, --keep-labels and --map.") from error
    # A converter's own reader may have broken either rule.
    if job.case.read_label and not job.labels.keep_labels and label_map.labels.max() >= len(job.labels.declared()):
        raise PancreasError(f"{path} was read as values up to {label_map.labels.max()}, which have no label's name.")
    if label_map.geometry is scan.geometry:
        return label_map
    labels = match_grid(label_map.labels, label_map.geometry, scan.geometry)
    return replace(label_map, labels=labels, geometry=scan.geometry)


def _label_names(label_map: LabelMap, labels: LabelScheme) -> dict[int, str]:
    """The labels that are learnt."""
    if labels.keep_labels:
        return {value: label_map.names.get(value, "") for value in values_of(label_map)}
    return {value: name for name, value in labels.declared().items() if name not in ("background", "ignore")}


def _describe(job: Job, scan: Scan, label_map: LabelMap, region: Region, is_pancreas: bool) -> CaseRecord:
    """What is measured on the scan's own grid."""
    measured = measure(scan, region)
    ignored = job.labels.declared().get("ignore")
    is_partial = ignored is not None and bool(label_map.labels.max() == ignored)
    notes = [*label_map.notes, *(["partly labelled"] if is_partial else [])]
    if not is_pancreas:
        notes.append("no label is named as the pancreas, so all are measured together and none is checked")
    findings = [*check_mask(measured, is_partial), *check_alignment(measured), *check_field_of_view(scan, region)]
    sample = scan.hu[len(scan.hu) // 2].tobytes() + scan.hu[::4, ::8, ::8].tobytes()
    dicom = scan.dicom or DicomDetails()
    return CaseRecord(
        signature=job.signature,
        scan_id=hashlib.sha256(sample).hexdigest()[:16],
        fingerprint=fingerprint(scan, region),
        clues=PatientClues("", dicom.patient_id, dicom.patient_name, dicom.birth_date),
        measured=measured,
        findings=findings if is_pancreas else [],
        notes=notes,
    )


def _grid_text(geometry: Geometry) -> str:
    sizes = " x ".join(map(str, geometry.shape[::-1]))
    return f"{sizes} at {' x '.join(f'{mm:.3g}' for mm in geometry.spacing_mm[::-1])} mm"
