import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conversion.cohorts import folds, load, nifti_case, run, stamps, voxels, with_values, write_table
from conversion.jobs import reader_on_a_full_disk
from nnunet_pancreas.dataset_conversion import Case, DatasetOptions, LabelScheme, cohort_from_table
from nnunet_pancreas.dataset_conversion.folders import DatasetFolders

from nnunet_pancreas.errors import PancreasError


def test_a_rerun_converts_only_what_is_new_or_changed(tmp_path, nnunet_roots):
    cases = [nifti_case(tmp_path, seed, patient=f"P{seed}") for seed in range(5)]
    first = run(cases, tmp_path, folds=3, name="Mine")
    fold_of, before = folds(first.folder), stamps(first.folder)
    fingerprint = nnunet_roots / "nnUNet_preprocessed" / first.folder.name / "dataset_fingerprint.json"
    fingerprint.parent.mkdir(parents=True)
    fingerprint.touch()
    os.utime(fingerprint, ns=(0, before[first.folder / "dataset.json"][0] + 1))

    unchanged = run(cases[::-1], tmp_path)
    assert (unchanged.converted, unchanged.is_planning_stale, unchanged.folder) == ([], False, first.folder)
    rewritten = {file.name for file, stamp in stamps(first.folder).items() if before[file] != stamp}
    assert rewritten == {"check.html", "conversion.json"}

    edited = with_values(1, 1, 1, 0)
    shutil.copy2(nifti_case(tmp_path / "new", 1, edited).label, cases[1].label)
    (first.folder / "labelsTr" / "c2.nii.gz").unlink()
    added = [nifti_case(tmp_path, 5, patient="P3"), nifti_case(tmp_path, 6)]
    for _ in range(2):  # the advice holds until the data set has been planned again
        grown = run([*added, *cases], tmp_path)
        assert grown.next_commands()[0].endswith("-pl PancreasPlanner --clean")
    untouched = {file.name for file, stamp in stamps(first.folder).items() if before.get(file) == stamp}
    assert untouched == {f"c{seed}{channel}.nii.gz" for seed in (0, 3, 4) for channel in ("", "_0000")}
    assert np.array_equal(voxels(first.folder / "labelsTr" / "c1.nii.gz"), edited)
    assert fold_of.items() | {("c5", fold_of["c3"])} < folds(first.folder).items()
    assert load(first.folder, "dataset.json")["numTraining"] == 7


def test_names_that_are_withdrawn_leave_the_data_set(tmp_path):
    cases = [nifti_case(tmp_path, seed, name=f"MRN555{seed}") for seed in range(2)]
    before = folds(run(cases, tmp_path).folder)
    folder = run([replace(case, name="") for case in cases], tmp_path).folder
    assert folds(folder) == {"case_0001": before["MRN5550"], "case_0002": before["MRN5551"]}
    assert not [file for file in stamps(folder) if b"MRN555" in file.name.encode() + file.read_bytes()]


def test_cases_that_leave_are_kept_aside_and_return_to_their_folds(tmp_path):
    cases = [nifti_case(tmp_path, seed) for seed in range(4)]
    first = run(cases, tmp_path)
    fold_of = folds(first.folder)
    shutil.copy(cases[0].image, first.folder / "imagesTr" / "stray_0000.nii.gz")
    cases[1].label.rename(tmp_path / "away")

    smaller = run(cases[1:], tmp_path)
    assert list(smaller.failures) == ["c1"]
    assert sorted(file.name for file in first.folder.glob("imagesTr/*")) == ["c2_0000.nii.gz", "c3_0000.nii.gz"]
    assert smaller.folds == sorted([fold_of["c2"], fold_of["c3"]])
    assert len(list(first.key.parent.glob("set_aside/*/*/*.nii.gz"))) == 5

    (tmp_path / "away").rename(cases[1].label)
    run([replace(cases[0], name="renamed"), *cases[1:]], tmp_path)
    fold_of["renamed"] = fold_of.pop("c0")
    assert folds(first.folder) == fold_of


def test_other_label_options_convert_again(tmp_path):
    cases = [nifti_case(tmp_path, 0, with_values(0, 1, 2))]
    run(cases, tmp_path)
    folder = run(cases, tmp_path, LabelScheme(mapping=("1=pancreas", "2=tumour"))).folder
    assert voxels(folder / "labelsTr" / "c0.nii.gz").max() == load(folder, "dataset.json")["labels"]["tumour"] == 2


def test_the_split_changes_only_on_request_and_never_under_a_trained_model(tmp_path, nnunet_roots):
    cases = [nifti_case(tmp_path, seed) for seed in range(5)]
    folder = run(cases, tmp_path).folder
    own = [{"train": ["c0"], "val": ["c1"]}]
    (folder / "splits_final.json").write_text(json.dumps(own))
    kept = run(cases, tmp_path)
    assert (load(folder, "splits_final.json"), kept.folds) == (own, [0])
    assert {case.name: case.fold for case in kept.cases if case.fold is not None} == {"c1": 0}

    result = run(cases, tmp_path, folds=4)
    assert (result.converted, len(load(folder, "splits_final.json"))) == ([], 4)
    assert [json.loads(file.read_text()) for file in result.key.parent.rglob("splits_final.json")] == [own]

    (nnunet_roots / "nnUNet_results" / folder.name).mkdir(parents=True)
    with pytest.raises(PancreasError, match="cases that they were trained on"):
        run(cases, tmp_path, seed=1)


