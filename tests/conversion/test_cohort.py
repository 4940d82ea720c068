import csv
import gzip
import re
from dataclasses import replace
from pathlib import Path

import nibabel
import numpy as np
import pytest
from conversion.cohorts import (
    command,
    dicom_case,
    folds,
    load,
    nifti_case,
    phantom,
    run,
    save_seg,
    stamps,
    voxels,
    with_values,
    write_table,
)
from conversion.jobs import crashing_reader
from nnunet_pancreas.dataset_conversion import (
    Case,
    Cohort,
    DatasetOptions,
    LabelScheme,
    cohort_from_folders,
    cohort_from_table,
)
from nnunet_pancreas.dataset_conversion.labelling import agreed_names

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.names import safe_name
from nnunet_pancreas.phantoms import write_dicom_series


def test_a_table_becomes_a_data_set_that_nnunet_accepts(tmp_path, nnunet_roots, capsys):
    from nnunetv2.experiment_planning.verify_dataset_integrity import verify_dataset_integrity

    names = ["007", "NA", "췌장 1", "d"]
    for seed, name in enumerate(names):
        nifti_case(tmp_path / "in", seed, with_values(seed, 1, 2, 9), name=name)
    rows = [
        (name, f"images\\{name}.nii.gz", f"labels/{name}.nii.gz", who) for name, who in zip(names, "ABAC", strict=True)
    ]
    table = write_table(tmp_path / "in" / "t.csv", [("Case", "Image", "Label", "Patient"), *rows])
    sources = stamps(tmp_path / "in")

    assert command("cohort", table, "-d", 7, "--name", "Mine", "--folds", 3, "--ignore", 9) == 0
    folder = nnunet_roots / "nnUNet_raw" / "Dataset007_Mine"
    verify_dataset_integrity(str(folder), 1)
    assert load(folder, "dataset.json") == {
        "channel_names": {"0": "CT"},
        "labels": {"background": 0, "pancreas": 1, "ignore": 2},
        "numTraining": 4,
        "file_ending": ".nii.gz",
        "overwrite_image_reader_writer": "NibabelIOWithReorient",
    }
    assert np.array_equal(voxels(folder / "imagesTr" / "007_0000.nii.gz"), phantom(0)[0].hu)
    assert np.array_equal(voxels(folder / "labelsTr" / "007.nii.gz"), with_values(0, 1, 1, 2))
    fold_of = folds(folder)
    assert fold_of["007"] == fold_of["췌장_1"]
    assert set(fold_of.values()) == {0, 1, 2}
    assert stamps(tmp_path / "in") == sources
    printed = capsys.readouterr()
    assert "In 4 of 4 cases: merged 1 and 2." in printed.out
    assert "Converting: 4/4" in printed.err
    assert re.findall(r"nnUNetv2_.*", printed.out) == [
        "nnUNetv2_plan_and_preprocess -d 7 -pl PancreasPlanner",
        *(f"nnUNetv2_train 7 3d_compact {fold} -tr nnUNetTrainerPancreas" for fold in range(3)),
        "nnUNetv2_predict -i IN -o OUT -d 7 -c 3d_compact -tr nnUNetTrainerPancreas -f 0 1 2",
    ]


def test_nothing_that_identifies_a_patient_reaches_the_data_set(tmp_path, nnunet_roots):
    tags = {"PatientName": "Plantedname^Eve", "PatientID": "MRN5550123", "PatientBirthDate": "19570314"}
    tags |= {"SeriesDescription": "Plantedseries", "StudyInstanceUID": "1.2.826.0.1.555000111"}
    cases = [dicom_case(tmp_path / f"Plantedfolder{seed}", seed, **tags) for seed in (0, 1)]
    cases += [replace(dicom_case(tmp_path / "Plantedfolder2", 2, PatientID="other"), patient="Plantedpatient")]
    cases += [Case(tmp_path / "Plantedfolder0" / "ct", tmp_path / "Plantedmissing.zip")]
    result = run(cases, tmp_path / "Plantedtable.csv")

    assert result.converted == ["case_0001", "case_0002", "case_0003"]
    assert "Plantedmissing.zip does not exist" in result.failures["case_0004"]
    for file in stamps(nnunet_roots / "nnUNet_raw"):
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        assert not re.search(rb"(?i)planted|5550123|19570314|555000111", content + file.name.encode()), file
    with result.key.open(encoding="utf-8-sig") as file:
        key = {row["case"]: row for row in csv.DictReader(file)}
    assert (key["case_0002"]["dicom_patient_id"], key["case_0002"]["image"]) == ("MRN5550123", str(cases[1].image))
    fold_of = folds(result.folder)
    assert fold_of["case_0001"] == fold_of["case_0002"] != fold_of["case_0003"]

    named = run([replace(cases[0], name="eve plantedname")], tmp_path, dataset_id=8)
    assert any("repeat the patient's ID or name" in remark for remark in named.remarks)


