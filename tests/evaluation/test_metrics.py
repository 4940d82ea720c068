import sys

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
import surface_distance
from evaluation.kit import GRID, SHAPE, block, column, write_masks
from pytest import approx
from scipy import ndimage
from scipy.spatial.distance import cdist

from nnunet_pancreas.analysis.nearest import nearest_distances_mm
from nnunet_pancreas.analysis.surfaces import Surface, surface_scores
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.api import evaluate
from nnunet_pancreas.files import write_json
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volume_files import read_volume

pytestmark = [pytest.mark.usefixtures("no_figures"), pytest.mark.filterwarnings("ignore::DeprecationWarning")]


def blob(seed):
    return ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(SHAPE), 1.5) > 0.05


def by_others(reference, predicted, spacing_mm):
    from nnunetv2.evaluation.evaluate_predictions import compute_tp_fp_fn_tn

    hits, extra, missed, rest = compute_tp_fp_fn_tn(reference, predicted)
    itk = sitk.LabelOverlapMeasuresImageFilter()
    itk.Execute(*(sitk.GetImageFromArray(mask.astype(np.uint8)) for mask in (reference, predicted)))
    distances = surface_distance.compute_surface_distances(reference, predicted, spacing_mm)
    planes = [(one, other) for one, other in zip(reference, predicted, strict=True) if one.any() or other.any()]
    return {
        "dice": itk.GetDiceCoefficient(),
        "jaccard": itk.GetJaccardCoefficient(),
        "sensitivity": hits / (hits + missed),
        "specificity": rest / (rest + extra),
        "precision": hits / (hits + extra),
        "surface_dice": surface_distance.compute_surface_dice_at_tolerance(distances, 3.1),
        "hd95_mm": surface_distance.compute_robust_hausdorff(distances, 95),
        "slice_dice": np.mean([surface_distance.compute_dice_coefficient(*pair) for pair in planes]),
        "predicted_ml": predicted.sum() * np.prod(spacing_mm) / 1000,
    }


def test_ragged_masks_that_touch_the_edge_as_in_other_programs(score):
    references, predictions = {"a": blob(0), "b": block() > 0}, {"a": blob(0) ^ blob(1), "b": blob(2)}
    for row in score(predictions, references, tolerance_mm=3.1).cases:
        expected = by_others(references[row["case"]], predictions[row["case"]], GRID.spacing_mm)
        assert {name: row[name] for name in expected} == approx(expected)


def test_real_glands_as_in_other_programs(real_data, tmp_path):
    expected = {}
    for file in sorted((real_data / "crops" / "labels").iterdir())[:3]:
        (labels, grid), name = read_volume(file), file.name.removesuffix(".nii.gz")
        predicted = np.roll(labels == 1, (1, -2), (0, 2))
        write_masks(tmp_path / "references", {name: labels}, grid)
        write_masks(tmp_path / "predictions", {name: predicted}, grid)
        expected[name] = by_others(labels > 0, predicted, grid.spacing_mm)
    for row in evaluate(tmp_path / "predictions", tmp_path / "references", tmp_path / "out", tolerance_mm=3.1).cases:
        assert {name: row[name] for name in expected[row["case"]]} == approx(expected[row["case"]], rel=1e-5)


def test_spheres_are_as_far_apart_as_their_radii():
    spacing_mm = np.array([1.5, 1, 0.8])
    radii_mm = np.linalg.norm((np.indices((36, 52, 64)).T - (18, 26, 32)) * spacing_mm, axis=-1).T
    inner, outer = (Surface.of(radii_mm < mm, np.zeros(3, int), np.diag(spacing_mm)) for mm in (15, 21))
    assert surface_scores(inner, outer, 3) == (0, approx(6, abs=0.6))
    assert surface_scores(inner, outer, 8)[0] == approx(1)


