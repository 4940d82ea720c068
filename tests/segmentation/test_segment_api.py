import subprocess
import sys

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from segmentation.kit import phantom, save, volume_ml

import nnunet_pancreas
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series


@pytest.fixture(scope="module")
def segmenter(band_model):
    return nnunet_pancreas.Segmenter(band_model, device="cpu")


@pytest.fixture
def path(tmp_path):
    scan, _ = phantom()
    return save(tmp_path / "ct.nii.gz", Scan(*reorient(scan.hu, scan.geometry, "SLA")))


def in_band(hu):
    return (hu > 85) & (hu < 150)


def test_a_path_gives_a_mask_that_can_be_saved(path, band_model, tmp_path):
    result = nnunet_pancreas.segment(str(path), band_model, exact=True, folds=[0], device="cpu")
    assert (result.status, result.doubts) == ("ok", [])
    assert result.volume_ml == pytest.approx(volume_ml(phantom()[1]))
    for name in ("mask.nii.gz", "mask.seg.nrrd"):
        result.save(tmp_path / name)
        saved = sitk.GetArrayFromImage(sitk.ReadImage(tmp_path / name))
        assert np.array_equal(saved, in_band(sitk.GetArrayFromImage(sitk.ReadImage(path))))


@pytest.mark.parametrize("pixels", [sitk.sitkInt16, sitk.sitkFloat64])
def test_a_simpleitk_image_gives_one(path, segmenter, pixels):
    image = sitk.ReadImage(path, pixels)
    result = segmenter(image)
    assert result.mask.IsSameImageGeometryAs(image)
    assert np.array_equal(sitk.GetArrayFromImage(result.mask), in_band(sitk.GetArrayFromImage(image)))
    assert result.assessment.gland.extent_lr_mm == pytest.approx(segmenter(path).assessment.gland.extent_lr_mm)


def test_a_nibabel_image_gives_one(path, segmenter):
    loaded = nibabel.load(path)
    for image in (loaded, nibabel.Nifti1Image(loaded.get_fdata()[..., None], loaded.affine)):
        result = segmenter(image)
        assert np.array_equal(result.mask.affine, image.affine)
        assert np.array_equal(result.mask.get_fdata(), in_band(image.get_fdata()))
        assert result.assessment == segmenter(path).assessment


def test_what_would_be_a_guess_is_refused(tmp_path, path, segmenter):
    image = sitk.ReadImage(path)
    for bad, message in [
        (sitk.GetArrayFromImage(image), "where its voxels lie"),
        (image + 1024, "Hounsfield"),
        (image[:, :, 3], "not one volume"),
        (sitk.Image(512, 512, 4, sitk.sitkInt16), "geometry was lost"),
        (nibabel.Nifti1Image(nibabel.load(path).get_fdata(), None), "no orientation"),
    ]:
        with pytest.raises(PancreasError, match=message):
            segmenter(bad)
    for number in (2, 3):
        write_dicom_series(phantom(number)[0], tmp_path / "study", SeriesNumber=number)
    with pytest.raises(PancreasError, match="2 scans fit"):
        segmenter(tmp_path / "study")
    assert segmenter(tmp_path / "study", series=3).volume_ml == pytest.approx(volume_ml(phantom(3)[1]))


def test_nothing_heavy_is_imported_before_it_is_needed(tmp_path, band_model):
    write_dicom_series(phantom()[0], tmp_path / "ct")
    script = """
import sys, nnunet_pancreas
assert "numpy" not in sys.modules
from nnunet_pancreas.cli import app
try:
    app(["segment", *sys.argv[1:], "--device", "cpu"])
finally:
    print(*{"torch", "SimpleITK", "highdicom", "submitit", "matplotlib", "pandas"} & set(sys.modules), end="!")
"""
    arguments = [tmp_path / "ct", "-o", tmp_path / "out", "--model", band_model]
    ran = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines()[-1] == "!"