def test_bad_cases_never_stop_the_rest(tmp_path):
    cases = [nifti_case(tmp_path, seed) for seed in range(6)]
    cases[0] = replace(cases[0], read_label=crashing_reader)
    cases[1].image.write_bytes(cases[1].image.read_bytes()[:3000])
    cases[2] = nifti_case(tmp_path, 2, with_values(2, 1, 2, 3))
    cases[3] = replace(cases[3], label=None)
    cases[4] = replace(cases[4], image=tmp_path / ("long" * 100))
    result = run(cases, tmp_path)
    assert list(result.failures) == ["c0", "c1", "c2", "c3", "c4"]
    assert "crashed" in result.failures["c0"]
    assert "--structure" in result.failures["c2"]
    assert sorted(file.name for file in stamps(result.folder)) == [
        *("c5.nii.gz", "c5_0000.nii.gz", "check.html", "conversion.json", "dataset.json", "splits_final.json")
    ]
    assert result.next_commands()[1] == "nnUNetv2_train 7 3d_compact all -tr nnUNetTrainerPancreas"


def test_failures_are_listed_and_give_a_status_but_claim_no_id(tmp_path, nnunet_roots, capsys):
    table = write_table(tmp_path / "t.csv", [("case", "image", "label"), ("a", "[red]gone.nii", "b.nii")])
    assert command("cohort", table, "-d", 7) == 1
    assert re.search(r"1 of 1 cases failed.*\n  a: Its image .*\[red\]gone.nii does not", capsys.readouterr().err)
    assert not list(nnunet_roots.glob("nnUNet_raw/Dataset*"))


def test_the_page_puts_the_worst_first_and_finds_the_same_scan(tmp_path):
    cases = [nifti_case(tmp_path, seed) for seed in range(3)]
    cases.append(nifti_case(tmp_path, 3, np.zeros_like(phantom(3)[1].labels), name="empty"))
    cases.append(replace(dicom_case(tmp_path, 1), name="again"))
    scan, label_map = phantom(2)
    is_scanned = np.arange(scan.hu.shape[2]) <= np.flatnonzero(label_map.labels.any(axis=(0, 1)))[-1]
    write_nifti(cases[2].image, np.where(is_scanned, scan.hu, -2000).astype(np.int16), scan.geometry)
    result = run(cases, tmp_path, LabelScheme(mapping=("1=<b>pancreas",)))
    page = result.check_page.read_text(encoding="utf-8")
    assert re.findall(r"<h2>(.*)</h2>", page) == ["empty", "again", "c1", "c2", "c0"]
    assert page.count("Cut by the edge of the field of view") == 1
    assert "The same scan as c1" in page
    assert f"{phantom(0)[1].volume_ml:.2f} mL" in page
    assert page.count("data:image/jpeg;base64,") == 5
    assert "<b>" not in page
    assert "http:" not in page.replace("https:", "http:")
    assert folds(result.folder)["again"] == folds(result.folder)["c1"]


def test_one_label_file_for_two_scans_is_flagged(tmp_path):
    first, second = nifti_case(tmp_path, 0), nifti_case(tmp_path, 1)
    for case in run([first, replace(second, label=first.label)], tmp_path).cases:
        assert "shared_label" in [finding.code for finding in case.findings]


def test_only_a_label_that_names_its_series_outweighs_a_damaged_rival(tmp_path):
    scan, label_map = phantom(0)
    save_seg(write_dicom_series(scan, tmp_path / "ct" / "a", SeriesNumber=2), label_map.labels, tmp_path / "l" / "seg")
    write_dicom_series(phantom(1)[0], tmp_path / "ct" / "b", SeriesNumber=3)[7].unlink()
    cases = [
        Case(tmp_path / "ct", tmp_path / "l" / "seg", "seg"),
        replace(nifti_case(tmp_path, 0), image=tmp_path / "ct"),
    ]
    result = run(cases, tmp_path)
    assert (result.converted, list(result.failures)) == (["seg"], ["c0"])


