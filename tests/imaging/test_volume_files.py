"""NIfTI, NRRD and MetaImage files, against nibabel and SimpleITK."""

import gzip
import tracemalloc

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from scipy.spatial.transform import Rotation

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.scans import find_scans, read_scan
from nnunet_pancreas.imaging.volume_files import read_volume, volume_name, write_nifti
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import abdomen_phantom, write_dicom_series

HU = np.random.default_rng(0).integers(-1000, 600, (5, 6, 7)).astype(np.int16)
RAS = np.array([[-0.8, 0, 0, 10], [0, 0.6, 0, 20], [0, 0, 2.5, 30], [0, 0, 0, 1]])
LPS = [[0, 0, 0.8, -10], [0, -0.6, 0, -20], [2.5, 0, 0, 30], [0, 0, 0, 1]]  # the same, for [slice, row, column]
NRRD = "NRRD0004\ntype: short\nendian: little\nencoding: raw\n"
MHA = "ObjectType = Image\nNDims = 3\nDimSize = 7 6 5\nElementType = MET_SHORT\n"


def itk_image(hu=HU):
    image = sitk.GetImageFromArray(hu)
    image.SetSpacing((0.8, 0.6, 2.5))
    image.SetOrigin((-10, 20, 30))
    image.SetDirection((Rotation.from_rotvec([0.3, -1.1, 0.5]).as_matrix() * [1, -1, 1]).ravel())
    return image


def nifti(path, hu=HU, affine=RAS, kind=nibabel.Nifti1Image, **fields):
    """Saved by nibabel, then with these header fields set behind its back."""
    image = kind(hu.T, affine)
    image.set_qform(affine, 1)
    content = image.to_bytes()
    header = image.header_class(content[: image.header.sizeof_hdr])
    for name, value in fields.items():
        header[name] = value
    (path / "a.nii").write_bytes(header.binaryblock + content[header.sizeof_hdr :])
    return path / "a.nii"


def with_header(path, header):
    path.write_bytes(header.encode() + HU.tobytes())
    return path


@pytest.mark.parametrize("suffix", [".nii", ".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd"])
@pytest.mark.parametrize("dtype", [np.int16, np.float64])
def test_every_format_agrees_with_itk(tmp_path, suffix, dtype):
    image = itk_image(HU.astype(dtype))
    sitk.WriteImage(image, tmp_path / f"a{suffix}", useCompression=suffix != ".nii")
    (source,) = find_scans(tmp_path).scans
    scan = source.load()
    assert set(source.paths) == set(tmp_path.iterdir())
    np.testing.assert_array_equal(scan.hu, HU, strict=True)
    np.testing.assert_array_equal(read_volume(source.paths[0])[0], HU.astype(dtype), strict=True)
    assert scan.hu.flags.writeable
    for index in [(0, 0, 0), (4, 0, 0), (0, 5, 0), (0, 0, 6)]:
        expected = image.TransformIndexToPhysicalPoint(index[::-1])
        np.testing.assert_allclose(scan.geometry.affine[:3] @ [*index, 1], expected, atol=1e-4)


@pytest.mark.parametrize("suffix", [".nii", ".nii.gz", ".nrrd", ".mha"])
@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("kept", [0, 0.02, 0.7, 0.99])
def test_a_truncated_file_is_refused(tmp_path, suffix, compressed, kept):
    path = tmp_path / f"a{suffix}"
    sitk.WriteImage(itk_image(np.tile(HU, (2, 3, 3))), path, useCompression=compressed)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(PancreasError, match=path.name):
        read_scan(path)


def test_a_changed_bit_in_gzip_data_is_noticed(tmp_path):
    content = bytearray(gzip.compress(nifti(tmp_path).read_bytes(), compresslevel=0))
    content[-50] ^= 1
    (tmp_path / "a.nii.gz").write_bytes(content)
    with pytest.raises(PancreasError, match="damaged"):
        read_scan(tmp_path / "a.nii.gz")


@pytest.mark.parametrize(
    "options",
    [
        {"sform_code": 0},
        {"qform_code": 0},
        {"qform_code": 0, "pixdim": [1] * 8},
        {"qoffset_x": 99},
        {"quatern_b": 1, "quatern_c": 1},
        {"kind": nibabel.Nifti2Image},
        {"hu": HU[None]},
        {"hu": HU.astype(np.float32)},
        {"hu": (HU + 1024).astype(np.uint16), "scl_slope": 1, "scl_inter": -1024},
        {"hu": HU * 2, "scl_slope": 0.5, "scl_inter": 0},
        {"scl_slope": 0, "scl_inter": 0},
        {"affine": RAS * [[0.001], [0.001], [0.001], [1]], "xyzt_units": 1},
        {"affine": RAS * [[1000], [1000], [1000], [1]], "xyzt_units": 3 | 8},
    ],
    ids=lambda options: "+".join(options),
)
def test_nifti_variants_give_the_same_scan(tmp_path, options):
    scan = read_scan(nifti(tmp_path, **options))
    np.testing.assert_array_equal(scan.hu, HU, strict=True)
    np.testing.assert_allclose(scan.geometry.affine, LPS, atol=1e-5)


