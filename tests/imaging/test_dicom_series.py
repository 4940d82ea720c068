"""Sorting an export into scans."""

import pickle
import shutil
import zipfile

import numpy as np
import pydicom
import pytest
from pydicom import uid
from pydicom.fileset import FileSet

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging import limits
from nnunet_pancreas.imaging.grids import match_grid, reorient
from nnunet_pancreas.imaging.scans import SeveralScansError, choose_scan, find_scans, read_scan
from nnunet_pancreas.imaging.volume_files import read_volume, write_nifti
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series

ONE_SERIES = {"PatientID": "P", "StudyInstanceUID": "1.2.3", "SeriesInstanceUID": "1.2.3.4"}


def zipped(folder, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder))
    return path


@pytest.mark.parametrize("stored_as", ["LPS", "LAI", "RPS", "PIL", "LIP", "ASR"])
def test_any_orientation_agrees_with_dcm2niix(tmp_path, make_scan, dcm2niix, stored_as):
    scan = make_scan()
    write_dicom_series(Scan(*reorient(scan.hu, scan.geometry, stored_as)), tmp_path)
    found = read_scan(tmp_path)
    np.testing.assert_array_equal(match_grid(found.hu, found.geometry, scan.geometry), scan.hu)
    np.testing.assert_array_equal(match_grid(*read_volume(*dcm2niix(tmp_path)), found.geometry), found.hu)


def test_positions_decide_and_not_names_numbers_or_thickness(tmp_path, make_scan, assert_same):
    scan, numbers = make_scan(tilt_degrees=15), np.random.default_rng(1).permutation(10).tolist()
    paths = write_dicom_series(scan, tmp_path, InstanceNumber=numbers.__getitem__, SliceThickness=9)
    paths = [path.rename(tmp_path / f"영상 {7 * index % 10}.txt") for index, path in enumerate(paths)]
    (source,) = pickle.loads(pickle.dumps(find_scans(tmp_path).scans))
    assert_same(source.load(), scan)
    assert source.paths == tuple(paths)
    assert source.dicom.instance_numbers == tuple(numbers)
    assert source.dicom.sop_instance_uids == tuple(pydicom.dcmread(path).SOPInstanceUID for path in paths)


@pytest.mark.parametrize(
    ("name", "character_set"),
    [("홍^길동", ["", "ISO 2022 IR 149"]), ("Müller^Zoë", "ISO_IR 100"), ("홍^길동", "ISO_IR 192")],
)
def test_details_are_decoded_and_stay_out_of_repr(tmp_path, make_scan, name, character_set):
    write_dicom_series(make_scan(), tmp_path, PatientName=name, PatientID="007", SpecificCharacterSet=character_set)
    scan = read_scan(tmp_path)
    assert (scan.dicom.patient_name, scan.dicom.patient_id, scan.dicom.study_date) == (name, "007", "20200101")
    assert name not in repr(scan)


