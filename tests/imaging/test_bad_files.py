"""Damaged, endless and misleading files, and awkward names."""

import gzip
import os
import struct
import sys
import tracemalloc
import zipfile
import zlib

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from pydicom import uid
from pydicom.encaps import encapsulate

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.scans import find_scans, read_scan
from nnunet_pancreas.imaging.volume_files import volume_paths, write_nifti
from nnunet_pancreas.phantoms import write_dicom_series

NRRD = (
    "NRRD0004\ntype: short\nendian: little\ndimension: 3\nsizes: {sizes}\nspace: LPS\n"
    "space directions: (1,0,0) (0,1,0) (0,0,2)\nencoding: {encoding}\ndata file: {data}\n"
)
MHD = (
    "NDims = 3\nDimSize = {sizes}\nElementType = MET_SHORT\nElementSpacing = 1 1 2\n"
    "TransformMatrix = 1 0 0 0 1 0 0 0 1\nCompressedData = {is_compressed}\nElementDataFile = {data}\n"
)
ZEROS = gzip.compress(bytes(2**24))  # repeated, this is a gzip stream of any length


def detached(path, data, sizes="18 14 10", is_compressed=False):
    path.parent.mkdir(exist_ok=True)
    fields = {"data": data, "sizes": sizes, "is_compressed": is_compressed}
    text = (NRRD if path.suffix == ".nhdr" else MHD).format(encoding="gzip" if is_compressed else "raw", **fields)
    path.write_text(text, encoding="utf-8")
    return path