def test_missing_and_empty_predictions_count(score):
    found = score({"a": block(2), "b": block(value=0), "spare": block()}, dict.fromkeys("abc", block()))
    assert column(found, "status") == {"a": "ok", "b": "empty", "c": "missing"}
    for name in ("dice", "precision", "sensitivity"):
        assert found.summary["metrics"][name]["mean"] == approx(0.8 / 3)
    assert column(found, "hd95_mm")["c"] == approx(np.linalg.norm([60, 80, 60]))
    assert found.summary["volumetry"]["bland_altman_ml"]["bias"]["value"] == approx(-32 / 3)
    assert "spare" in found.summary["remarks"][0]
    assert "1 missing and 1 empty" in (found.folder / "tables.md").read_text(encoding="utf-8")


def test_references_without_a_pancreas(score):
    nothing = block(value=0)
    found = score({"a": block(), "b": block(), "c": nothing}, {"a": block(), "b": nothing, "c": nothing, "d": nothing})
    assert column(found, "dice") == {"a": 1, "b": 0, "c": None, "d": 0}
    assert "reference alone is empty count with Dice 0: 1" in (found.folder / "tables.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("stored", ["RAS", "SLA", "AIR"])
@pytest.mark.parametrize("turned", ["predictions", "references"])
def test_another_orientation_gives_the_same_scores(score, tmp_path, stored, turned):
    masks = {"predictions": blob(3), "references": block()}
    expected = score({"a": masks["predictions"]}, {"a": masks["references"]}).cases[0]
    for name, mask in masks.items():
        mask, grid = reorient(mask, GRID, stored if name == turned else "LPS")
        write_masks(tmp_path / name, {"a": mask}, grid)
    found = evaluate(tmp_path / "predictions", tmp_path / "references", tmp_path / "turned").cases[0]
    assert found | {"surface_dice": 0} == approx(expected | {"surface_dice": 0})
    assert found["surface_dice"] == approx(expected["surface_dice"], abs=0.002)


def test_other_formats_and_names(score, tmp_path):
    score({"a": block(1)}, {"a": block(), "b": block(), "c": block()})
    folder = tmp_path / "predictions"
    image = sitk.ReadImage(folder / "a.nii.gz")
    sitk.WriteImage(image[1:20, 2:15, 1:9], folder / "B_0000.nrrd")
    nibabel.save(
        nibabel.Nifti1Image(block(1).T.astype("f4"), nibabel.load(folder / "a.nii.gz").affine), folder / "c.nii"
    )
    for stray in ("a.seg.nrrd", "._a.nii.gz", "volumes.csv"):
        (folder / stray).write_text("not read")
    assert column(score({}, {}), "dice") == approx(dict.fromkeys("abc", 0.9))
    sitk.WriteImage(image, folder / "a.mha")
    with pytest.raises(PancreasError, match="two masks of one case"):
        score({}, {})


def test_foreign_and_damaged_masks_are_refused_together(score, tmp_path):
    moved = GRID.affine + np.outer([0, 0, 40, 0], [0, 0, 0, 1])
    folder = write_masks(tmp_path / "predictions", {"a": block(value=0)}, Geometry.from_affine(SHAPE, moved))
    (folder / "b.nii.gz").write_bytes((folder / "a.nii.gz").read_bytes()[:-12])
    with pytest.raises(PancreasError, match=r"(?s)a\.nii\.gz: it is not on.*b\.nii\.gz"):
        score({}, dict.fromkeys("ab", block()))
    assert not (tmp_path / "out").exists()


def test_unrelated_names_are_refused(score):
    with pytest.raises(PancreasError, match="same name"):
        score({"PANCREAS_0001": block()}, {"label0001": block()})


def test_pancreas_and_tumour_are_merged_unless_chosen(score):
    masks = {"a": block()}, {"a": block() + block(columns=5)}
    merged = score(*masks)
    assert merged.cases[0]["dice"] == 1
    assert "merged 1 and 2" in merged.summary["remarks"][0]
    assert score(*masks, labels=[1]).cases[0]["dice"] == approx(2 / 3)


def test_many_organs_are_refused_until_chosen(score):
    masks = {"a": block(1)}, {"a": block(value=7) + block(11, 3)}
    with pytest.raises(PancreasError, match="It holds: 3, 7"):
        score(*masks)
    with pytest.raises(PancreasError, match="--prediction-labels"):
        score(*masks, labels=[7])
    with pytest.raises(PancreasError, match="No reference"):
        score(*masks, labels=[1])
    assert score(*masks, labels=[7], prediction_labels=[1]).cases[0]["dice"] == approx(0.9)


@pytest.mark.parametrize("labels", [{"liver": 1, "pancreas": 2}, {"0": "background", "1": "liver", "2": "pancreas"}])
def test_names_in_dataset_json_keep_another_organ_out(score, tmp_path, labels):
    write_json(tmp_path / "dataset.json", {"labels": labels})
    assert score({"a": block()}, {"a": block(value=2) + block(11)}).cases[0]["dice"] == 1


@pytest.mark.parametrize("described", [".", "predictions"])
def test_1_and_2_are_not_merged_where_the_other_folder_names_another_organ(score, tmp_path, described):
    write_json(tmp_path / described / "dataset.json", {"labels": {"liver": 1, "pancreas": 2}})
    masks = [{"a": block(value=2) + block(11)}] * 2
    with pytest.raises(PancreasError, match="It holds: 1, 2"):
        score(*masks)
    assert score(*masks, labels=[2]).cases[0]["dice"] == 1


def test_a_mask_without_names_is_not_empty_for_lacking_a_chosen_name(score, tmp_path):
    write_json(tmp_path / "dataset.json", {"labels": {"pancreas": 1, "tumour": 2}})
    masks = [{"a": block(), "b": block() + block(columns=5)}] * 2
    with pytest.raises(PancreasError, match=r"b\.nii\.gz.*--prediction-labels"):
        score(*masks, labels=["pancreas", "tumour"])
    assert column(score(*masks, labels=["pancreas", "tumour"], prediction_labels=[1, 2]), "dice") == {"a": 1, "b": 1}


def test_the_ignore_label_is_left_out(score, tmp_path):
    write_json(tmp_path / "dataset.json", {"labels": {"background": 0, "pancreas": 1, "ignore": 2}})
    partial, wild = block(), block()
    partial[4:], wild[4:] = 2, blob(4)[4:]
    found = score({"a": wild, "b": block(1)}, {"a": partial, "b": partial})
    row = found.cases[0]
    assert [row[name] for name in ("dice", "specificity", "surface_dice", "hd95_mm")] == approx([1, 1, 1, 0])
    assert (row["reference_ml"], found.summary["dice_by_volume"]["under 30 mL"]["n"]) == (None, 0)
    assert found.cases[1]["specificity"] == approx(1 - 16 / (4 * 20 * 24 - 160))


@pytest.mark.parametrize("seed", range(12))
def test_nearest_distances_equal_a_search_of_all_pairs_on_any_grid(seed):
    random = np.random.default_rng(seed)
    steps_mm = (np.eye(3) + seed % 2 * random.uniform(-0.3, 0.3, (3, 3))) * np.exp(random.uniform(-1.5, 2, 3))
    sources, targets = random.integers(-5, 35, (3, 500)), random.integers(5, 25, (3, 10 ** (seed % 3 + 1)))
    expected_mm = cdist((steps_mm @ sources).T, (steps_mm @ targets).T).min(axis=1)
    assert nearest_distances_mm(sources, targets, steps_mm) == approx(expected_mm)


def test_a_hidden_reference_is_not_passed_over_in_silence(score):
    found = score({"a": block()}, dict.fromkeys(["a", ".b", "._a"], block()))
    assert found.summary["remarks"][0].endswith("not used: .b.nii.gz.")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_in_another_encoding_is_refused(score):
    with pytest.raises(PancreasError, match="not Unicode"):
        score(*[{"김".encode("cp949").decode(errors="surrogateescape"): block()}] * 2)
