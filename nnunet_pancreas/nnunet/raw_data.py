"""Reading an nnU-Net raw data set quickly, with the same result as nnU-Net's own readers."""

import copy
import filecmp
import hashlib
import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import nibabel
import numpy as np
from nibabel.orientations import apply_orientation, inv_ornt_aff, io_orientation
from nnunetv2.imageio.nibabel_reader_writer import NibabelIOWithReorient
from nnunetv2.imageio.simpleitk_reader_writer import SimpleITKIO, SimpleITKIOWithReorient
from nnunetv2.utilities.utils import get_filenames_of_train_images_and_targets
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import atomic_path
from nnunet_pancreas.imaging.geometry import POSITION_TOLERANCE_MM
from nnunet_pancreas.imaging.volume_files import read_volume
from nnunet_pancreas.machine import usable_cores

T = TypeVar("T")
Cases = dict[str, dict[str, Any]]  # name -> {"images": [...], "label": ...}, as nnU-Net lists them
Properties = dict[str, Any]


def list_cases(folder: Path, dataset_json: dict[str, Any]) -> Cases:
    """nnU-Net's own listing of a folder starts 12 processes."""
    if "dataset" in dataset_json:
        return get_filenames_of_train_images_and_targets(str(folder), copy.deepcopy(dataset_json))
    ending = dataset_json["file_ending"]
    cases: Cases = {}
    for image in sorted((folder / "imagesTr").glob(f"*{ending}")):
        name = image.name.removesuffix(ending)[: -len("_0000")]
        case = cases.setdefault(name, {"images": [], "label": str(folder / "labelsTr" / f"{name}{ending}")})
        case["images"].append(str(image))
    return cases


def reorienting_reader(file_ending: str) -> type:
    """nnU-Net's default readers ignore orientation; these two do not."""
    if file_ending in NibabelIOWithReorient.supported_file_endings:
        return NibabelIOWithReorient
    if file_ending in SimpleITKIO.supported_file_endings:
        return SimpleITKIOWithReorient
    raise PancreasError(f"The data set has {file_ending} files. PancreasPlanner needs NIfTI, NRRD or MHA volumes.")


def read_case(
    reader: type, image_files: Sequence[str], label_file: str | None
) -> tuple[list[NDArray], NDArray | None, Properties]:
    """The channels and the labels, each in the number type of its file, and nnU-Net's properties of the scan."""
    files = [*image_files, *filter(None, [label_file])]
    arrays, properties = zip(*(_read(reader, file) for file in files), strict=True)
    for file, array, own in zip(files[1:], arrays[1:], properties[1:], strict=True):
        distance_mm = np.abs(_placement(own) - _placement(properties[0])).max()
        if array.shape != arrays[0].shape or distance_mm > POSITION_TOLERANCE_MM:
            raise PancreasError(f"{file} is not on the grid of {files[0]}. Give a mask that was made for this scan.")
    if not all(array.dtype.kind != "f" or np.isfinite(array).all() for array in arrays):
        raise PancreasError(f"{files[0]} or its label holds values that are not finite. Repair or remove this case.")
    return list(arrays[: len(image_files)]), arrays[-1] if label_file else None, properties[0]


def check_labels(source: str, labels: NDArray, highest: int) -> None:
    """Our loss would take a label that it does not know for background, without a word."""
    if (found := labels.max()) > highest:
        raise PancreasError(
            f"{source} holds the label {found}, but those in dataset.json end at {highest}. Name it there, or merge or "
            "drop it with `nnunet-pancreas convert`; then plan again."
        )


def copy_labels(cases: Cases, folder: Path, file_ending: str) -> None:
    """The references for validation. nnU-Net goes by dates, so it keeps half a copy, or a label that was replaced."""
    for name, case in cases.items():
        target = folder / f"{name}{file_ending}"
        if not (target.exists() and filecmp.cmp(case["label"], target, shallow=False)):
            with atomic_path(target) as partial:
                shutil.copyfile(case["label"], partial)


def digest(cases: Cases) -> str:
    """Changes when a case is added, removed or written again."""
    files = sorted(Path(file) for case in cases.values() for file in [*case["images"], case["label"]])
    listing = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:16]


def map_cases(work: Callable[[str], T], names: Iterable[str], workers: int, title: str, progress: bool) -> list[T]:
    """Threads, because the work is in NumPy and zlib, and a new process would spend seconds importing torch."""
    names = list(names)
    with threadpool_limits(1), ThreadPoolExecutor(min(workers, usable_cores())) as pool:
        return list(tqdm(pool.map(work, names), title, len(names), disable=not progress))


def _read(reader: type, file: str) -> tuple[NDArray, Properties]:
    if reader is not NibabelIOWithReorient:
        try:
            array, properties = reader().read_images([file])
        except RuntimeError as error:
            raise PancreasError(f"{file} cannot be read ({str(error).splitlines()[-1]}). Copy it again.") from error
        return array[0], properties
    array, geometry = read_volume(file)  # first, since it names what is wrong with a damaged file
    image: Any = nibabel.load(file)
    orientation = io_orientation(image.affine)
    spacing_mm = geometry.spacing_mm[::-1][orientation[:, 0].argsort()][::-1]
    affines = {
        "original_affine": image.affine,
        "reoriented_affine": image.affine @ inv_ornt_aff(orientation, image.shape),
    }
    return apply_orientation(array.T, orientation).T, {"nibabel_stuff": affines, "spacing": spacing_mm.tolist()}


def _placement(properties: Properties) -> NDArray[np.float64]:
    """The first voxel's position and the sides of a block of 100 voxels, in mm."""
    if "nibabel_stuff" in properties:
        return properties["nibabel_stuff"]["reoriented_affine"][:3] * (100, 100, 100, 1)
    itk = properties["sitk_stuff"]
    return np.column_stack([100 * np.reshape(itk["direction"], (3, 3)) * itk["spacing"], itk["origin"]])
