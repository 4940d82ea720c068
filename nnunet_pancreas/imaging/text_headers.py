"""What NRRD and MetaImage share: a header of text, with the voxels after it or in a file of their own.

They are not left to SimpleITK, which returns wrong voxels for a damaged compressed file, reads any file that a
header names, and cannot open a Korean path on Windows.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry, Shape

MAX_HEADER_BYTES = 2**22
_MM_PER_UNIT = {"": 1.0, "?": 1.0, "mm": 1.0, "cm": 10.0, "m": 1000.0, "um": 0.001, "microns": 0.001}


def header_lines(file: BinaryIO) -> Iterator[str]:
    """Leaves `file` just after the last line taken."""
    while line := file.readline(MAX_HEADER_BYTES + 1):
        if file.tell() > MAX_HEADER_BYTES:
            raise PancreasError(f"its header does not end within {MAX_HEADER_BYTES:,} bytes. Export it again.")
        yield line.decode(errors="replace").rstrip("\r\n")


@contextmanager
def header_errors(format_name: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, ValueError, OverflowError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise PancreasError(
            f"its {format_name} header is truncated or damaged ({cause[:100]}). Copy or export it again."
        ) from error


def check_placed(has_voxel_size: bool, has_orientation: bool) -> None:
    if not has_voxel_size:
        raise PancreasError("its header gives no voxel size. Convert it again from the DICOM files.")
    if not has_orientation:
        raise PancreasError(
            "its header gives no orientation in the patient, so left cannot be told from right. "
            "Convert it again from the DICOM files, or copy the header of the scan that it belongs to."
        )


def geometry_of(shape: Shape, steps: NDArray[np.float64], origin: NDArray[np.float64], units: set[str]) -> Geometry:
    """`steps` has a row for each axis, the fastest first. Like `origin`, it is in LPS and in `units`."""
    if len(units) > 1 or not units <= _MM_PER_UNIT.keys():
        raise PancreasError(f"its header gives distances in {' and '.join(sorted(units))}. Save it in mm.")
    return Geometry.from_affine(shape, np.column_stack([*steps[::-1], origin]) * _MM_PER_UNIT[units.pop()])


def data_file(header: Path, name: str) -> Path:
    """The file that a detached header names. One from elsewhere could pass any file of this machine on as a scan."""
    path = header.parent / name.replace("\\", "/")
    if not Path(os.path.normpath(path.absolute())).is_relative_to(os.path.normpath(header.parent.absolute())):
        raise PancreasError(
            f"its voxels are to be read from {name!r}, outside its folder. "
            "Put that file beside the header and correct its name there, or save both as one file."
        )
    if path.is_file():
        return path
    if name.upper().startswith("LIST") or "%" in name:
        raise PancreasError("its voxels are spread over several files. Save it as one file.")
    raise PancreasError(f"its voxels are to be read from {name!r}, which is not there. Copy that file too.")