def test_real_exports_in_one_table(unpacked, tmp_path):
    rt, seg = (unpacked(f"dicom/{name}") / name for name in ("rtstruct-with-mask", "seg-with-mask"))
    rows = [("rt", rt / "dicom", rt / "dicom" / "mask"), ("seg", seg, seg / "liver.dcm")]
    rows += [("nrrd", seg / "ct-3slice", seg / "liver_seg.nrrd"), ("swapped", rt / "dicom", seg / "liver.dcm")]
    table = write_table(tmp_path / "t.csv", [("case", "image", "label"), *rows])
    result = run(cohort_from_table(table).cases, table, LabelScheme(structures=("gtv-1", "liver", "1")))
    assert list(result.failures) == ["swapped"]
    written = {name: voxels(result.folder / "labelsTr" / f"{name}.nii.gz") for name in result.converted}
    assert written["rt"].sum() == pytest.approx(125_256, rel=0.001)
    assert written["seg"].sum() == 107_098
    assert np.array_equal(written["seg"], written["nrrd"])


def test_the_label_or_the_series_column_chooses_among_scans(tmp_path):
    (arterial, label_map), (venous, _) = phantom(0), phantom(1)
    moved = replace(venous, geometry=replace(venous.geometry, slice_origins_mm=venous.geometry.slice_origins_mm + 50))
    for export, second in (("apart", moved), ("alike", venous)):
        write_dicom_series(arterial, tmp_path / export / "a", SeriesNumber=2, SeriesDescription="Arterial")
        write_dicom_series(second, tmp_path / export / "b", SeriesNumber=3, SeriesDescription="Venous")
        write_nifti(tmp_path / export / "label.nii.gz", label_map.labels.astype(np.int16), label_map.geometry)
    cases = [
        Case(tmp_path / export, tmp_path / export / "label.nii.gz", name, series=series)
        for name, export, series in [("by_label", "apart", ""), ("unsure", "alike", ""), ("by_column", "alike", "3")]
    ]
    result = run(cases, tmp_path)
    assert re.search(r"(?s)2 scans fit.*Arterial.*Venous", result.failures["unsure"])
    assert np.array_equal(voxels(result.folder / "imagesTr" / "by_label_0000.nii.gz"), arterial.hu)
    assert np.array_equal(voxels(result.folder / "imagesTr" / "by_column_0000.nii.gz"), venous.hu)


def test_a_tilted_scan_and_its_label_share_a_regular_grid(tmp_path):
    scan, label_map = phantom(0)
    affine = scan.geometry.affine
    affine[1, 0] = 2.0
    tilted = Geometry.from_affine(scan.hu.shape, affine)
    write_dicom_series(replace(scan, geometry=tilted), tmp_path / "ct")
    write_nifti(tmp_path / "label.nii.gz", label_map.labels, tilted)
    folder = run([Case(tmp_path / "ct", tmp_path / "label.nii.gz", "a")], tmp_path).folder
    image, label = nibabel.load(folder / "imagesTr/a_0000.nii.gz"), nibabel.load(folder / "labelsTr/a.nii.gz")
    assert np.array_equal(image.affine, label.affine)
    assert np.count_nonzero(image.affine[:3, :3].round(4)) == 3
    under_label = image.get_fdata()[label.get_fdata() > 0]
    assert under_label.size * np.prod(label.header.get_zooms()) / 1000 == pytest.approx(label_map.volume_ml)
    assert under_label.mean() == pytest.approx(scan.hu[label_map.labels > 0].mean())


@pytest.mark.parametrize(
    ("scheme", "labels", "values"),
    [
        (LabelScheme(structures=("3", "7")), ["pancreas"], (0, 1, 1)),
        (LabelScheme(structures=("7",), ignore="1"), ["pancreas", "ignore"], (2, 0, 1)),
        (LabelScheme(mapping=("7=pancreas", "3=Tumour"), ignore="1"), ["pancreas", "tumour", "ignore"], (3, 2, 1)),
        (LabelScheme(keep_labels=True), [f"label_{value}" for value in range(1, 8)], (1, 3, 7)),
    ],
)
def test_labels_are_chosen_mapped_or_kept(tmp_path, scheme, labels, values):
    folder = run([nifti_case(tmp_path, 0, with_values(0, 1, 3, 7))], tmp_path, scheme).folder
    assert load(folder, "dataset.json")["labels"] == {name: n for n, name in enumerate(["background", *labels])}
    assert np.array_equal(voxels(folder / "labelsTr" / "c0.nii.gz"), with_values(0, *values))


