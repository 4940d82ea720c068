"""Recognising and reading the DICOM files that are labels."""

from pydicom import Dataset, dcmread, uid
from pydicom.dataelem import RawDataElement

from nnunet_pancreas.imaging.dicom.tags import is_dicom, pydicom_errors, read_header
from nnunet_pancreas.imaging.labels.dicom_seg import DicomSeg
from nnunet_pancreas.imaging.labels.errors import LabelError
from nnunet_pancreas.imaging.labels.parts import Part
from nnunet_pancreas.imaging.labels.rtstruct import StructureSet
from nnunet_pancreas.imaging.labels.structures import LabelFile

_LABEL_MAP_SEGMENTATION = "1.2.840.10008.5.1.4.1.1.66.7"
_LABEL_CLASSES = (uid.SegmentationStorage, _LABEL_MAP_SEGMENTATION, uid.RTStructureSetStorage)
_UNDEFINED_LENGTH = 0xFFFFFFFF


def is_dicom_label(part: Part) -> bool:
    """Reads only the header, since a zip may hold the scan as well."""
    with part.opener.open(part.member) as file, pydicom_errors(f"{part.name} is truncated or damaged"):
        if not is_dicom(file.read(256)):
            return False
        return read_header(file, part.member.size_bytes).tags.text("SOPClassUID") in _LABEL_CLASSES


def open_dicom(part: Part) -> LabelFile:
    with part.open() as file, pydicom_errors(f"{part.name} is truncated or damaged"):
        dataset = dcmread(file, force=True)
        _check_complete(dataset)
        return StructureSet(dataset) if dataset.SOPClassUID == uid.RTStructureSetStorage else DicomSeg(dataset)


def _check_complete(dataset: Dataset) -> None:
    """pydicom reads a sequence that was cut short as a shorter one, which would lose contours unnoticed."""
    for element in dataset.values():
        if isinstance(element, RawDataElement) and element.length not in (len(element.value or b""), _UNDEFINED_LENGTH):
            raise LabelError("it is truncated. Copy it again.")
