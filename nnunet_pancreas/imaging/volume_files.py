"""Files that hold a whole volume: NIfTI, NRRD and MetaImage."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.hounsfield import stack_hu
from nnunet_pancreas.imaging.limits import check_scan_expansion, naming
from nnunet_pancreas.imaging.members import read_errors
from nnunet_pancreas.imaging.stored_voxels import StoredVoxels

NIFTI_SUFFIXES = (".nii.gz", ".nii")
_MODULES = {  # each has read_geometry, is_8_bit and stored_voxels
    **dict.fromkeys(NIFTI_SUFFIXES, "nifti"),
    **dict.fromkeys([".seg.nrrd", ".nrrd", ".nhdr"], "nrrd"),
    **dict.fromkeys([".mha", ".mhd"], "metaimage"),
}
VOLUME_SUFFIXES = tuple(_MODULES)
_SEARCHED_VOXELS = 2**26  # for a negative value, which CT has in every slice
_MAX_GZIP_RATIO = 1032


def is_volume_file(path: Path | str) -> bool:
    """Whether the name has the extension of one of these formats."""
    return Path(path).name.lower().endswith(VOLUME_SUFFIXES)


def volume_name(path: Path | str) -> str:
    """The file's name without its extension and without nnU-Net's channel suffix `_0000`."""
    name = Path(path).name
    suffix = next((suffix for suffix in VOLUME_SUFFIXES if name.lower().endswith(suffix)), "")
    return name[: len(name) - len(suffix)].removesuffix("_0000")


def volume_paths(path: Path) -> tuple[Path, ...]:
    """The file itself and, for a detached header that can be read, the file with its voxels."""
    if is_volume_file(path) and not path.name.lower().endswith(NIFTI_SUFFIXES):
        with suppress(PancreasError), _format(path) as reader:  # reading will report it
            return tuple(dict.fromkeys([path, reader.stored_voxels(path).path]))
    return (path,)


def is_label_map(path: Path) -> bool:
    """Whether it is quickly plain that the file is no CT: 8-bit, or compressed as CT never is and never negative."""
    with _format(path) as reader:
        if path.name.lower().endswith(".seg.nrrd") or reader.is_8_bit(path):
            return True
        voxels = _checked(reader, path)[1]
        count = math.prod(voxels.shape)
        if voxels.path.stat().st_size * 10 >= count:
            return False
        first_slices = islice(voxels.slices(), _SEARCHED_VOXELS // math.prod(voxels.shape[1:]))
        return all(values.min() >= 0 for values in first_slices)


def read_geometry(path: Path | str) -> Geometry:
    """Read only the header."""
    with _format(Path(path)) as reader:
        return _checked(reader, Path(path))[0]


def read_slices(path: Path | str) -> Iterator[NDArray[Any]]:
    """As `read_volume`, one slice at a time. Damage may show only after the last."""
    with _format(Path(path)) as reader:
        yield from _checked(reader, Path(path))[1].slices()


def read_volume(path: Path | str) -> tuple[NDArray[Any], Geometry]:
    """The voxels as [slice, row, column] in the file's own order, with its scaling applied, and their geometry."""
    with _format(Path(path)) as reader:
        geometry, voxels = _checked(reader, Path(path))
        for index, values in enumerate(voxels.slices()):
            if index == 0:
                array = np.empty(geometry.shape, values.dtype)
            array[index] = values
    return array, geometry


def read_hu(path: Path) -> tuple[NDArray[Any], Geometry]:
    """As `read_volume`, in the types of a `Scan`."""
    with _format(path) as reader:
        geometry, voxels = _checked(reader, path)
        check_scan_expansion(voxels.path.stat().st_size, geometry.shape)
        return stack_hu(enumerate(voxels.slices()), geometry.shape), geometry


def write_nifti(path: Path | str, array: NDArray[Any], geometry: Geometry) -> None:
    """Write a .nii.gz or .nii file atomically. It holds voxels and geometry only: no text, file name or time."""
    with naming(path):
        if not str(path).lower().endswith(NIFTI_SUFFIXES):
            raise PancreasError("the name of a NIfTI file must end in .nii.gz or .nii.")
        if array.shape != geometry.shape:
            raise PancreasError(f"the voxels have the shape {array.shape}, but their geometry has {geometry.shape}.")
        if not geometry.is_evenly_spaced:
            raise PancreasError("NIfTI cannot hold unevenly spaced slices. Put them on an even grid with `regularise`.")
    import_module(f"{__package__}.nifti").write(
        Path(path), array.view(np.uint8) if array.dtype == bool else array, geometry
    )


def _checked(reader: ModuleType, path: Path) -> tuple[Geometry, StoredVoxels]:
    geometry, voxels = reader.read_geometry(path), reader.stored_voxels(path)
    if voxels.layers != 1:
        raise PancreasError("it holds several volumes, layers or colours. Save the one you need on its own.")
    size_bytes = voxels.path.stat().st_size
    if math.prod(geometry.shape) * voxels.dtype.itemsize > size_bytes * (
        _MAX_GZIP_RATIO if voxels.is_compressed else 1
    ):
        raise PancreasError(f"it is truncated: {size_bytes:,} bytes cannot hold {geometry}. Copy it again.")
    return geometry, voxels


@contextmanager
def _format(path: Path) -> Iterator[ModuleType]:
    """The module that reads this file, imported only now, since nibabel is slow to start."""
    with naming(path), read_errors():
        if not is_volume_file(path):
            raise PancreasError(f"its name ends in none of {', '.join(VOLUME_SUFFIXES)}.")
        module = next(module for suffix, module in _MODULES.items() if path.name.lower().endswith(suffix))
        yield import_module(f"{__package__}.{module}")