def test_an_ignore_label_does_not_let_a_many_organ_map_through(tmp_path):
    cases = [nifti_case(tmp_path, seed, with_values(seed, *v)) for seed, v in enumerate([(1, 3, 9), (9,), (255,)])]
    result = run(cases, tmp_path, LabelScheme(ignore="9"))
    assert "holds 2 structures" in result.failures["c0"]
    assert np.array_equal(voxels(result.folder / "labelsTr" / "c1.nii.gz"), with_values(1, 2))
    assert np.array_equal(voxels(result.folder / "labelsTr" / "c2.nii.gz"), with_values(2, 1))


def test_kept_labels_must_mean_the_same_in_every_case():
    usual = {1: "Liver", 2: "Pancreas", 3: "Kim's cyst"}
    labels, misfits = agreed_names({"a": usual, "b": usual, "c": {1: "Pancreas"}})
    assert labels == {"background": 0, "liver": 1, "pancreas": 2, "label_3": 3}
    assert list(misfits) == ["c"]


def test_folders_are_paired_by_name(tmp_path):
    for name in ("Kim/1.dcm", "b_0000.nii.gz", "c.zip", "lone.nrrd", "two.mha", "two.nii", "._b.nii.gz", "Thumbs.db"):
        (tmp_path / "Images" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "Images" / name).touch()
    (tmp_path / "masks").mkdir()
    for name in ("kim_RoiSet.zip", "B.seg.nrrd", "c-mask.tif", "two.nii", "orphan.roi"):
        (tmp_path / "masks" / name).touch()
    (tmp_path / "masks" / "loop").symlink_to("loop")
    cases = cohort_from_folders(tmp_path, keep_names=True).cases
    assert [(case.name, case.label.name) for case in cases if not case.problem] == [
        ("b", "B.seg.nrrd"),
        ("c", "c-mask.tif"),
        ("Kim", "kim_RoiSet.zip"),
    ]
    assert [case.name for case in cases if case.problem] == ["lone", "loop", "orphan", "two"]
    assert not any(case.name for case in cohort_from_folders(tmp_path / "Images", tmp_path / "masks").cases)


@pytest.mark.parametrize(
    ("image", "label"), [("p_0000_0000.nii.gz", "p_0000.nii.gz"), ("p_0000.nii.gz", "p_0000_seg.nii.gz")]
)
def test_a_case_numbered_0000_finds_its_partner(tmp_path, image, label):
    paths = tmp_path / "images" / image, tmp_path / "labels" / label
    for path in paths:
        path.parent.mkdir()
        path.touch()
    assert [(case.image, case.label) for case in cohort_from_folders(tmp_path).cases] == [paths]


@pytest.mark.parametrize(
    ("typed", "name"), [("../a/b", "_._a_b"), ("José 1.2", "José_1.2"), ("con", "_con"), ("a.nii.gz", "a_nii.gz")]
)
def test_names_are_safe_as_file_names(typed, name):
    assert safe_name(typed) == name


def test_two_cases_never_share_a_file(tmp_path):
    case = nifti_case(tmp_path, 0)
    with pytest.raises(PancreasError, match="Two cases would be named A_1"):
        run([replace(case, name="a/1"), replace(case, name="A 1")], tmp_path)


@pytest.mark.parametrize(
    "make",
    [
        lambda: DatasetOptions(1000),
        lambda: DatasetOptions(1, name="../x"),
        lambda: DatasetOptions(1, folds=1),
        lambda: Cohort([], Path(), name="../x"),
        lambda: Cohort([Case(None, None, fold=4)], Path(), published_folds=4),
        lambda: Cohort([Case(None, None, fold=0)], Path()),
        lambda: LabelScheme(mapping=("7",)),
        lambda: LabelScheme(mapping=("1=a,2=b",)),
        lambda: LabelScheme(structures=("2",), ignore="2"),
        lambda: LabelScheme(keep_labels=True, ignore="2"),
    ],
)
def test_options_that_cannot_work_are_refused_at_once(make):
    with pytest.raises(PancreasError):
        make()


def test_the_real_crops_keep_their_published_volumes(real_data, tmp_path):
    with (real_data / "crops" / "cohort.csv").open() as file:
        published_ml = {row["case"]: float(row["gland_ml"]) for row in csv.DictReader(file)}
    result = run(cohort_from_table(real_data / "crops" / "cohort.csv").cases, tmp_path)
    assert {case.name: case.measured.volume_ml for case in result.cases} == pytest.approx(published_ml, abs=0.011)
    assert {finding.code for case in result.cases for finding in case.findings} == {"edge"}
    assert [len(split["val"]) for split in load(result.folder, "splits_final.json")] == [20] * 5
