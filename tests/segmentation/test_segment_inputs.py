import datetime
import gzip
import shutil

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from segmentation.kit import phantom, rows, save, volume_ml

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series
from nnunet_pancreas.segmentation.batch import BatchOptions, measure_batch
from nnunet_pancreas.segmentation.dates import read_dates


@pytest.mark.parametrize("stored", ["LPS", "RAI", "ASL"])
def test_the_mask_lies_on_the_inputs_own_grid(tmp_path, run, out, stored):
    scan, label = phantom()
    path = save(tmp_path / "ct_0000.nii.gz", Scan(*reorient(scan.hu, scan.geometry, stored)))
    _, table = run(path)
    image, mask = nibabel.load(path), nibabel.load(out / "ct.nii.gz")
    assert np.array_equal(mask.affine, image.affine)
    assert np.array_equal(mask.get_fdata(), (image.get_fdata() > 85) & (image.get_fdata() < 150))
    assert table["ct"]["status"] == "ok"
    assert float(table["ct"]["volume_ml"]) == pytest.approx(volume_ml(label), abs=1e-3)
    assert "Dataset900_Test" in table["ct"]["model"]


def test_a_dicom_mask_lies_where_itk_puts_the_series(tmp_path, run, out):
    scan, label = phantom()
    image = sitk.ReadImage(write_dicom_series(scan, tmp_path / "dicom"))
    run(tmp_path / "dicom")
    mask = sitk.ReadImage(out / "case_0001.nii.gz")
    assert mask.IsSameImageGeometryAs(image, 1e-4)
    assert np.array_equal(sitk.GetArrayFromImage(mask), label.labels)


