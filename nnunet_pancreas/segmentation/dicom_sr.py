"""The DICOM Structured Report with the volume: template 1500, Measurement Report."""

from importlib.metadata import version
from typing import Any

import highdicom as hd
from pydicom import Dataset, uid
from pydicom.sr.coding import Code

from nnunet_pancreas.segmentation.assessment import Assessment
from nnunet_pancreas.segmentation.dicom_seg import ANATOMICAL_STRUCTURE, PANCREAS, PRODUCT, SERIES_NUMBER, new_instance

VOLUME = Code("118565006", "SCT", "Volume")
MILLILITRE = Code("ml", "UCUM", "milliliter")
VOXEL_SUM = Code("126030", "DCM", "Sum of segmented voxel method for volume")
ATTENUATION = Code("112031", "DCM", "Attenuation Coefficient")
HOUNSFIELD = Code("[hnsf'U]", "UCUM", "Hounsfield unit")
MEAN = Code("373098007", "SCT", "Mean")
STANDARD_DEVIATION = Code("386136009", "SCT", "Standard Deviation")
COMMENT = Code("121106", "DCM", "Comment")
DEVICE = hd.sr.CodedConcept("121007", "DCM", "Device")
CT = Code("25045-6", "LN", "CT unspecified body region")


def build_sr(seg: Dataset, scan_series_uid: str, assessment: Assessment, model_name: str) -> Any:
    """The measurements of the SEG's segment. Its status is in the series description, where a PACS shows it."""
    device = hd.sr.DeviceObserverIdentifyingAttributes(uid.generate_uid(entropy_srcs=[PRODUCT]), name=PRODUCT)
    report = hd.sr.MeasurementReport(
        hd.sr.ObservationContext(observer_device_context=hd.sr.ObserverContext(DEVICE, device)),
        procedure_reported=CT,
        imaging_measurements=[_measurement_group(seg, scan_series_uid, assessment, model_name)],
    )
    return hd.sr.ComprehensiveSR(
        evidence=[seg, *_scan_evidence(seg, scan_series_uid)],
        content=report,
        is_complete=True,
        **new_instance(SERIES_NUMBER + 1, f"Pancreas volume: {assessment.status} (research only)"),
    )


def _measurement_group(seg: Dataset, scan_series_uid: str, assessment: Assessment, model_name: str) -> Any:
    measured, segment = assessment.measured, seg.SegmentSequence[0]
    measurements = [hd.sr.Measurement(VOLUME, round(measured.volume_ml, 3), MILLILITRE, method=VOXEL_SUM)]
    for value, derivation in ((measured.mean_hu, MEAN), (measured.sd_hu, STANDARD_DEVIATION)):
        if value is not None:
            measurements.append(hd.sr.Measurement(ATTENUATION, round(value, 1), HOUNSFIELD, derivation=derivation))
    group = hd.sr.VolumetricROIMeasurementsAndQualitativeEvaluations(
        hd.sr.TrackingIdentifier(segment.TrackingUID, segment.TrackingID),
        referenced_segment=hd.sr.ReferencedSegment(
            seg.SOPClassUID, seg.SOPInstanceUID, 1, source_series=hd.sr.SourceSeriesForSegmentation(scan_series_uid)
        ),
        finding_category=ANATOMICAL_STRUCTURE,
        finding_type=PANCREAS,
        finding_sites=[hd.sr.FindingSite(PANCREAS)],
        algorithm_id=hd.sr.AlgorithmIdentification(PRODUCT, version(PRODUCT), parameters=[f"model: {model_name}"]),
        measurements=measurements,
    )
    for finding in assessment.findings:
        group[0].ContentSequence.append(hd.sr.TextContentItem(COMMENT, finding.message, "CONTAINS"))
    return group


def _scan_evidence(seg: Dataset, scan_series_uid: str) -> list[Dataset]:
    slices = []
    for reference in seg.SourceImageSequence:
        one = Dataset()
        one.StudyInstanceUID, one.SeriesInstanceUID = seg.StudyInstanceUID, scan_series_uid
        one.SOPClassUID, one.SOPInstanceUID = reference.ReferencedSOPClassUID, reference.ReferencedSOPInstanceUID
        slices.append(one)
    return slices