KILLED_AT_A_MOVE = """
import os, shutil, sys
from pathlib import Path
from nnunet_pancreas.dataset_conversion import DatasetOptions, cohort_from_table, convert

def move(source, target, real=shutil.move):
    if Path(target).name == "c1_0000.nii.gz":
        os._exit(9)
    real(source, target)

shutil.move = move
convert(cohort_from_table(Path(sys.argv[1])), DatasetOptions(7, workers=1))
"""


def test_a_killed_run_leaves_no_half_case_and_is_resumed(tmp_path, nnunet_roots):
    cases = [nifti_case(tmp_path, seed) for seed in range(3)]
    rows = [(case.name, case.image, case.label) for case in cases]
    table = write_table(tmp_path / "t.csv", [("case", "image", "label"), *rows])
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_MOVE, table], cwd=tmp_path).returncode == 9
    folder = nnunet_roots / "nnUNet_raw" / "Dataset007_Pancreas"
    assert [file.name for file in folder.glob("imagesTr/*")] == ["c0_0000.nii.gz"]
    assert not (folder / "dataset.json").exists()

    assert run(cohort_from_table(table).cases, table).converted == ["c1", "c2"]
    assert not list(folder.rglob(".*"))
    assert load(folder, "dataset.json")["numTraining"] == 3


@pytest.mark.parametrize(
    "taken", ["nnUNet_raw/Dataset007_Pancreas", "nnUNet_raw/Dataset007_Liver", "nnUNet_results/Dataset007_Liver"]
)
def test_a_stranger_with_the_same_id_is_never_touched(tmp_path, nnunet_roots, taken):
    (nnunet_roots / taken).mkdir(parents=True)
    (nnunet_roots / taken / "dataset.json").write_text("{}")
    before = stamps(nnunet_roots)
    with pytest.raises(PancreasError, match="The ID 7 is taken"):
        run([nifti_case(tmp_path, 0)], tmp_path, update=True)
    assert stamps(nnunet_roots) == before


def test_another_cohort_with_the_same_names_never_replaces_the_first(tmp_path):
    ours = [nifti_case(tmp_path / "one", seed, name=f"p{seed}") for seed in range(2)]
    theirs = [nifti_case(tmp_path / "two", seed + 2, name=f"p{seed}") for seed in range(2)]
    first = run(ours, tmp_path / "one")
    before = stamps(first.folder), first.key.read_bytes()
    for cases, source in [(theirs, "two"), (theirs, "one"), (ours[:1], "two")]:
        with pytest.raises(PancreasError, match="was made from other files"):
            run(cases, tmp_path / source)
    with pytest.raises(PancreasError, match="has no record of its sources"):
        run(theirs, tmp_path / "two", private=tmp_path / "elsewhere")
    with pytest.raises(PancreasError, match="overlaps"):
        run([Case(first.folder / "imagesTr/p0_0000.nii.gz", ours[0].label)], tmp_path / "one", update=True)
    assert (stamps(first.folder), first.key.read_bytes()) == before
    assert run(theirs, tmp_path / "two", update=True).converted == ["p0", "p1"]


def test_two_runs_never_write_one_id(tmp_path):
    folders = DatasetFolders.locate(DatasetOptions(7), "Pancreas")
    for options in ({}, {"name": "Other"}, {"private": tmp_path / "elsewhere"}):
        with folders.locked(), pytest.raises(PancreasError, match="Another conversion"):
            run([nifti_case(tmp_path, 0)], tmp_path, **options)
    folders.raw.with_name("Dataset007_Quicker").mkdir()
    with pytest.raises(PancreasError, match="The ID 7 is taken"), folders.locked():
        pass


def test_a_full_disk_ends_the_run_and_is_no_fault_of_a_case(tmp_path):
    pytest.importorskip("resource")
    cases = [nifti_case(tmp_path, seed) for seed in range(3)]
    first = run(cases[:2], tmp_path)
    before = stamps(first.folder)
    with pytest.raises(OSError, match="Dataset007"):
        run([cases[0], replace(cases[1], read_label=reader_on_a_full_disk), cases[2]], tmp_path)
    assert stamps(first.folder) == before
    assert run(cases, tmp_path).converted == ["c2"]


def test_a_run_in_which_every_case_fails_changes_nothing(tmp_path):
    cases = [nifti_case(tmp_path, seed) for seed in range(2)]
    folder = run(cases, tmp_path).folder
    before = stamps(folder)
    mistyped = run(cases, tmp_path, LabelScheme(structures=("pnacreas",)), folds=2)
    assert (list(mistyped.failures), stamps(folder)) == (["c0", "c1"], before)
    assert "left as it was" in mistyped.remarks[-1]
    assert run(cases, tmp_path).converted == []


def test_a_label_that_was_edited_in_the_data_set_is_kept_aside_and_named(tmp_path):
    cases = [nifti_case(tmp_path, 0)]
    (run(cases, tmp_path).folder / "labelsTr" / "c0.nii.gz").write_bytes(b"corrected")
    again = run(cases, tmp_path)
    assert "edited in the data set and were converted again: c0" in again.remarks[0]
    assert [file.read_bytes() for file in again.key.parent.glob("set_aside/*/labelsTr/*")] == [b"corrected"]


def test_an_unset_raw_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("nnUNet_raw")
    with pytest.raises(PancreasError, match="nnUNet_raw is not set"):
        run([nifti_case(tmp_path, 0)], tmp_path)
