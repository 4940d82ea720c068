"""The few DICOM tags that matter for CT, read from one file's header.

pydicom parses the file, but the values stay bytes until asked for: its own conversion of them would take
several times as long as the parsing.
"""

import math
import struct
import threading
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from pydicom import Dataset, uid
from pydicom.charset import decode_bytes
from pydicom.datadict import DicomDictionary, keyword_dict
from pydicom.filereader import read_partial
from pydicom.valuerep import PN_DELIMS

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.limits import check_expansion

_VALUES = """
    ImageType SOPClassUID SOPInstanceUID StudyDate AcquisitionTime Modality SeriesDescription PatientName PatientID
    PatientBirthDate SliceThickness ConvolutionKernel StudyInstanceUID SeriesInstanceUID SeriesNumber
    AcquisitionNumber InstanceNumber ImagePositionPatient ImageOrientationPatient FrameOfReferenceUID
    TemporalPositionIdentifier SamplesPerPixel PhotometricInterpretation NumberOfFrames Rows Columns PixelSpacing
    BitsAllocated BitsStored PixelRepresentation PixelPaddingValue PixelPaddingRangeLimit RescaleIntercept
    RescaleSlope RescaleType ModalityLUTSequence FrameType FrameAcquisitionNumber StackID TemporalPositionIndex
"""
_FUNCTIONAL_GROUPS = """
    PixelMeasuresSequence PlanePositionSequence PlaneOrientationSequence PixelValueTransformationSequence
    FrameContentSequence CTImageFrameTypeSequence CTReconstructionSequence
"""
_KEYWORDS = {keyword_dict[keyword]: keyword for keyword in _VALUES.split()}
_SHARED, _PER_FRAME = "SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence"
_WANTED: list[Any] = [*_KEYWORDS, keyword_dict[_SHARED], keyword_dict[_PER_FRAME]]
_PIXEL_DATA = keyword_dict["PixelData"]
_MAX_TOP_LEVEL_TAGS = 20_000
_PREAMBLE_BYTES = 128
_WARNINGS_LOCK = threading.RLock()  # the warning filters belong to the whole process


@dataclass(frozen=True)
class Tags:
    """Values by keyword. Absent, empty and unreadable values all come back as nothing."""

    raw: dict[str, Any]
    encodings: list[str]
    byte_order: Any  # "little" or "big"

    def text(self, keyword: str) -> str:
        value = self.raw.get(keyword) or b""
        if value.isascii() and b"\x1b" not in value:
            return value.decode().strip(" \0")
        return decode_bytes(value, self.encodings, PN_DELIMS).strip(" \0")

    def numbers(self, keyword: str) -> tuple[float, ...]:
        try:  # some exporters write their locale's decimal comma
            numbers = tuple(map(float, self.text(keyword).replace(",", ".").split("\\")))
        except ValueError:
            return ()
        return numbers if all(map(math.isfinite, numbers)) else ()

    def number(self, keyword: str) -> float | None:
        return next(iter(self.numbers(keyword)), None) if self.raw.get(keyword) else None

    def integer(self, keyword: str, signed: bool = False) -> int | None:
        if not (value := self.raw.get(keyword)):
            return None
        if DicomDictionary[keyword_dict[keyword]][0] != "IS":
            return int.from_bytes(value, self.byte_order, signed=signed)
        return None if (number := self.number(keyword)) is None else int(number)


@dataclass(frozen=True)
class Header:
    tags: Tags
    frames: list[Tags]  # of an enhanced file; each also has the file's own tags
    transfer_syntax: str
    pixels_at: int | None  # where PixelData's value starts; None if there is none
    pixel_bytes: int


def is_dicom(start: bytes) -> bool:
    """Whether a file's first bytes look like DICOM; old files have no preamble and begin with a low tag."""
    if start[_PREAMBLE_BYTES:].startswith(b"DICM"):
        return True
    return len(start) > _PREAMBLE_BYTES and start[:2] in (b"\2\0", b"\x08\0") and start[3] == 0