def assert_refused_in_little_memory(path, message):
    find_scans(path)  # imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(PancreasError, match=message):
            read_scan(path)
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["a.nii.gz", "a.nrrd", "a.mha"])
def test_no_changed_bit_in_compressed_voxels_passes(tmp_path, make_scan, name):
    hu, random = make_scan().hu // 100 * 100, np.random.default_rng(0)
    sitk.WriteImage(sitk.GetImageFromArray(hu), tmp_path / name, useCompression=True)
    content = np.fromfile(tmp_path / name, np.uint8)
    for place in random.integers(len(content) // 2, len(content) - 10, 40):
        damaged = content.copy()
        damaged[place] ^= 1 << random.integers(8).item()
        damaged.tofile(tmp_path / name)
        with pytest.raises(PancreasError, match="again"):
            read_scan(tmp_path / name)


@pytest.mark.parametrize("name", ["a.nhdr", "a.mhd"])
@pytest.mark.parametrize(
    ("sizes", "message"),
    [("18 14 10", "more slices than"), ("1024 1024 2048", "expands to more"), ("9000 9000 9000", "limits")],
)
def test_a_gzip_of_4_gb_is_not_unpacked(tmp_path, name, sizes, message):
    (tmp_path / "data").write_bytes(ZEROS * 260)
    assert_refused_in_little_memory(detached(tmp_path / name, "data", sizes, is_compressed=True), message)


def test_an_endless_zlib_stream_is_not_unpacked(tmp_path):
    (tmp_path / "data").write_bytes(zlib.compress(bytes(2**25), 1))
    assert_refused_in_little_memory(detached(tmp_path / "a.mhd", "data", is_compressed=True), "more slices than")


@pytest.mark.parametrize(
    ("offset", "field", "message"),
    [
        (0, b"", "more slices than"),
        (42, struct.pack("<3h", 1024, 1024, 2048), "expands to more"),
        (108, struct.pack("<f", 1e12), "impossible place"),
    ],
    ids=["after the voxels", "as the voxels", "before the voxels"],
)
def test_a_nifti_that_unpacks_without_end(tmp_path, make_scan, offset, field, message):
    write_nifti(tmp_path / "a.nii", make_scan().hu, make_scan().geometry)
    content = bytearray((tmp_path / "a.nii").read_bytes())
    content[offset : offset + len(field)] = field
    (tmp_path / "a.nii.gz").write_bytes(gzip.compress(content) + ZEROS * 260)
    assert_refused_in_little_memory(tmp_path / "a.nii.gz", message)


def test_tiny_dicom_files_that_claim_gigabytes(tmp_path, make_scan):
    for path in write_dicom_series(make_scan(), tmp_path, Rows=8192, Columns=8192):
        dataset = pydicom.dcmread(path)
        dataset.file_meta.TransferSyntaxUID, dataset.PixelData = uid.JPEGLSLossless, encapsulate([b"\xff\xd9"])
        dataset.save_as(path)
    assert_refused_in_little_memory(tmp_path, "expands to more")


@pytest.mark.parametrize("name", ["a.nrrd", "a.mha"])
def test_a_header_without_an_end(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.write(b"NRRD0004")
        file.truncate(2**26)
    assert_refused_in_little_memory(tmp_path / name, "does not end")


@pytest.mark.parametrize("name", ["a.nhdr", "a.mhd"])
def test_detached_voxels_must_lie_in_the_headers_folder(tmp_path, make_scan, name):
    hu, header = make_scan().hu, tmp_path / "환자 1" / name
    inside = tmp_path / "환자 1" / "자료" / "영상 1.raw"
    inside.parent.mkdir(parents=True)
    for path in (inside, tmp_path / "other.raw"):
        hu.tofile(path)
    for data in ("자료/영상 1.raw", "자료\\영상 1.raw", inside):
        assert np.array_equal(read_scan(detached(header, data)).hu, hu)
        assert volume_paths(header) == (header, inside)
    refused = {
        "../other.raw": "outside its folder",
        "자료\\..\\..\\other.raw": "outside its folder",
        tmp_path / "other.raw": "outside its folder",
        "absent.raw": "not there",
        "LIST": "several files",
        "%d.raw 1 10 1": "several files",
    }
    for data, message in refused.items():
        with pytest.raises(PancreasError, match=f"{name}: .*{message}"):
            read_scan(detached(header, data))
        assert volume_paths(header) == (header,)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are no text")
@pytest.mark.parametrize("name", ["a.nii.gz", "a.nrrd", "a.mha"])
def test_a_korean_folder_name_from_a_windows_zip(tmp_path, make_scan, name):
    (tmp_path / "x").mkdir()
    sitk.WriteImage(sitk.GetImageFromArray(make_scan().hu), tmp_path / "x" / name)
    (tmp_path / "x").rename(tmp_path / os.fsdecode("환자 1".encode("cp949")))
    assert np.array_equal(read_scan(tmp_path).hu, make_scan().hu)


def write_zip(path, entries, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return path


def test_a_zip_of_100_gb_is_refused_by_its_index(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("slice", b"DICM")
        archive.infolist()[0].file_size = archive.infolist()[0].compress_size = 100 * 10**9
    assert_refused_in_little_memory(tmp_path / "a.zip", "expands to more")


@pytest.mark.parametrize("prefix", ["../../", "/", "C:\\", "..\\환자 1\\"])
def test_names_in_a_zip_never_lead_out_of_it(tmp_path, make_scan, assert_same, prefix):
    files = write_dicom_series(make_scan(), tmp_path / "slices")
    entries = [(prefix + file.name, file.read_bytes()) for file in files] + [(prefix + "notes.txt", b"a")]
    found = find_scans(write_zip(tmp_path / "a.zip", entries))
    assert_same(found.scans[0].load(), make_scan())
    assert found.set_aside[0].path.resolve().is_relative_to(tmp_path.resolve() / "a.zip")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_zips_that_cannot_be_read_safely(tmp_path, make_scan):
    """Two series whose files share their names would otherwise look like one."""
    series = [write_dicom_series(make_scan(seed=seed), tmp_path / str(seed)) for seed in (0, 1)]
    entries = [(f"IM{index}", file.read_bytes()) for files in series for index, file in enumerate(files)]
    garbled = write_zip(tmp_path / "garbled.zip", [("췌장", b"a")])
    garbled.write_bytes(garbled.read_bytes().replace("췌".encode(), b"\xff" * 3))
    for path, message in {
        write_zip(tmp_path / "flat.zip", entries): "different files named 'IM0'",
        write_zip(tmp_path / "bzip2.zip", entries[:10], zipfile.ZIP_BZIP2): "kind of compression",
        garbled: "damaged",
    }.items():
        with pytest.raises(PancreasError, match=message):
            read_scan(path)
