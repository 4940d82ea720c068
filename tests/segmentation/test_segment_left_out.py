"""No patient is missing from the table without a word."""

import shutil
from functools import cache

import pydicom
import pytest
from segmentation.kit import phantom, rows, save

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series


@cache
def slab():
    scan = phantom()[0]
    return Scan(scan.hu[12:18], Geometry.from_affine((6, 80, 96), scan.geometry.affine))


def series(folder, patient, study, number, **tags):
    tags |= {"PatientID": patient, "StudyInstanceUID": f"1.2.{study}", "SeriesNumber": number}
    return write_dicom_series(slab(), folder, **tags)


def left_out(results):
    return "".join(remark for remark in results.remarks if remark.startswith("Without a row"))


@pytest.mark.parametrize("ids", [("A1", "B1"), ("", "")])
def test_a_study_that_lacks_the_series_gets_a_row(tmp_path, run, out, ids):
    tree = tmp_path / "tree"
    series(tree / "a" / "2", ids[0], 1, 2)
    wanted = series(tree / "a" / "3", ids[0], 1, 3)
    series(tree / "a later" / "2", ids[0], 2, 2, StudyDate="20200111")
    series(tree / "b" / "2", ids[1], 3, 2)
    series(tree / "b" / "4", ids[1], 3, 4)
    series(tree / "c", "C1", 4, 2)[3].unlink()
    save(tree / "d" / "plain.nii", slab())
    (tree / "e.zip").write_bytes(b"PK\3\4 cut short")

    results, table = run(tree, series="3")
    key = rows(out / "key.csv")
    assert {key[name]["image"]: bool(row["volume_ml"]) for name, row in table.items()} == {
        str(tree / place): place == "a/3" for place in ("a/3", "a later/2", "b", "d/plain.nii", "e.zip")
    }
    (b,) = [name for name in table if key[name]["image"] == str(tree / "b")]
    assert "series 4" in results.failures[b]
    assert key[b]["dicom_patient_id"] == ids[1]
    assert f"{tree / 'c'}: series 2" in left_out(results)
    assert run(tree, series="3")[1] == table
    by_uid = run(tree, series=pydicom.dcmread(wanted[0]).SeriesInstanceUID)[1]
    assert [key[name]["image"] for name in by_uid] == [str(tree / "a" / "3"), str(tree / "e.zip")]


def test_rows_that_fail_alike_in_one_archive_stay_apart(tmp_path, run):
    for number in (1, 2):
        series(tmp_path / "all", f"P{number}", number, 2, SeriesInstanceUID=f"1.3.{number}")[3].unlink()
    (tmp_path / "t.csv").write_text("image,series\nall,1.3.1\nall,1.3.2\nall,1.3.3\nall,1.3.4\n")
    assert len(run(tmp_path / "t.csv")[0].failures) == 4


def test_folders_and_zips_without_a_ct_scan_are_listed(tmp_path, run, out):
    tree = tmp_path / "export"
    series(tree / "Ahn" / "ct", "A1", 1, 2)
    series(tree / "Ahn" / "scout", "A1", 1, 1, ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"])
    series(tree / "Bae" / "ct", "B1", 2, 2)
    series(tree / "Cho" / "mr", "C1", 3, 2, Modality="MR", SOPClassUID=pydicom.uid.MRImageStorage)
    shutil.make_archive(tree / "Doh", "zip", save(tmp_path / "packed" / "ct.nii", slab()).parent)
    (tree / "notes.txt").write_text("not a scan")
    for _ in range(2):  # the second run finds the first one's masks
        results, table = run(tmp_path / "export", out.parent)
        listed = {line.strip().partition(": ")[0] for line in left_out(results).splitlines()[1:]}
        assert listed == {str(tree / "Cho"), str(tree / "Doh.zip")}
    assert len(table) == 3
    assert "Cho" not in (out / "report.html").read_text("utf-8") + (out / "volumes.csv").read_text("utf-8")