@contextmanager
def pydicom_errors(fault: str) -> Iterator[None]:
    """Silence pydicom's warnings, which quote identifiers, and name the many errors that it has for bad files."""
    with _WARNINGS_LOCK, warnings.catch_warnings(action="ignore"):
        try:
            yield
        except (PancreasError, MemoryError):
            raise
        except Exception as error:
            raise PancreasError(f"{fault} ({' '.join(str(error).split())[:300]}). Export it again.") from error


def read_header(file: BinaryIO, size_bytes: int) -> Header:
    """Parse up to the pixels. Call it inside `pydicom_errors`."""
    _check_deflated(file, size_bytes)
    seen, pixel_bytes = 0, None

    def at_pixels(tag: int, _: str | None, length: int) -> bool:
        nonlocal seen, pixel_bytes
        seen += 1
        if int(tag) == _PIXEL_DATA:
            pixel_bytes = length
        return pixel_bytes is not None or seen > _MAX_TOP_LEVEL_TAGS

    dataset = read_partial(file, at_pixels, force=True, specific_tags=_WANTED)
    is_implicit, is_little_endian = dataset.original_encoding
    pixels_at = None
    if pixel_bytes is not None:  # the element's own head is longer with a VR, whatever the file claims to use
        pixels_at = file.tell()
        pixels_at += 12 if file.read(6)[4:] in (b"OW", b"OB", b"UN") else 8
    by_default = uid.ImplicitVRLittleEndian if is_implicit or is_little_endian else uid.ExplicitVRBigEndian
    encodings = dataset.original_character_set
    tags = Tags(
        _raw_values(dataset),
        [encodings] if isinstance(encodings, str) else list(encodings),
        "little" if is_little_endian else "big",
    )
    if pixels_at is None or not tags.raw.get("SOPClassUID"):  # a truncated file may hold half of it
        stated = str(dataset.file_meta.get("MediaStorageSOPClassUID") or "")
        tags.raw["SOPClassUID"] = stated.encode() or tags.raw.get("SOPClassUID")
    frames = _frames(dataset, tags) if tags.text("Modality").upper() in ("CT", "") else []
    return Header(
        tags, frames, str(dataset.file_meta.get("TransferSyntaxUID") or by_default), pixels_at, pixel_bytes or 0
    )


def _raw_values(dataset: Dataset) -> dict[str, Any]:
    return {_KEYWORDS[int(tag)]: element.value for tag, element in dataset.items() if int(tag) in _KEYWORDS}


def _frames(dataset: Dataset, tags: Tags) -> list[Tags]:
    def flatten(groups: Dataset) -> dict[str, Any]:
        items = [item for keyword in _FUNCTIONAL_GROUPS.split() for item in groups.get(keyword) or ()]
        return {keyword: value for item in items for keyword, value in _raw_values(item).items() if value}

    if _PER_FRAME not in dataset:
        return []
    shared = tags.raw | (flatten(dataset[_SHARED][0]) if dataset.get(_SHARED) else {})
    return [replace(tags, raw=shared | flatten(groups)) for groups in dataset.get(_PER_FRAME) or ()]


def _check_deflated(file: BinaryIO, size_bytes: int) -> None:
    """pydicom inflates a deflated file at once and without limit, so measure it first."""
    file.seek(0)
    start = file.read(1024)
    if uid.DeflatedExplicitVRLittleEndian.encode() in start:
        (meta_bytes,) = struct.unpack_from("<I", start, _PREAMBLE_BYTES + 12)
        file.seek(_PREAMBLE_BYTES + 16 + meta_bytes)
        inflater, inflated_bytes = zlib.decompressobj(-zlib.MAX_WBITS), 0
        while block := file.read(2**14):
            inflated_bytes += len(inflater.decompress(block))
            check_expansion(size_bytes, inflated_bytes)
    file.seek(0)
