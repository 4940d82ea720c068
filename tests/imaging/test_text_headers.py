"""The rarer fields of NRRD and MetaImage headers, against SimpleITK."""

import gzip

import numpy as np
import pytest
import SimpleITK as sitk

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.scans import find_scans
from nnunet_pancreas.imaging.volume_files import read_volume

VOXELS = np.arange(-100, 110, dtype=np.int16).reshape(5, 6, 7)
LITTLE, BIG = VOXELS.astype("<i2").tobytes(), VOXELS.astype(">i2").tobytes()
NRRD = (
    "NRRD0005\n# a comment: with a colon\ntype: signed short int\ndimension: 3\nsizes: 7 6 5\nnote:=sizes: 1 1 1\n"
    "space: left-anterior-superior\nspace directions: (0, 0.8,0) (-0.6,0,0) (0,0,2.5e0)\nspace origin: (1,2,3)\n"
)
MHA = "ObjectType = Image\nNDims = 3\nDimSize = 7 6 5\nElementType = MET_SHORT\n"
PLACED = f"{MHA}TransformMatrix = 0 1 0 -1 0 0 0 0 1\nOffset = 1 2 3\nElementSpacing = 0.8 0.6 2.5\n"
SYNONYMS = f"{MHA}Orientation = 0 1 0 -1 0 0 0 0 1\nPosition = 1 2 3\nElementSize = 0.8 0.6 2.5\n"
CASES = {
    "big-endian.nrrd": (f"{NRRD}endian: big\nencoding: raw\n\n", BIG),
    "crlf.nrrd": (f"{NRRD}endian: little\nencoding: raw\n\n".replace("\n", "\r\n"), LITTLE),
    "skips.nhdr": (f"{NRRD}endian: little\nencoding: raw\nline skip: 2\nbyte skip: 3\n", b"a\nb\nxyz" + LITTLE),
    "skip in gzip.nhdr": (f"{NRRD}endian: big\nencoding: gz\nbyteskip: 3\n", gzip.compress(b"xyz" + BIG)),
    "at the end.nhdr": (f"{NRRD}endian: little\nencoding: raw\nbyte skip: -1\n", b"xyz" + LITTLE),
    "big-endian.mha": (f"{PLACED}BinaryDataByteOrderMSB = True\nElementDataFile = LOCAL\n", BIG),
    "synonyms.mha": (f"{SYNONYMS}ElementByteOrderMSB = true\nElementDataFile = Local\n".replace("\n", "\r\n"), BIG),
    "own fields.mha": (f"{PLACED}origin = 7 8 9\nndims = three\nElementDataFile = LOCAL\n", LITTLE),
    "skip.mhd": (f"{PLACED}HeaderSize = 3\n", b"xyz" + LITTLE),
    "at the end.mhd": (f"{PLACED}HeaderSize = -1\n", b"xyz" + LITTLE),
    "gzip.mhd": (f"{PLACED}CompressedData = True\n", gzip.compress(LITTLE)),
}
DETACHED = {".nhdr": b"data file: voxels\n", ".mhd": b"ElementDataFile = voxels\n"}


def assert_as_itk(path):
    (array, geometry), image = read_volume(path), sitk.ReadImage(path)
    np.testing.assert_array_equal(array, sitk.GetArrayFromImage(image), strict=True)
    for index in [(0, 0, 0), (4, 0, 0), (0, 5, 0), (0, 0, 6)]:
        np.testing.assert_allclose(geometry.affine[:3] @ [*index, 1], image.TransformIndexToPhysicalPoint(index[::-1]))
    return array


@pytest.mark.parametrize("name", CASES)
def test_rarer_fields(tmp_path, name):
    (header, data), path = CASES[name], tmp_path / name
    (tmp_path / "voxels").write_bytes(data)
    path.write_bytes(header.encode() + DETACHED.get(path.suffix, data))
    np.testing.assert_array_equal(assert_as_itk(path), VOXELS)


@pytest.mark.parametrize("name", ["a.nrrd", "a.mha"])
def test_every_type(tmp_path, name):
    for code in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]:
        sitk.WriteImage(sitk.GetImageFromArray(VOXELS.astype(code)), tmp_path / name, useCompression=True)
        assert_as_itk(tmp_path / name)


@pytest.mark.parametrize("name", ["a.nrrd", "a.mha"])
def test_colour_is_refused_and_an_8_bit_picture_set_aside(tmp_path, name):
    sitk.WriteImage(sitk.GetImageFromArray(np.stack([VOXELS] * 3, axis=-1), isVector=True), tmp_path / name)
    with pytest.raises(PancreasError, match="layers or colours"):
        read_volume(tmp_path / name)
    sitk.WriteImage(sitk.GetImageFromArray(VOXELS[0].astype(np.uint8)), tmp_path / name)
    assert [one.path.name for one in find_scans(tmp_path).set_aside] == [name]


@pytest.mark.parametrize(
    ("name", "header", "message"),
    [
        ("a.nrrd", f"{NRRD}endian: big\nencoding: ascii\n\n", "raw or gzip"),
        ("a.nrrd", f"{NRRD}encoding: raw\n\n", "'endian' is missing"),
        ("a.mha", f"{PLACED}BinaryData = False\nElementDataFile = LOCAL\n", "as text"),
        ("a.mha", f"{PLACED}DistanceUnits = inch\nElementDataFile = LOCAL\n", "in inch"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, header, message):
    (tmp_path / name).write_bytes(header.encode() + LITTLE)
    with pytest.raises(PancreasError, match=message):
        read_volume(tmp_path / name)
