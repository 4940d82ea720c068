"""One tiny grid with nothing in the place of nnU-Net, `evaluate` or `compare`."""

import csv
import sys
from multiprocessing.pool import ThreadPool

import pytest

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json, write_text
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.phantoms import abdomen_phantom
from nnunet_pancreas.study import api
from nnunet_pancreas.study.api import ExternalTest, Overrides, Study, _check_trainers, run_study
from nnunet_pancreas.study.external import Prediction


def write_dataset(folder, seeds):
    for number, seed in enumerate(seeds):
        scan, label = abdomen_phantom(seed, (16, 32, 40), (8, 7, 7.5))
        write_nifti(folder / "imagesTr" / f"case{number}_0000.nii.gz", scan.hu, scan.geometry)
        write_nifti(folder / "labelsTr" / f"case{number}.nii.gz", label.labels, scan.geometry)
    description = {"channel_names": {"0": "CT"}, "labels": {"background": 0, "pancreas": 1}, "file_ending": ".nii.gz"}
    write_json(folder / "dataset.json", description | {"numTraining": len(seeds)})


@pytest.fixture
def planned(tmp_path, monkeypatch):
    from nnunetv2.experiment_planning.plan_and_preprocess_entrypoints import plan_and_preprocess_entry

    write_dataset(raw := tmp_path / "raw" / "Dataset007_Test", range(4))
    write_json(raw / "splits_final.json", [{"train": ["case0", "case1"], "val": ["case2", "case3"]}])
    monkeypatch.setattr("nnunetv2.utilities.utils.Pool", ThreadPool)
    monkeypatch.setattr(sys, "argv", ["plan", "-d", "7", "-pl", "PancreasPlanner", "-c", "3d_refine", "-np", "1"])
    plan_and_preprocess_entry()


def rows(file):
    with file.open(encoding="utf-8-sig") as table:
        return list(csv.DictReader(table))


def test_a_grid_is_trained_evaluated_and_compared(planned, tmp_path):
    overrides = Overrides(recipes=("BasicUNet3D", "ResidualUNet3D"), configuration="3d_locate", width=0.05, steps=2)
    outcome = run_study(Study.define("lim", 7, tmp_path / "out", overrides), devices=["cpu"])
    assert outcome.is_complete, outcome
    runs = rows(tmp_path / "out" / "runs.csv")
    assert [(run["state"], run["width"], run["steps"], run["seed"]) for run in runs] == [("done", "0.05", "2", "0")] * 2
    *evaluations, comparison = outcome.reports
    for job, evaluation in zip(outcome.jobs, evaluations, strict=True):
        by_nnunet = read_json(job.folder / "validation" / "summary.json")["metric_per_case"]
        expected = [case["metrics"]["1"]["Dice"] for case in by_nnunet]
        assert [float(case["dice"]) for case in rows(evaluation / "cases.csv")] == pytest.approx(expected, abs=1e-4)
    assert list(read_json(comparison / "comparison.json")["runs"]) == ["BasicUNet3D", "ResidualUNet3D"]
    assert not (tmp_path / "results").exists()

    write_dataset(tmp_path / "raw" / "Dataset008_Other", [9])
    located = ExternalTest("8", outcome.jobs[0].folder)
    with pytest.raises(PancreasError, match="takes no --locator"):
        Study.define("lim", 7, tmp_path / "out", overrides, located)
    boxed = Study.define("lim", 7, tmp_path / "out", external=located)
    command = Prediction.of(boxed.trainings["BasicUNet3D"], boxed.test, boxed.output).command("cpu")
    assert command[command.index("--locator") + 1] == str(located.locator)
    assert not any("labelsTr" in argument for argument in command)


@pytest.mark.parametrize(
    ("trainer", "setting", "message"),
    [
        ("nnUNetTrainerPancrea", "", "finds no trainer nnUNetTrainerPancrea"),
        ("nnUNetTrainerPancreas", "width = 0.5", "would ignore width"),
        ("nnUNetTrainer", "minutes = 5", "would ignore minutes"),
    ],
)
def test_a_setting_is_never_ignored(bench, tmp_path, monkeypatch, trainer, setting, message):
    monkeypatch.setattr(api, "_check_trainers", _check_trainers)  # the bench's data set spares the planning
    write_text(tmp_path / "grid.toml", f"trainers = '{trainer}'\nconfigurations = '2d'\n{setting}")
    with pytest.raises(PancreasError, match=message):
        run_study(Study.define(tmp_path / "grid.toml", 7, tmp_path / "out"), devices=["cpu"])
    assert not (tmp_path / "out").exists()
