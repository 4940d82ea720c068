"""The header of an NRRD file (.nrrd, .nhdr)."""

import math
import re
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry, Shape
from nnunet_pancreas.imaging.stored_voxels import StoredVoxels, volume_shape
from nnunet_pancreas.imaging.text_headers import check_placed, data_file, geometry_of, header_errors, header_lines

_TYPE_NAMES = {  # without their spaces
    "i1": "signedchar int8 int8_t",
    "u1": "uchar unsignedchar uint8 uint8_t",
    "i2": "short shortint signedshort signedshortint int16 int16_t",
    "u2": "ushort unsignedshort unsignedshortint uint16 uint16_t",
    "i4": "int signedint int32 int32_t",
    "u4": "uint unsignedint uint32 uint32_t",
    "i8": "longlong longlongint signedlonglong signedlonglongint int64 int64_t",
    "u8": "ulonglong unsignedlonglong unsignedlonglongint uint64 uint64_t",
    "f4": "float",
    "f8": "double",
}
_TYPES = {name: code for code, names in _TYPE_NAMES.items() for name in names.split()}
_TO_LPS = {
    **dict.fromkeys(["lps", "left-posterior-superior"], (1, 1, 1)),
    **dict.fromkeys(["ras", "right-anterior-superior"], (-1, -1, 1)),
    **dict.fromkeys(["las", "left-anterior-superior"], (1, -1, 1)),
}
_BYTE_ORDERS = {"little": "<", "big": ">"}
_IS_COMPRESSED = {"raw": False, "gz": True, "gzip": True}
_AT_THE_END = -1  # as a byte skip


class _Header(NamedTuple):
    fields: dict[str, str]  # by their names in lower case and without spaces
    annotations: dict[str, str]
    size_bytes: int


def read_geometry(path: Path) -> Geometry:
    with header_errors("NRRD"):
        fields = _parse(path).fields
        shape, _ = _sizes(fields)
        to_lps, directions = _TO_LPS.get(fields.get("space", "").lower(), ()), fields.get("spacedirections", "")
        check_placed(bool(directions) or "spacings" in fields, bool(directions and to_lps))
        vectors = re.findall(r"\((.*?)\)", directions + fields.get("spaceorigin", "(0,0,0)"))
        lps = np.array([vector.split(",") for vector in vectors], np.float64).reshape(4, 3) * to_lps
        return geometry_of(shape, lps[:3], lps[3], set(re.findall(r'"(.*?)"', fields.get("spaceunits", ""))) or {""})


def is_8_bit(path: Path) -> bool:
    with header_errors("NRRD"):
        return _dtype(_parse(path).fields).itemsize == 1


def read_annotations(path: Path) -> dict[str, str]:
    """The header's key:=value lines."""
    return _parse(path).annotations


def stored_voxels(path: Path) -> StoredVoxels:
    with header_errors("NRRD"):
        fields, _, start_bytes = _parse(path)
        (shape, layers), dtype = _sizes(fields), _dtype(fields)
        if (is_compressed := _IS_COMPRESSED.get(fields["encoding"].lower())) is None:
            raise PancreasError(f"its encoding, {fields['encoding'][:20]!r}, cannot be read. Save it as raw or gzip.")
        if "datafile" in fields:
            path, start_bytes = data_file(path, fields["datafile"]), 0
        with path.open("rb") as file:
            file.seek(start_bytes)
            list(islice(header_lines(file), int(fields.get("lineskip", 0))))
            start_bytes, skipped_bytes = file.tell(), int(fields.get("byteskip", 0))
    if skipped_bytes == _AT_THE_END and not is_compressed:
        skipped_bytes = max(0, path.stat().st_size - start_bytes - math.prod(shape) * layers * dtype.itemsize)
    return StoredVoxels(path, dtype, shape, is_compressed, start_bytes, skipped_bytes, layers)


def _parse(path: Path) -> _Header:
    fields, annotations = {}, {}
    with path.open("rb") as file:
        if file.read(7) != b"NRRD000":
            raise PancreasError("it does not start with an NRRD header. Check that its extension fits its content.")
        for line in takewhile(bool, header_lines(file)):
            if not line.startswith("#") and (parts := re.match(r"(.*?):([= ])(.*)", line)):
                if parts[2] == "=":
                    annotations[parts[1]] = parts[3]
                else:
                    fields[_plain(parts[1])] = parts[3].strip()
        return _Header(fields, annotations, file.tell())


def _plain(text: str) -> str:
    return text.lower().replace(" ", "")


def _sizes(fields: dict[str, str]) -> tuple[Shape, int]:
    """The shape, and the number of layers: the size of a first axis that does not lie in space."""
    sizes = [int(size) for size in fields["sizes"].split()]
    if len(sizes) != int(fields["dimension"]) or min(sizes) < 1:
        raise ValueError(f"its sizes are {sizes}, for {fields['dimension']} dimensions")
    layers = sizes.pop(0) if fields.get("spacedirections", "").startswith("none") else 1
    return volume_shape(sizes), layers


def _dtype(fields: dict[str, str]) -> np.dtype[Any]:
    code = _TYPES[_plain(fields["type"])]
    return np.dtype(code if code.endswith("1") else _BYTE_ORDERS[fields["endian"].lower()] + code)