def test_each_series_of_a_tree_gets_a_row_and_a_bad_one_stops_nothing(tmp_path, run, out):
    tree = tmp_path / "tree"
    write_dicom_series(phantom(0)[0], tree / "a" / "venous", PatientID="A1", SeriesNumber=3)
    write_dicom_series(phantom(1)[0], tree / "a" / "arterial", PatientID="A1", SeriesNumber=2)
    write_dicom_series(phantom(1)[0], tree / "a" / "scout", ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"])
    write_dicom_series(phantom(2)[0], tmp_path / "b", PatientID="B1")
    shutil.make_archive(tree / "b", "zip", tmp_path / "b")
    write_dicom_series(phantom(3)[0], tree / "c", PatientID="C1")[10].unlink()
    save(tree / "volume.nii.gz", phantom(4)[0])
    save(tree / "volume_label.nii.gz", phantom(4)[1])
    whole = gzip.decompress((tree / "volume.nii.gz").read_bytes())
    (tree / "short.nii").write_bytes(whole[:-100])
    (tree / "notes.txt").write_text("not a scan")

    results, table = run(tree, tree / "volume.nii.gz", tmp_path / "typo")
    assert sorted(row["status"] for row in table.values()) == ["ok"] * 4 + ["unreadable"] * 3
    volumes = [float(row["volume_ml"]) for row in table.values() if row["status"] == "ok"]
    assert sorted(volumes) == pytest.approx(sorted(volume_ml(phantom(seed)[1]) for seed in (0, 1, 2, 4)), abs=1e-3)
    assert table["short"]["volume_ml"] == ""
    assert "truncated" in results.failures["short"] == rows(out / "key.csv")["short"]["problem"]
    assert len(list(out.glob("*.nii.gz"))) == 4


def test_a_table_row_with_two_series_gives_both_unless_it_chooses(tmp_path, run):
    study = {"PatientID": "P1", "StudyInstanceUID": "1.2.3"}
    write_dicom_series(phantom(0)[0], tmp_path / "p" / "1", SeriesNumber=2, SeriesDescription="Arterial", **study)
    write_dicom_series(phantom(1)[0], tmp_path / "p" / "2", SeriesNumber=3, SeriesDescription="Venous", **study)
    (tmp_path / "t.csv").write_text("Case;Image;Series\n007;p;\nchosen;p;venous\nabsent;p;9\n")
    _, table = run(tmp_path / "t.csv")
    assert list(table) == ["007_scan1", "007_scan2", "chosen", "absent"]
    assert {table["007_scan1"]["series"], table["007_scan2"]["series"]} == {"2", "3"}
    assert float(table["chosen"]["volume_ml"]) == pytest.approx(volume_ml(phantom(1)[1]), abs=1e-3)
    assert table["absent"]["status"] == "unreadable"
    assert [row["series"] for row in run(tmp_path / "p", series="2")[1].values()] == ["2"]


def test_a_tilted_scan_keeps_its_grid_and_an_uneven_one_its_volume(tmp_path, run, out):
    scan, label = phantom()
    old = scan.geometry
    tilted = old.slice_origins_mm + np.arange(32)[:, None] * [0, 1.0, 0]
    write_dicom_series(Scan(scan.hu, Geometry(old.shape, tilted, old.row_step_mm, old.column_step_mm)), tmp_path / "t")
    kept = np.r_[0:16, 17:32:2]
    uneven = Geometry((len(kept), 80, 96), old.slice_origins_mm[kept], old.row_step_mm, old.column_step_mm)
    write_dicom_series(Scan(scan.hu[kept], uneven), tmp_path / "u", SliceThickness=lambda i: 4 if i < 16 else 8)
    _, table = run(tmp_path / "t", tmp_path / "u")

    mask = nibabel.load(out / "case_0001.nii.gz")
    assert np.array_equal(mask.get_fdata().T, label.labels)
    assert mask.affine[:3, 2] == pytest.approx([0, -1, 4])
    assert float(table["case_0001"]["volume_ml"]) == pytest.approx(volume_ml(label), abs=1e-3)
    even = nibabel.load(out / "case_0002.nii.gz")
    assert "unevenly" in table["case_0002"]["notes"]
    assert float(table["case_0002"]["volume_ml"]) == pytest.approx(volume_ml(label), rel=0.1)  # blends leave the band
    even_ml = even.get_fdata().sum() * abs(np.linalg.det(even.affine)) / 1000
    assert even_ml == pytest.approx(float(table["case_0002"]["volume_ml"]), rel=0.005)

    (tmp_path / "t.csv").write_text("image,label\nu,out/case_0002.nii.gz\nu,out/case_0001.nii.gz\n")
    own, foreign = measure_batch(tmp_path / "t.csv", BatchOptions(tmp_path / "measured", workers=0)).cases
    assert own.volume_ml == pytest.approx(even_ml, rel=0.005)
    assert "even grid" in own.row()["notes"]
    assert foreign.status == "bad_label"


def test_real_phases_under_one_uid_are_two_rows(unpacked, run):
    _, table = run(unpacked("dicom/two-phases-one-series"))
    assert len(table) == 2
    assert all(row["volume_ml"] and row["status"] != "ok" for row in table.values())


@pytest.mark.parametrize(
    "text",
    [
        "2021-03-14",
        "20210314",
        "2021/3/14 09:30",
        "2021-03-14T09:30:00Z",
        "2021. 3. 14.",
        "2021년 3월 14일",
        "14.03.2021",
        "3/14/2021 9:30 AM",
        "3/14/21",
        "14-Mar-21",
        "Sunday, March 14th, 2021",
    ],
)
def test_dates_are_read_as_people_write_them(text):
    assert read_dates({2: text, 3: "", 4: "N/A"}) == {2: datetime.date(2021, 3, 14)}


def test_an_ambiguous_date_is_settled_by_its_column_or_refused():
    assert read_dates({2: "03/04/2021", 3: "25/04/2021"})[2] == datetime.date(2021, 4, 3)
    assert read_dates({2: "03/04/2021", 3: "04/25/2021"})[2] == datetime.date(2021, 3, 4)
    for others in ({}, {3: "2021-04-25"}, {3: "25/04/2021", 4: "04/25/2021"}):
        with pytest.raises(PancreasError, match=r"row 2.*2021-03-04 or 2021-04-03"):
            read_dates({2: "03/04/2021"} | others)
    for text in ("44269", "2021-02-30", "pre-op"):
        with pytest.raises(PancreasError, match="is no date"):
            read_dates({2: text})


def test_a_file_names_its_case_unless_that_name_would_do_harm(tmp_path, run):
    for name in ("=sum", "CON", "a scan (1)_seg", "who?", "x" * 200):
        save(tmp_path / "in" / f"{name}.nii", phantom()[0])
    assert list(run(tmp_path / "in")[1]) == ["_sum", "_CON", "a scan (1)_seg", "who_", "case_0001"]
    assert run(tmp_path / "in")[0].reused == 5
