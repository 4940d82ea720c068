import shutil
import subprocess
import sys
import time

import psutil
import pytest

from nnunet_pancreas.cli import app
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import write_json, write_text
from nnunet_pancreas.study import scheduling, scores
from nnunet_pancreas.study.api import ExternalTest, Overrides, Study, study_status
from nnunet_pancreas.study.external import Prediction
from nnunet_pancreas.study.process import Slot

RUN_A_STUDY = """
import sys
from nnunet_pancreas.study import api
api._check_trainers = lambda study: None
api.run_study(api.Study.define(sys.argv[1], 7, sys.argv[2]), devices=["cpu"])
"""


def states(rows):
    return [f"{row.recipe}{row.fold} {row.state}" for row in rows]


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_failed_jobs_stop_no_other_and_are_retried(bench, capsys):
    write_text(bench.scripts / "A.0", "fail")
    write_text(bench.scripts / "B.0", "crash")
    command = ["study", str(bench.file("ABCD")), "-d", "7", "-o", str(bench.out), "-f", "0", "--devices", "cpu"]
    with pytest.raises(SystemExit, match="incomplete"):
        app(command)
    shown = capsys.readouterr().out
    assert "2 done, 2 failed" in shown and "RuntimeError: CUDA out of memory" in shown and "status 7" in shown
    assert "Traceback" in (bench.out / "logs" / "A_fold_0.log").read_text()
    assert bench.reported[-1] == ("validation/comparison", ["C", "D"])

    for script in bench.scripts.glob("?.0"):
        script.unlink()
    bench.calls(), bench.reported.clear()
    with pytest.raises(SystemExit) as end:
        app(command)
    assert not end.value.code
    assert bench.commands() == [f"2d 0 -tr {name} -p nnUNetPlans -device cpu --c" for name in "AB"]
    assert [name.rpartition("/")[2] for name, _ in bench.reported] == ["A", "B", "comparison"]
    assert bench.reported[-1][1] == list("ABCD")

    bench.reported.clear()
    assert bench.run(Study.last_in(bench.out)).is_complete
    assert not bench.calls() and not bench.reported


def test_a_killed_study_takes_its_job_along_and_resumes(bench):
    write_text(bench.scripts / "A.1", "hang")
    study = bench.define("A")
    with subprocess.Popen([sys.executable, "-c", RUN_A_STUDY, bench.file("A"), bench.out]) as running:
        try:
            wait_until(lambda: (bench.scripts / "calls").exists() and "A1 running" in states(study_status(study)))
            wait_until(lambda: (bench.scripts / "calls").read_text().count("\n") == 2)
            worker = psutil.Process(bench.calls()[-1]["pid"])
            with pytest.raises(PancreasError, match="A study is running"):
                bench.run(study)
        finally:
            running.kill()
    wait_until(lambda: "A1 stopped" in states(study_status(study)))
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    (bench.scripts / "A.1").unlink()
    assert states(bench.run(study).jobs) == ["A0 done", "A1 done"]
    assert bench.commands() == ["2d 1 -tr A -p nnUNetPlans -device cpu --c"]

    shutil.rmtree(study.trainings["A"][0].folder / "validation")
    assert bench.run(study).is_complete
    assert bench.commands() == ["2d 0 -tr A -p nnUNetPlans -device cpu --val"]


def test_other_settings_train_beside_the_earlier_run(bench, monkeypatch):
    monkeypatch.setattr(scheduling, "usable_cores", lambda: 7)
    first = bench.define("A", folds=(0,), steps=500, width=0.5)
    bench.run(first, jobs=2)
    (call,) = bench.calls()
    asked = [call["environment"][f"nnunet_pancreas_{name}"] for name in ("epochs", "iterations", "width")]
    assert (asked, call["cores"]) == (["2", "250", "0.5"], 3)
    before = files_of(first.trainings["A"][0].run)

    write_text(bench.scripts / "A.0", "fail")
    outcome = bench.run(bench.define("A", folds=(0,), steps=750, width=0.5))
    assert bench.commands() == ["2d 0 -tr A -p nnUNetPlans -device cpu"]
    assert files_of(first.trainings["A"][0].run) == before
    assert not outcome.reports and not list((bench.out / "validation").rglob("report.html"))
    assert len(list((bench.out / "earlier").rglob("report.html"))) == 1
    assert states(study_status(first)) == ["A0 done"]


