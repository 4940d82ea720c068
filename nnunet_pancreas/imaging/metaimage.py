"""The header of a MetaImage file (.mha, .mhd), read as ITK reads it."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry, Shape
from nnunet_pancreas.imaging.stored_voxels import StoredVoxels, volume_shape
from nnunet_pancreas.imaging.text_headers import check_placed, data_file, geometry_of, header_errors, header_lines

_TYPES = {
    "MET_CHAR": "i1",
    "MET_UCHAR": "u1",
    "MET_SHORT": "i2",
    "MET_USHORT": "u2",
    "MET_INT": "i4",
    "MET_UINT": "u4",
    "MET_LONG": "i4",
    "MET_ULONG": "u4",
    "MET_LONG_LONG": "i8",
    "MET_ULONG_LONG": "u8",
    "MET_FLOAT": "f4",
    "MET_DOUBLE": "f8",
}
_LAST_FIELD = "ElementDataFile"
_AT_THE_END = -1  # as a HeaderSize


def read_geometry(path: Path) -> Geometry:
    with header_errors("MetaImage"):
        fields, _ = _parse(path)
        shape, axes = _shape(fields), int(fields["NDims"])
        spacing = _numbers(fields, "ElementSpacing", "ElementSize")
        directions = _numbers(fields, "TransformMatrix", "Rotation", "Orientation")
        origin = _numbers(fields, "Origin", "Offset", "Position")
        check_placed(spacing.size > 0, directions.size > 0)
        steps = directions.reshape(axes, axes) * spacing.reshape(axes, 1)
        units = {fields.get("DistanceUnits", "")}
        return geometry_of(shape, steps[:3, :3], origin[:3] if origin.size else np.zeros(3), units)


def is_8_bit(path: Path) -> bool:
    with header_errors("MetaImage"):
        return _dtype(_parse(path)[0]).itemsize == 1


def stored_voxels(path: Path) -> StoredVoxels:
    with header_errors("MetaImage"):
        fields, header_bytes = _parse(path)
        shape, dtype, layers = _shape(fields), _dtype(fields), int(fields.get("ElementNumberOfChannels", 1))
        if not _is_true(fields.get("BinaryData", "True")):
            raise PancreasError("its voxels are written as text, which cannot be read. Save it as binary.")
        if fields[_LAST_FIELD].upper() != "LOCAL":
            path, header_bytes = data_file(path, fields[_LAST_FIELD]), 0
        start_bytes = int(fields.get("HeaderSize", 0)) or header_bytes
    is_compressed = _is_true(fields.get("CompressedData", ""))
    if start_bytes == _AT_THE_END and not is_compressed:
        start_bytes = max(header_bytes, path.stat().st_size - math.prod(shape) * layers * dtype.itemsize)
    return StoredVoxels(path, dtype, shape, is_compressed, start_bytes, layers=layers)


def _parse(path: Path) -> tuple[dict[str, str], int]:
    """The fields, and the header's length. Letter case counts: a user's own "origin" may stand beside Offset."""
    fields = {}
    with path.open("rb") as file:
        for line in header_lines(file):
            name, _, value = line.partition("=")
            fields[name.strip()] = value.strip()
            if _LAST_FIELD in fields:
                return fields, file.tell()
    raise ValueError("it lacks its last line, ElementDataFile")


def _shape(fields: dict[str, str]) -> Shape:
    return volume_shape([int(size) for size in fields["DimSize"].split()])


def _dtype(fields: dict[str, str]) -> np.dtype[Any]:
    is_big_endian = _is_true(fields.get("BinaryDataByteOrderMSB", fields.get("ElementByteOrderMSB", "")))
    return np.dtype((">" if is_big_endian else "<") + _TYPES[fields["ElementType"]])


def _numbers(fields: dict[str, str], *synonyms: str) -> NDArray[np.float64]:
    return np.array(next((fields[name] for name in synonyms if name in fields), "").split(), np.float64)


def _is_true(text: str) -> bool:
    return text.startswith(("T", "t", "1"))