def test_big_endian_with_an_extension_and_a_misleading_name(tmp_path):
    image = nibabel.Nifti1Image(HU.T, RAS, nibabel.Nifti1Header(endianness=">"), dtype=">i2")
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"x" * 1000))
    (tmp_path / "한글.NII.GZ").write_bytes(image.to_bytes())
    np.testing.assert_array_equal(read_scan(tmp_path / "한글.NII.GZ").hu, HU, strict=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"qform_code": 0, "sform_code": 0}, "no orientation"),
        ({"srow_x": [0.8, 0, 0, 10]}, "two orientations"),
        ({"srow_z": [0, 0, 1, 30]}, "two voxel sizes"),
        ({"sform_code": 0, "pixdim": [1, 0.8, 0.6, 0, 1, 1, 1, 1]}, "coincide"),
        ({"srow_z": [0, 0, np.nan, 30]}, "finite"),
        ({"xyzt_units": 1}, "units"),
        ({"hu": np.stack([HU, HU])}, "several volumes"),
        ({"hu": HU[0]}, "2 dimensions"),
        ({"hu": HU[:1]}, "single slice"),
        ({"hu": HU.astype(np.complex64)}, "complex"),
        ({"hu": np.where(HU > 500, np.nan, HU)}, "NaN"),
        ({"dim": [3, 30000, 30000, 30000, 1, 1, 1, 1]}, "limits"),
        ({"dim": [3, 1000, 1000, 1000, 1, 1, 1, 1]}, "truncated"),
        ({"dim": [3, 7, -6, 5, 1, 1, 1, 1]}, "three axes"),
        ({"datatype": 77}, "damaged"),
        ({"hu": np.resize(HU, (3, 512, 512)), "affine": np.eye(4)}, "geometry was lost"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_nifti_traps_are_refused(tmp_path, options, cause):
    with pytest.raises(PancreasError, match=rf"a\.nii: .*{cause}"):
        read_scan(nifti(tmp_path, **options))


@pytest.mark.parametrize(
    "fields",
    [
        "dimension: 3\nsizes: 7 6 5\nspace: RAS\nspace directions: (-0.8,0,0) (0,0.6,0) (0,0,2.5)\n"
        "space origin: (10,20,30)",
        "dimension: 3\nsizes: 7 6 5\nspace: LAS\nspace directions: (0.08,0,0) (0,0.06,0) (0,0,0.25)\n"
        'space origin: (-1,2,3)\nspace units: "cm" "cm" "cm"',
        "dimension: 4\nsizes: 1 7 6 5\nspace: LPS\nspace directions: none (0.8,0,0) (0,-0.6,0) (0,0,2.5)\n"
        "space origin: (-10,-20,30)\nkinds: list domain domain domain",
    ],
)
def test_nrrd_spaces_and_units(tmp_path, fields):
    scan = read_scan(with_header(tmp_path / "a.nrrd", f"{NRRD}{fields}\n\n"))
    np.testing.assert_array_equal(scan.hu, HU, strict=True)
    np.testing.assert_allclose(scan.geometry.affine, LPS, atol=1e-9)


def test_a_tilted_nrrd_keeps_its_shear(tmp_path):
    fields = "dimension: 3\nsizes: 7 6 5\nspace: LPS\nspace directions: (1,0,0) (0,1,0) (0,0.7,2)\n\n"
    geometry = read_scan(with_header(tmp_path / "a.nrrd", NRRD + fields)).geometry
    np.testing.assert_allclose(geometry.voxel_volumes_ml, 0.002)
    np.testing.assert_allclose(geometry.slice_origins_mm[1], [0, 0.7, 2])


@pytest.mark.parametrize(
    ("name", "header", "cause"),
    [
        ("a.nrrd", f"{NRRD}dimension: 3\nsizes: 7 6 5\n\n", "no voxel size"),
        ("a.nrrd", f"{NRRD}dimension: 3\nsizes: 7 6 5\nspacings: 1 1 2\n\n", "no orientation"),
        ("a.nrrd", f"{NRRD}dimension: 4\nsizes: 7 3 5 2\n\n", "several volumes"),
        ("a.nrrd", f"{NRRD}dimension: 3\nsizes: 9000 9000 9000\n\n", "limits"),
        ("a.mha", f"{MHA}ElementDataFile = LOCAL\n", "no voxel size"),
        ("a.mha", f"{MHA}ElementSpacing = 1 1 2\nElementDataFile = LOCAL\n", "no orientation"),
    ],
)
def test_what_itk_would_assume_is_refused(tmp_path, name, header, cause):
    with pytest.raises(PancreasError, match=cause):
        read_scan(with_header(tmp_path / name, header))


CHANGES = {
    "normalised": lambda hu: (hu.clip(-100, 240) + 100) / 340,
    "narrow": lambda hu: (hu - hu.mean()) / hu.std(),
    "8-bit": lambda hu: (hu.clip(-100, 240) + 100) * 0.75,
    "MRI": lambda hu: np.where(hu < -1020, -3, np.abs(hu + 1000)),
    "missing": lambda hu: np.where(np.arange(96) < 10, -2000, hu + 1024),
    "twice": lambda hu: hu - 1024,
    "scaled": lambda hu: hu * 10,
    "blank": lambda hu: hu * 0 - 1000,
}


@pytest.mark.parametrize("cause", CHANGES)
def test_values_that_cannot_be_hu_are_refused(tmp_path, cause):
    with pytest.raises(PancreasError, match=f"cannot be Hounsfield units: .*{cause}"):
        read_scan(nifti(tmp_path, CHANGES[cause](abdomen_phantom()[0].hu).astype(np.float32)))


@pytest.mark.parametrize("window", [(-56, 180), (-100, 240), (-15, 135), (-1000, 400)])
def test_clipped_ct_is_accepted(tmp_path, window):
    hu = abdomen_phantom()[0].hu.clip(*window)
    np.testing.assert_array_equal(read_scan(nifti(tmp_path, hu)).hu, hu)


@pytest.mark.parametrize("name", ["out.nii.gz", "out.nii"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32])
def test_written_files_are_read_alike_by_itk_and_nibabel(tmp_path, name, dtype):
    image = itk_image(HU.astype(dtype))
    sitk.WriteImage(image, tmp_path / "in.nii")
    array, geometry = read_volume(tmp_path / "in.nii")
    write_nifti(tmp_path / name, np.asfortranarray(array), geometry)
    by_itk, by_nibabel = sitk.ReadImage(tmp_path / name), nibabel.load(tmp_path / name)
    assert by_itk.IsSameImageGeometryAs(image, 1e-4, 1e-5)
    np.testing.assert_array_equal(sitk.GetArrayFromImage(by_itk), array, strict=True)
    np.testing.assert_array_equal(np.asarray(by_nibabel.dataobj).T, array, strict=True)
    np.testing.assert_allclose(by_nibabel.get_qform(), nibabel.load(tmp_path / "in.nii").affine, atol=1e-4)


def test_the_same_voxels_give_the_same_bytes_under_any_name(tmp_path, make_scan):
    scan = make_scan()
    for name in ("a.nii.gz", "b.nii.gz"):
        write_nifti(tmp_path / name, scan.hu, scan.geometry)
    assert (tmp_path / "a.nii.gz").read_bytes() == (tmp_path / "b.nii.gz").read_bytes()
    assert (tmp_path / "a.nii.gz").read_bytes()[3:8] == bytes(5)  # gzip's flags and time


@pytest.mark.parametrize("tilt_degrees", [0.06, 20])
def test_shear_survives_writing(tmp_path, make_scan, assert_same, tilt_degrees):
    scan = make_scan(tilt_degrees=tilt_degrees)
    write_nifti(tmp_path / "a.nii.gz", scan.hu, scan.geometry)
    assert_same(read_scan(tmp_path / "a.nii.gz"), scan)
    assert (nibabel.load(tmp_path / "a.nii.gz").header["qform_code"] > 0) == (tilt_degrees < 1)


def test_a_full_disk_raises_and_leaves_the_old_file(tmp_path, files_limited_to):
    hu = np.random.default_rng(0).integers(-1000, 600, (40, 256, 256), np.int16)
    (tmp_path / "a.nii.gz").write_bytes(b"old")
    with files_limited_to(100_000), pytest.raises(OSError, match="too large"):
        write_nifti(tmp_path / "a.nii.gz", hu, Geometry.from_affine(hu.shape, np.array(LPS)))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_uneven_slices_are_not_written_as_even_ones(tmp_path, make_scan):
    scan = make_scan([0, 1, 2, 4, 6])
    with pytest.raises(PancreasError, match="unevenly"):
        write_nifti(tmp_path / "a.nii.gz", scan.hu, scan.geometry)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "name"),
    [("a_0000.nii.gz", "a"), ("d/1.2.NII", "1.2"), ("a.seg.nrrd", "a"), ("a_0001.mha", "a_0001"), ("a.b", "a.b")],
)
def test_volume_name(file, name):
    assert volume_name(file) == name


@pytest.mark.parametrize("form", ["float nifti", "dicom"])
def test_reading_and_writing_hold_one_copy_of_the_voxels(tmp_path, form):
    hu = np.resize(HU, (100, 400, 400))
    geometry = Geometry.from_affine(hu.shape, np.array(LPS))
    if form == "dicom":
        write_dicom_series(Scan(hu, geometry), tmp_path)
    else:
        write_nifti(tmp_path / "a.nii.gz", hu.astype(np.float32), geometry)
    read_scan(tmp_path)  # imports are not counted
    tracemalloc.start()
    write_nifti(tmp_path / "out.nii.gz", read_scan(tmp_path).hu, geometry)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 1.4 * hu.nbytes