def test_a_run_of_other_plans_split_labels_or_length_is_refused_and_kept(bench):
    study = bench.define("A", folds=(0,))
    bench.run(study)
    training, original = study.trainings["A"][0], files_of(bench.planned) | files_of(bench.out)
    changes = {
        "other plans": lambda: bench.edit("nnUNetPlans.json", lambda plans: plans["configurations"]["2d"].update(a=1)),
        "other split": lambda: bench.edit("splits_final.json", list.reverse),
        "other labels": lambda: write_text(bench.planned / "gt_segmentations" / "c.nii.gz", "corrected"),
        "trained further": lambda: write_json(training.folder / "run_length.json", {"steps_done": 9}),
        "not trained by `study`": (training.run / ".fold_0.study.json").unlink,
        "is damaged": lambda: write_text(training.run / ".fold_0.study.json", "{"),
    }
    for message, change in changes.items():
        change()
        before = files_of(bench.out)
        with pytest.raises(PancreasError, match=message):
            bench.define("A", folds=(0,) if message == "trained further" else (1,))
        assert files_of(bench.out) == before
        for file, content in original.items():
            file.write_bytes(content)
    bench.edit("nnUNetPlans.json", lambda plans: plans["configurations"].update(another={}))
    assert states(study_status(bench.define("A"))) == ["A0 done", "A1 waiting"]


def test_plans_that_change_while_a_job_waits_fail_it(bench):
    study = bench.define("A", folds=(0,))
    bench.edit("nnUNetPlans.json", lambda plans: plans.update(window=1))
    assert "planned again" in bench.run(study).jobs[0].failure
    assert not bench.calls()


def test_first_stages_come_first_and_their_failure_is_passed_on(bench):
    assert states(study_status(bench.define("A", "3d_refine", folds=(1,)))) == ["A_first_stage1 waiting", "A1 waiting"]
    write_text(bench.scripts / "A.0", "fail")
    rows = bench.run(bench.define("A", "3d_cascade_fullres", folds=(1,)), jobs=3).jobs
    assert states(rows) == ["A_first_stage0 failed", "A_first_stage1 done", "A1 failed"]
    assert [command.split()[0] for command in bench.commands()] == ["3d_lowres"] * 2


def test_a_failed_evaluation_stops_no_other(bench, monkeypatch):
    def evaluate(masks, references, output, **how):
        if output.name == "A":
            raise PancreasError("a mask is damaged")
        bench.report(masks, output)

    monkeypatch.setattr(scores, "_evaluate", evaluate)
    outcome = bench.run(bench.define(folds=(0,)))
    assert not outcome.is_complete and list(outcome.failed_reports.values()) == ["a mask is damaged"]
    assert [report.name for report in outcome.reports] == ["B"]


def test_a_report_is_written_again_after_another_validation_or_its_loss(bench):
    study = bench.define("A", folds=(0,))
    (report,) = bench.run(study).reports
    write_json(study.trainings["A"][0].folder / "validation" / "summary.json", {"made": "with --val_best"})
    bench.run(study)
    (report / "report.html").unlink()
    assert bench.run(study).reports == [report]
    assert len(bench.reported) == 3 and len(bench.calls()) == 1


def test_a_test_set_is_predicted_again_only_when_it_or_the_model_changes(bench):
    test = bench.raw_dataset("Dataset008_Other", "xy")
    assert states(bench.run(bench.define("A", "3d_lim", test="8", folds=(0,))).jobs) == ["A0 done", "Atest done"]
    assert f"-f 0 -prev_stage_predictions {test / 'labelsTr'} " in bench.commands()[-1]
    assert bench.run(bench.define("A", "3d_lim", test=str(test), folds=(0,))).is_complete
    assert not bench.calls()
    assert states(study_status(bench.define("A", "3d_lim", test="8")))[-1] == "Atest waiting"
    bench.raw_dataset("Dataset008_Other", "xyz")
    assert states(study_status(bench.define("A", "3d_lim", test="8", folds=(0,)))) == ["A0 done", "Atest waiting"]


def test_the_test_set_is_evaluated_with_its_model_even_if_names_are_shared(bench, monkeypatch):
    asked = []
    monkeypatch.setattr(scores, "_evaluate", lambda *folders, folds, model=None, **how: asked.append((model, folds)))
    bench.raw_dataset("Dataset008_Other", "xy")
    write_text(bench.planned / "gt_segmentations" / "case1.nii.gz", "another patient")
    bench.run(study := bench.define("A", test="8", folds=(0,)))
    assert asked == [(None, (0,)), (study.trainings["A"][0].run, (0,))]


