"""NIfTI files, read and written slice by slice. nibabel handles the header, ISA-L the compression."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

import nibabel
import numpy as np
from isal import igzip_threaded
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import atomic_path
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.orientations import orientation
from nnunet_pancreas.imaging.stored_voxels import GZIP_MAGIC, StoredVoxels, unpacked, volume_shape
from nnunet_pancreas.machine import usable_cores

_RAS_TO_LPS = np.diag([-1.0, -1.0, 1.0, 1.0])  # and back
_REVERSED_AXES = [2, 1, 0, 3]
_MM_PER_UNIT = {1: 1000.0, 3: 0.001}  # metres, micrometres; files that name no unit mean mm
_MAX_THREADS = 4
_SIZE_TOLERANCE = 0.01
_NEGLIGIBLE_SHEAR = 0.005


def read_geometry(path: Path) -> Geometry:
    with _header(path) as header:
        return header_geometry(header)


def is_8_bit(path: Path) -> bool:
    with _header(path) as header:
        return header.get_data_dtype().itemsize == 1 and header.get_slope_inter() in ((None, None), (1, 0))


def stored_voxels(path: Path) -> StoredVoxels:
    with _header(path) as header:
        shape, dtype = volume_shape(header.get_data_shape()), header.get_data_dtype()
        if dtype.kind not in "iuf":
            raise PancreasError("it holds colour or complex values, not one number for each voxel.")
        slope, intercept = header.get_slope_inter()
        skipped_bytes = max(header.get_data_offset(), header.single_vox_offset)
    return StoredVoxels(path, dtype, shape, _is_gzip(path), 0, skipped_bytes, scaling=(slope or 1, intercept or 0))


def _is_gzip(path: Path) -> bool:
    """By its content, since browsers unpack .gz unasked."""
    with path.open("rb") as file:
        return file.read(len(GZIP_MAGIC)) == GZIP_MAGIC


@contextmanager
def _header(path: Path) -> Iterator[nibabel.Nifti1Header]:
    with unpacked(path, _is_gzip(path)) as file:
        block = file.read(nibabel.Nifti2Header.sizeof_hdr)
    try:
        for kind in (nibabel.Nifti2Header, nibabel.Nifti1Header):
            if kind.may_contain_header(block):
                # nibabel's own check would quietly turn a voxel size of 0 into 1.
                yield kind(block[: kind.sizeof_hdr], check=False)
                return
    except (KeyError, ValueError, OverflowError, nibabel.spatialimages.HeaderDataError) as error:
        raise PancreasError(f"its NIfTI header is damaged ({error}). Export it again.") from error
    raise PancreasError("it does not start with a NIfTI header. Check that its extension fits its content.")


def header_geometry(header: nibabel.Nifti1Header) -> Geometry:
    """The sform where there is one, as nibabel and nnU-Net choose, unless the rest of the header contradicts it."""
    shape = volume_shape(header.get_data_shape())
    mm_per_unit = _MM_PER_UNIT.get(int(header["xyzt_units"]) & 7, 1.0)

    def to_geometry(affine: NDArray[np.float64]) -> Geometry:
        return Geometry.from_affine(shape, (_RAS_TO_LPS @ affine)[:, _REVERSED_AXES] * mm_per_unit)

    header["pixdim"][0] = -1 if header["pixdim"][0] < 0 else 1  # the standard reads 0 as 1
    header["pixdim"] = np.r_[header["pixdim"][0], np.abs(header["pixdim"][1:])]
    has_qform = header["qform_code"] > 0
    if header["sform_code"] <= 0:
        if not has_qform:
            raise PancreasError(
                "its header gives no orientation (qform_code and sform_code are 0), so left cannot be told from "
                "right. Convert it again from the DICOM files, or copy the header of the scan that it belongs to."
            )
        return to_geometry(header.get_qform())
    geometry = to_geometry(header.get_sform())
    by_qform = orientation(geometry)
    with suppress(ValueError, PancreasError):  # a qform that cannot be computed contradicts nothing
        by_qform = orientation(to_geometry(header.get_qform())) if has_qform else by_qform
    if by_qform != orientation(geometry):
        raise PancreasError(
            f"its header gives two orientations, {orientation(geometry)} in the sform and {by_qform} in the qform, "
            "and programs differ in which they use. Set both to the right one."
        )
    _check_voxel_size(header.get_sform()[:3, :3], header["pixdim"][1:4], has_qform)
    return geometry


def _check_voxel_size(sform: NDArray[np.float64], pixdim: NDArray[Any], has_qform: bool) -> None:
    sizes = np.linalg.norm(sform, axis=0)
    unset = not has_qform and np.isin(pixdim, (0, 1)).all()
    # Under a gantry tilt, some writers give the distance along the table and others that across the slices.
    same_volume = np.isclose(abs(np.linalg.det(sform)), np.prod(pixdim), rtol=_SIZE_TOLERANCE, atol=0)
    if not (unset or same_volume or np.allclose(sizes, pixdim, rtol=_SIZE_TOLERANCE, atol=0)):
        raise PancreasError(
            f"its header gives two voxel sizes, {np.round(sizes, 4)} in the sform and {np.round(pixdim, 4)} in "
            "pixdim, and programs differ in which they use. Set both to the right one."
        )


def write(path: Path, array: NDArray[Any], geometry: Geometry) -> None:
    header = nibabel.Nifti1Header()
    header.set_data_dtype(array.dtype)
    header.set_data_shape(array.shape[::-1])
    header.set_data_offset(header.single_vox_offset)
    header.set_slope_inter(1, 0)
    header.set_xyzt_units("mm")
    affine = _RAS_TO_LPS @ geometry.affine[:, _REVERSED_AXES]
    header.set_sform(affine, code="scanner")
    # A qform cannot hold shear. Without one, ITK refuses a tilted file; with one, it would silently misplace it.
    header.set_qform(affine, code="scanner" if geometry.shear <= _NEGLIGIBLE_SHEAR else "unknown")
    with atomic_path(path) as partial, partial.open("wb") as raw, _compressing(raw, path) as file:
        file.write(header.binaryblock + bytes(4))
        for values in array:
            file.write(values.astype(header.get_data_dtype(), copy=False).tobytes())


def _compressing(raw: IO[bytes], path: Path) -> AbstractContextManager[IO[bytes]]:
    """One gzip stream, the same on any number of threads, with no name or time in its header."""
    if path.suffix.lower() != ".gz":
        return nullcontext(raw)
    return igzip_threaded.open(raw, "wb", compresslevel=1, threads=min(usable_cores(), _MAX_THREADS))
