import os
import shutil
from datetime import datetime

import numpy as np
import pytest
import torch
from evaluation.kit import GRID, SHAPE, block, column, write_masks
from inference_models import configuration, write_model
from pytest import approx

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.api import evaluate
from nnunet_pancreas.evaluation.comparison import compare
from nnunet_pancreas.evaluation.inputs import pair_cases
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.inference.checkpoints import load_network
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.nnunet.reference_box import NOTICE, mark_summary
from nnunet_pancreas.review.making import make_review
from nnunet_pancreas.review.results import write_results
from nnunet_pancreas.review.tally import tally_review

pytestmark = pytest.mark.usefixtures("no_figures")
SPLITS = [{"train": ["c", "d"], "val": ["a", "b"]}, {"train": ["a", "b"], "val": ["c", "d"]}]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A stock run of two folds, whose cases a to d have Dice 1 to 0.7."""
    run = write_model(tmp_path / "results", configuration(), folds=(0, 1))
    dataset = tmp_path / "preprocessed" / read_json(run / "plans.json")["dataset_name"]
    monkeypatch.setenv("nnUNet_preprocessed", str(dataset.parent))
    write_json(dataset / "splits_final.json", SPLITS)
    references = write_masks(dataset / "gt_segmentations", dict.fromkeys("abcd", block()))
    for fold, split in enumerate(SPLITS):
        masks = {name: block("abcd".index(name)) for name in split["val"]}
        cases = [{"reference_file": str(references / f"{name}.nii.gz")} for name in masks]
        write_json(write_masks(run / f"fold_{fold}" / "validation", masks) / "summary.json", {"metric_per_case": cases})
    return run


def write_log(fold, *events):
    (fold / "training_log_1.txt").write_text(
        "".join(f"2020-01-01 00:00:0{i}.000001: {e}\n" for i, e in enumerate(events))
    )
    return fold / "training_log_1.txt"


def test_all_folds_with_the_parameter_count(run, tmp_path):
    found, model = evaluate(run, None, tmp_path / "out"), load_model(run)
    assert column(found, "dice") == approx({"a": 1, "b": 0.9, "c": 0.8, "d": 0.7})
    assert found.summary["dice_by_fold"]["1"]["mean"] == approx(0.75)
    assert (found.summary["trained_on"], found.summary["notices"]) == (0, [])
    network = load_network(model.plans, model.weights_files[0])
    assert found.summary["parameters"] == sum(weights.numel() for weights in network.parameters())


def test_one_fold_says_that_it_is_not_all(run, tmp_path):
    for predictions, folds in ((run, [1]), (run / "fold_1" / "validation", None)):
        found = evaluate(predictions, None, tmp_path / "out", folds=folds)
        assert list(column(found, "dice")) == ["c", "d"]
        assert "incomplete: of 2 folds, it lacks 0" in found.summary["notices"][0]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda fold: (fold / "checkpoint_final.pth").unlink(), "training has not ended"),
        (lambda fold: (fold / "checkpoint_latest.pth").touch(), "training has not ended"),
        (lambda fold: (fold / "validation" / "summary.json").unlink(), "validation has not ended"),
        (lambda fold: os.utime(fold / "validation" / "summary.json", (1, 1)), "trained since"),
        (lambda fold: write_log(fold, "Mean Validation Dice: 0.8", "Epoch 0"), "trained since"),
    ],
)
def test_unfinished_and_stale_folds_are_refused(run, spoil, message):
    spoil(run / "fold_1")
    with pytest.raises(PancreasError, match=f"(?s)fold 1: .*{message}.*--folds 0"):
        pair_cases(run)
    assert len(pair_cases(run, folds=[0]).cases) == 2


def test_a_copy_that_lost_its_times_is_not_stale(run):
    log = write_log(run / "fold_1", "Epoch 0", "Mean Validation Dice: 0.8")
    os.utime(run / "fold_1" / "validation" / "summary.json", (1, 1))
    assert len(pair_cases(run).cases) == 4
    os.utime(log, (1, datetime(2020, 1, 1).timestamp()))
    with pytest.raises(PancreasError, match="trained since"):
        pair_cases(run)


def test_a_changed_split_or_a_doubled_case_is_refused(run, tmp_path):
    splits = next(tmp_path.rglob("splits_final.json"))
    write_json(splits, SPLITS[::-1])
    with pytest.raises(PancreasError, match="stale"):
        pair_cases(run)
    splits.unlink()
    shutil.copytree(run / "fold_0", run / "fold_2")
    with pytest.raises(PancreasError, match="count twice"):
        pair_cases(run)


def test_the_checkpoint_knows_better_than_the_split(run, tmp_path):
    from nnunet_pancreas.trainers.safe_run import TRAINED_ON_KEY

    file = run / "fold_0" / "checkpoint_final.pth"
    checkpoint = torch.load(file, weights_only=False)
    checkpoint["init_args"][TRAINED_ON_KEY] = ["b", "c"]
    torch.save(checkpoint, file)
    os.utime(file, (1, 1))
    found = evaluate(run, None, tmp_path / "out")
    assert column(found, "trained_on") == {"a": False, "b": True, "c": False, "d": False}
    assert found.summary["dice_by_training"]["others"]["mean"] == approx(2.5 / 3)


def test_an_external_set_is_checked_against_every_fold_used(run, score):
    masks = [dict.fromkeys(["a", "c", "new"], block())] * 2
    assert column(score(*masks), "trained_on") == dict.fromkeys(masks[0])
    assert column(score(*masks, model=run), "trained_on") == {"a": True, "c": True, "new": False}
    assert column(score(*masks, model=run, folds=[0]), "trained_on") == {"a": False, "c": True, "new": False}


def test_a_pseudonym_is_flagged_only_on_the_training_cases_grid(run, score, tmp_path):
    names = ["case_0001", "case_0002", "case_0003", "case_0004", "Kim"]
    splits = next(tmp_path.rglob("splits_final.json"))
    write_json(splits, [{"train": names, "val": []}] * 2)
    labels = splits.with_name("gt_segmentations")
    elsewhere = Geometry.from_affine(SHAPE, GRID.affine + np.outer([0, 0, 41, 0], [0, 0, 0, 1]))
    write_masks(labels, {"case_0001": block(), "Kim": block()}, elsewhere)
    corrected, turned = reorient(block(1), GRID, "RAI")
    write_masks(labels, {"case_0002": corrected}, turned)
    write_masks(labels, {"case_0003": block()[:8]}, Geometry.from_affine((8, *SHAPE[1:]), GRID.affine))
    found = score(*[dict.fromkeys(names, block())] * 2, model=run)  # case_0004 has no label to compare
    assert column(found, "trained_on") == dict.fromkeys(names, True) | {"case_0001": False}


def test_a_box_from_the_reference_stays_marked(run, tmp_path):
    plain = evaluate(run, None, tmp_path / "plain")
    mark_summary(run / "fold_1" / "validation" / "summary.json")
    boxed = evaluate(run, None, tmp_path / "boxed")
    assert column(boxed, "box_from_reference_label") == {"a": False, "b": False, "c": True, "d": True}
    compared = compare({"plain": plain.folder, "boxed": boxed.folder}, tmp_path / "compared")
    for folder in (boxed.folder, compared.folder):
        for name in ("tables.md", "tables.tex", "report.html"):
            assert NOTICE in (folder / name).read_text(encoding="utf-8")


def test_references_given_to_prediction_are_marked(score, tmp_path):
    arguments = {"folder_with_segs_from_prev_stage": str(tmp_path / "labelsTs")}
    write_json(tmp_path / "predictions" / "predict_from_raw_data_args.json", arguments)
    assert score({"a": block()}, {"a": block()}).summary["notices"] == [NOTICE]


def test_a_first_stages_training_cases_count_too(run, score, tmp_path):
    box = {"pancreas_preprocessing": {"box_margin_mm": 20}}
    refiner = write_model(run.parent, configuration(**box), "3d_refine")  # it trained on c and d
    masks = [dict.fromkeys(["a", "c", "new"], block())] * 2
    assert column(score(*masks, model=refiner), "trained_on") == {"a": None, "c": True, "new": None}
    found = score(*masks, model=refiner, locator=run / "fold_1")
    assert column(found, "trained_on") == {"a": True, "c": True, "new": False}
    assert "or its first stage trained on 2 of the 3" in found.summary["notices"][0]
    write_model(run.parent, configuration(), "3d_locate", folds=(0, 1))
    assert column(score(*masks, model=refiner), "trained_on") == column(found, "trained_on")


def test_a_reviews_tables_carry_the_notices(run, tmp_path):
    mark_summary(run / "fold_1" / "validation" / "summary.json")
    scans = write_masks(tmp_path / "scans", dict.fromkeys("cd", block().astype(np.int16) * 300 - 100))
    make_review(run, None, tmp_path / "review", scans=scans, folds=[1], workers=0)
    notices = evaluate(run, None, tmp_path / "out", folds=[1]).summary["notices"]
    key = read_json(tmp_path / "review" / "key.json")
    ratings = {"format": "nnunet-pancreas review ratings", "version": 1, "reader": "A", "saved": "", "scores": [5] * 4}
    write_json(tmp_path / "a.json", ratings | {"review": key["review"]})
    write_results(tally_review(tmp_path / "review", [tmp_path / "a.json"]), tmp_path / "rated")
    assert NOTICE in notices and read_json(tmp_path / "rated" / "summary.json")["notes"] == notices
    assert NOTICE in (tmp_path / "rated" / "tables.tex").read_text(encoding="utf-8")


def test_a_review_keeps_a_notice_that_a_later_call_cannot_know_of(run, tmp_path):
    folders = [write_masks(tmp_path / name, {"c": block()}) for name in ("masks", "labels")]
    write_masks(tmp_path / "images", {"c": block().astype(np.int16) * 300 - 100})
    for model, expected in ((None, 0), (run, 1), (None, 1)):
        review = make_review(*folders, tmp_path / "review", model=model, workers=0)
        assert str(read_json(review.key)["notices"]).count("trained on 1 of the 1") == expected


@pytest.mark.parametrize(
    ("typed", "is_marked"), [("drawn", True), ("D:\\study\\drawn\\", True), ("boxes/drawn", False)]
)
def test_references_are_recognised_in_a_path_that_was_typed_elsewhere(tmp_path, monkeypatch, typed, is_marked):
    monkeypatch.chdir(write_masks(tmp_path / "p", {"a": block()}))
    (tmp_path / "p" / "boxes" / "drawn").mkdir(parents=True)
    write_json(tmp_path / "p" / "predict_from_raw_data_args.json", {"folder_with_segs_from_prev_stage": typed})
    (case,) = pair_cases(tmp_path / "p", write_masks(tmp_path / "drawn", {"a": block()})).cases
    assert case.box_from_reference == is_marked