def test_labels_are_refused_where_the_test_masks_would_have_them_merged(bench):
    bench.raw_dataset("Dataset008_Other", "xy")
    with pytest.raises(PancreasError, match="--labels cannot"):
        bench.run(bench.define("A", "3d_refine", test="8"), labels=["1"])
    assert not bench.out.exists()


def test_what_cannot_work_is_refused_before_anything_is_written(bench):
    def refused(message, *arguments, **options):
        with pytest.raises(PancreasError, match=message):
            bench.define(*arguments, **options)

    bench.raw_dataset("Dataset008_Other", "xc")
    refused(r"case1_0000\.nii\.gz is the same scan as .*case2_0000", test="8")
    refused("is the training set", test="7")
    refused("holds no data sets 9", test="9")
    refused(r"needs the folds \[2\], and Dataset007_Test has \[0, 1\]", folds=(2,))
    refused("no configuration 3d_compact", "A", "3d_compact")
    bench.edit("splits_final.json", lambda splits: splits[0]["train"].append("a"))
    refused("trains on a and validates on it")
    write_json(bench.root / "raw" / "Dataset007_Test" / "splits_final.json", [])
    refused("has changed since planning")
    (bench.root / "raw" / "Dataset007_Test" / "splits_final.json").unlink()
    assert not bench.out.exists()
    write_text(bench.out / "runs.csv", "mine")
    refused("holds other files", folds=(1,))


def test_a_gpus_number_counts_among_the_visible_ones(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert Slot("cuda:1", 4).environment == {"CUDA_VISIBLE_DEVICES": "1"}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5, 2")
    assert Slot("cuda:1", 4).environment == {"CUDA_VISIBLE_DEVICES": "2"}
    assert Slot("cuda", 4).environment == {}


def test_files_that_nnunet_left_half_written_do_not_stop_the_rerun(bench):
    write_text(bench.scripts / "A.0", "crash")
    bench.run(study := bench.define("A", folds=(0,)))
    (bench.scripts / "A.0").unlink()
    fold = study.trainings["A"][0].folder
    write_text(fold / "checkpoint_final.pth", "PK")
    (fold / "checkpoint_latest.pth").unlink()
    write_text(fold.parent / "plans.json", '{"data')
    assert bench.run(bench.define("A", folds=(0,))).is_complete
    assert bench.commands()[-1] == "2d 0 -tr A -p nnUNetPlans -device cpu"
    assert (fold / "checkpoint_final.damaged").read_text() == "PK"


def test_a_jobs_log_does_not_depend_on_the_locale(bench, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    bench.out = bench.root / "연구 1"
    (job,) = bench.run(bench.define("A", folds=(0,))).jobs
    assert job.state == "done" and "연구 1" in job.log.read_text(encoding="utf-8")


def test_without_the_raw_data_the_labels_show_a_training_case(bench):
    bench.raw_dataset("Dataset008_Other", "xc")
    shutil.rmtree(bench.root / "raw" / "Dataset007_Test")
    with pytest.raises(PancreasError, match=r"case1\.nii\.gz is the same scan as .*c\.nii\.gz"):
        bench.define(test="8")


def test_a_locator_that_has_seen_the_test_set_is_refused(bench, monkeypatch):
    from inference_models import configuration, write_model

    def define(test):
        external = ExternalTest(test, locator)
        return Study.define(bench.file("A", "3d_lim"), 7, bench.out, Overrides(folds=(0,)), external)

    locator = write_model(bench.root / "results", configuration())
    bench.raw_dataset("Dataset900_Test", "uvw")
    write_json(bench.root / "preprocessed/Dataset900_Test/splits_final.json", [{"train": ["case1"], "val": ["case2"]}])
    with pytest.raises(PancreasError, match="trained on Dataset900_Test, the test set"):
        define("900")
    bench.raw_dataset("Dataset008_Other", "vx")
    with pytest.raises(PancreasError, match=r"case0_0000.* as .*case1_0000.*on which the locator was trained"):
        define("8")

    bench.raw_dataset("Dataset008_Other", "wx")  # it only validated that one
    study, asked = define("8"), {}
    job = Prediction.of(study.trainings["A"], study.test, study.output)
    monkeypatch.setattr(Prediction, "is_done", True)
    monkeypatch.setattr(Study, "predictions", lambda study: {"A": job})
    monkeypatch.setattr(scores, "_evaluate", lambda *folders, **how: asked.update(how))
    scores.Scores(study, {scores.TEST: None}).update(scores.TEST, print)
    assert asked["locator"] == locator  # so that cases are flagged by name too