@pytest.mark.parametrize("as_zip", [False, True])
def test_a_cluttered_export_gives_its_one_scan(tmp_path, make_scan, assert_same, as_zip):
    scan, export = make_scan(), tmp_path / "export"
    disc = FileSet()
    for path in write_dicom_series(scan, tmp_path / "slices", StudyID="1", **ONE_SERIES):
        disc.add(path)
    disc.write(export)
    shutil.copy(path, export / "copy")
    renewed = pydicom.dcmread(path)
    renewed.SOPInstanceUID = uid.generate_uid()
    renewed.compress(uid.RLELossless)
    renewed.save_as(export / "sent again")
    (export / "half a copy").write_bytes(path.read_bytes()[:-100])
    other = make_scan(range(3), seed=1)
    write_dicom_series(other, export, ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"], **ONE_SERIES)
    write_dicom_series(other, export, ImageType=["DERIVED", "SECONDARY", "SCREEN SAVE"])
    write_dicom_series(other, export, SOPClassUID=uid.SecondaryCaptureImageStorage, ImagePositionPatient=None)
    write_dicom_series(other, export, SamplesPerPixel=3, BitsAllocated=8)
    write_dicom_series(other, export, ImagePositionPatient=[0, 0, 0], SeriesDescription="Bolus tracking")
    write_dicom_series(other, export, Modality="SR")
    write_dicom_series(make_scan([0, 1], size=(8, 8)), export, **ONE_SERIES)
    write_nifti(export / "mask.nii.gz", (scan.hu > 0).astype(np.uint8), scan.geometry)
    for name, content in {
        "Thumbs.db": b"\x08\0" * 200,
        "empty.dcm": b"",
        "._a.nii.gz": b"\0\5",
        "a.zip": b"a",
        "a.txt": b"a",
    }.items():
        (export / name).write_bytes(content)

    found = find_scans(zipped(export, tmp_path / "download") if as_zip else export)
    assert_same(choose_scan(found).load(), scan)
    reasons = " ".join(one.reason for one in found.set_aside)
    for kind in ("DICOMDIR", "scout", "screenshot", "colour", "SR", "a copy", "damaged copy", "not a DICOM", "single"):
        assert kind in reasons


def test_a_tree_gives_each_patient_once_with_zips_and_links(tmp_path, make_scan):
    tree = tmp_path / "tree"
    write_dicom_series(make_scan(), tree / "a" / "deep", PatientID="a")
    write_dicom_series(make_scan(seed=1), tmp_path / "b", PatientID="b")
    zipped(tmp_path / "b", tree / "b.ZIP")
    (tree / "a" / "loop").symlink_to(tree, target_is_directory=True)
    found = find_scans(tree)
    assert [(scan.dicom.patient_id, scan.selector) for scan in found.scans] == [("a", "2#1"), ("b", "2#2")]
    assert found.scans[1].paths == (tree / "b.ZIP",)
    assert found.set_aside == found.refused == []


@pytest.mark.parametrize("tags", [ONE_SERIES, dict.fromkeys(ONE_SERIES)], ids=["reused UIDs", "no UIDs"])
@pytest.mark.parametrize("offset_mm", [0, 1.25])
def test_two_exports_with_the_same_identity_are_not_mixed(tmp_path, make_scan, assert_same, tags, offset_mm):
    scans = [make_scan(np.arange(10) * 2.5 + seed * offset_mm, seed) for seed in (0, 1)]
    for name, scan in zip("ab", scans, strict=True):
        write_dicom_series(scan, tmp_path / name, SOPInstanceUID="1.2", **tags)
    for source, scan in zip(find_scans(tmp_path).scans, scans, strict=True):
        assert_same(source.load(), scan)


PHASE_TAGS = {
    "acquisition number": lambda phase: {"AcquisitionNumber": phase + 1},
    "numbered on": lambda phase: {"InstanceNumber": lambda i: 10 * phase + i + 1},
    "there and back": lambda phase: {"InstanceNumber": lambda i: 20 - i if phase else i + 1},
    "time": lambda phase: {"AcquisitionTime": f"1200{phase}0"},
    "kernel": lambda phase: {"ConvolutionKernel": "AB"[phase]},
    "step and shoot": lambda phase: {"AcquisitionNumber": lambda i: 5 * phase + i // 2 + 1},
}


@pytest.mark.parametrize("offset_mm", [0, 1, 1.25, 7.5, -7.5])
@pytest.mark.parametrize("told_by", PHASE_TAGS)
def test_two_phases_in_one_series_are_two_scans(tmp_path, make_scan, assert_same, told_by, offset_mm):
    scans = [make_scan(np.arange(10) * 2.5 + phase * offset_mm, phase) for phase in (0, 1)]
    for phase, scan in enumerate(scans):
        write_dicom_series(scan, tmp_path, **ONE_SERIES, **PHASE_TAGS[told_by](phase))
    for phase, scan in enumerate(scans):
        assert_same(read_scan(tmp_path, f"2#{phase + 1}"), scan)
    with pytest.raises(SeveralScansError, match=r"(?s)2#1.*2#2"):
        read_scan(tmp_path, "2")


def test_phases_numbered_in_turn(tmp_path, make_scan, assert_same):
    write_dicom_series(make_scan(), tmp_path, InstanceNumber=lambda i: 2 * i + 1, **ONE_SERIES)
    write_dicom_series(make_scan(seed=1), tmp_path, InstanceNumber=lambda i: 2 * i + 2, **ONE_SERIES)
    assert_same(read_scan(tmp_path, "2#2"), make_scan(seed=1))


def test_phases_that_nothing_tells_apart_are_refused(tmp_path, make_scan):
    for seed in (0, 1):
        write_dicom_series(make_scan(seed=seed), tmp_path, **ONE_SERIES)
    with pytest.raises(PancreasError, match="different images at the same position"):
        read_scan(tmp_path)


def test_damage_to_one_phase_never_selects_the_other(tmp_path, make_scan, assert_same):
    write_dicom_series(make_scan(), tmp_path, AcquisitionNumber=1, **ONE_SERIES)[4].unlink()
    write_dicom_series(make_scan(seed=1), tmp_path, AcquisitionNumber=2, **ONE_SERIES)
    for series in (None, "2", "2#1", "acquisition 1"):
        with pytest.raises(PancreasError, match="slices are missing"):
            read_scan(tmp_path, series)
    for series in ("2#2", "2 Acquisition 2"):
        assert_same(read_scan(tmp_path, series), make_scan(seed=1))


def test_series_chooses_among_several(tmp_path, make_scan, assert_same):
    write_dicom_series(make_scan(), tmp_path, SeriesNumber=3, SeriesDescription="Arterial", PatientID="A")
    write_dicom_series(make_scan(seed=1), tmp_path, SeriesNumber=4, SeriesDescription="Portal 5.0", **ONE_SERIES)
    write_dicom_series(make_scan(), tmp_path, SeriesNumber=5, Modality="MR")
    found = find_scans(tmp_path)
    for series in ("4", " 004", "4.0", "portal  5.0", "1.2.3.4"):
        assert_same(choose_scan(found, series).load(), make_scan(seed=1))
    for series, message in [("", r"(?s)2 scans fit.*Arterial.*Portal"), ("9", r"(?s)no series.*Portal"), ("5", "MR")]:
        with pytest.raises(PancreasError, match=message):
            choose_scan(found, series)


@pytest.mark.parametrize(
    "gaps_mm",
    [[2.5] * 5 + [5] * 5, [5] * 4 + [3.75] + [2.5] * 4 + [5] * 3, [5] * 4 + [1, 5], [0.6, 0.7, 0.6, 0.6] * 3],
)
def test_a_change_of_spacing_is_kept(tmp_path, make_scan, assert_same, gaps_mm):
    scan = make_scan(np.cumsum([0, *gaps_mm]))
    write_dicom_series(scan, tmp_path, AcquisitionNumber=lambda i: i // 4)
    assert_same(read_scan(tmp_path), scan)


def test_two_thicker_slices_at_the_end_are_no_hole(tmp_path, make_scan, assert_same):
    scan = make_scan([0, 2, 4, 6, 8, 11.5, 16.5])
    write_dicom_series(scan, tmp_path, SliceThickness=lambda i: 2 if i < 5 else 5)
    assert_same(read_scan(tmp_path), scan)


@pytest.mark.parametrize("lost", [[1], [7], [14], [5, 6, 7], [5, 7], [3, 12]])
@pytest.mark.parametrize("numbers", ["kept", "renumbered", "absent"])
def test_missing_slices_are_refused(tmp_path, make_scan, lost, numbers):
    kept = np.delete(np.arange(16), lost).tolist()
    tags = {"kept": {"InstanceNumber": kept.__getitem__}, "renumbered": {}, "absent": {"InstanceNumber": None}}
    write_dicom_series(make_scan(np.array(kept) * 1.5), tmp_path, SliceThickness=3, **tags[numbers])
    with pytest.raises(PancreasError, match=r"slices are missing.*spacing is 1\.5 mm"):
        read_scan(tmp_path)


def test_every_other_slice_of_a_stretch_missing_is_no_change_of_spacing(tmp_path, make_scan):
    for path in write_dicom_series(make_scan(range(20)), tmp_path)[5:15:2]:
        path.unlink()
    with pytest.raises(PancreasError, match="slices are missing"):
        read_scan(tmp_path)


def test_the_last_slice_cut_at_any_length_is_refused(tmp_path, make_scan):
    """It leaves no gap, so nothing else would show the loss."""
    sequence = pydicom.Sequence([pydicom.Dataset()])
    last = write_dicom_series(make_scan(range(4)), tmp_path, ReferencedImageSequence=sequence, SeriesNumber=123)[-1]
    dataset = pydicom.dcmread(last)
    dataset["ReferencedImageSequence"].is_undefined_length = True
    dataset.save_as(last)
    content = last.read_bytes()
    for length in [*range(0, len(content), 5), len(content) - 1]:
        last.write_bytes(content[:length])
        found = find_scans(tmp_path)
        assert found.scans == [], length
        assert last.name in found.refused[0].reason


def test_damaged_headers_raise_only_our_errors(tmp_path, make_scan):
    path = write_dicom_series(make_scan(range(4)), tmp_path)[1]
    content, random, refusals = np.fromfile(path, np.uint8), np.random.default_rng(0), 0
    for _ in range(200):
        damaged = content.copy()
        damaged[random.integers(132, len(content) - 504, 3)] = random.integers(0, 256, 3)
        damaged.tofile(path)
        try:
            read_scan(tmp_path)
        except PancreasError:
            refusals += 1
    assert refusals > 50


def test_a_broken_zip_or_an_int16_mask_in_a_tree(tmp_path, make_scan):
    scan = make_scan(size=(64, 64))
    write_nifti(tmp_path / "ct.nii.gz", scan.hu, scan.geometry)
    write_nifti(tmp_path / "mask.nii.gz", (scan.hu > 598).astype(np.int16), scan.geometry)
    (tmp_path / "patient.zip").touch()
    found = find_scans(tmp_path)
    assert [one.path.name for one in (*found.refused, *found.set_aside)] == ["patient.zip", "mask.nii.gz"]
    assert choose_scan(found, "CT").paths == (tmp_path / "ct.nii.gz",)


def test_inputs_without_a_scan_say_what_they_are(tmp_path, make_scan):
    (tmp_path / "empty").mkdir()
    one_slice = write_dicom_series(make_scan(), tmp_path / "a")[0]
    cut = zipped(tmp_path / "a", tmp_path / "cut.zip")
    cut.write_bytes(cut.read_bytes()[:-300])
    with zipfile.ZipFile(tmp_path / "nested.zip", "w") as archive:
        archive.writestr("inner.zip", b"PK")
    cases = {
        "absent": "no such",
        "empty": "no files",
        one_slice: "whole DICOM",
        cut: "truncated",
        "nested.zip": "unpack",
    }
    for path, message in cases.items():
        with pytest.raises(PancreasError, match=message):
            read_scan(tmp_path / path)


def test_what_expands_beyond_the_limit_is_refused(tmp_path, make_scan, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_EXPANDED_BYTES", 2**20)
    dataset = pydicom.dcmread(write_dicom_series(make_scan(), tmp_path / "a")[0])
    dataset.PixelData = bytes(2**23)
    dataset.save_as(tmp_path / "a" / "large")
    dataset.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    dataset.save_as(tmp_path / "deflated")
    for path in (zipped(tmp_path / "a", tmp_path / "a.zip"), tmp_path / "deflated"):
        with pytest.raises(PancreasError, match="expands to more than"):
            read_scan(path)
