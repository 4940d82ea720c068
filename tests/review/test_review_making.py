import base64
import errno
import io
import json
import shutil
from itertools import pairwise
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree
from skimage.measure import find_contours

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.output import staging_folder
from nnunet_pancreas.files import write_text
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import regularise, reorient
from nnunet_pancreas.imaging.volume_files import read_volume, write_nifti
from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.phantoms import abdomen_phantom, write_dicom_series
from nnunet_pancreas.review.key import Key
from nnunet_pancreas.review.making import make_review
from nnunet_pancreas.review.stacks import Stack
from nnunet_pancreas.review.tracing import trace

CASE = "Tanaka_1957"


def files_in(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and file.name != "lock"]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def shown(study, case):
    script = (study.page() / "data" / f"{study.key()['cases'][case]['alias']}.js").read_text()
    return json.loads(script[script.index("{") : script.rindex(")")])


def points_mm(line):
    return np.reshape(line, (-1, 2)) / 10


@pytest.mark.parametrize("count", [1, 2, 7, 82])
def test_order_is_balanced_and_keeps_a_cases_outlines_apart(count):
    cases = [f"case{number}" for number in range(count)]
    for seed in range(10):
        items = Key.draw(cases, Random(seed)).items
        places = {(item.case, item.origin): place for place, item in enumerate(items)}
        gaps = np.array([places[case, "automatic"] - places[case, "manual"] for case in cases])
        assert len(items) == 2 * count
        assert np.abs(gaps).min() > count // 2
        assert abs(np.sign(gaps).sum()) <= 1


def test_place_and_neighbour_say_nothing_of_origin():
    keys = [Key.draw(list("abcdefghijklmnopqrstu"), Random(seed)) for seed in range(600)]
    is_manual = np.array([[item.origin == "manual" for item in key.items] for key in keys])
    assert np.abs(is_manual.mean(axis=0) - 0.5).max() < 0.08
    assert np.mean([first == second for row in is_manual for first, second in pairwise(row)]) == pytest.approx(
        0.5, abs=0.04
    )
    assert Key.draw(list("abcdefghijklmnopqrstu")).items != Key.draw(list("abcdefghijklmnopqrstu")).items


def test_the_page_is_the_same_to_the_byte_if_manual_and_automatic_change_places(study):
    """So nothing in it, be it source, name, size or slice range, can tell one from the other."""
    before, key = files_in(study.page()), study.key()
    for case in (CASE, "Lindqvist_1948"):
        manual, automatic = (study.root / folder / f"{case}.nii.gz" for folder in ("labels", "masks"))
        contents = manual.read_bytes(), automatic.read_bytes()
        automatic.write_bytes(contents[0])
        manual.write_bytes(contents[1])
        first, second = (item for item in key["items"] if item["case"] == case)
        first["origin"], second["origin"] = second["origin"], first["origin"]
    (study.root / "review" / "key.json").write_text(json.dumps(key))
    shutil.rmtree(study.page())
    study.make()
    assert files_in(study.page()) == before


def test_each_outline_is_where_its_mask_is_and_the_key_names_it(shared_study):
    content = shown(shared_study, CASE)
    origins = [item["origin"] for item in shared_study.key()["items"] if item["case"] == CASE]
    outlines = dict(zip(origins, content["outlines"], strict=True))
    first_slices = {origin: [bool(lines) for lines in outline].index(True) for origin, outline in outlines.items()}
    assert first_slices["manual"] - first_slices["automatic"] == 3  # the prediction was moved up, and to the left
    rightmost = {o: max(points_mm(one)[:, 0].max() for lines in outlines[o] for one in lines) for o in origins}
    assert rightmost["automatic"] - rightmost["manual"] == pytest.approx(4 * 3.25, abs=0.1)
    assert first_slices["automatic"] * 4 >= 15


@pytest.mark.parametrize("stored", ["LPS", "RAI", "SRP"])
def test_picture_and_outline_agree_in_radiological_view(stored):
    affine = np.eye(4)
    affine[:3, :3] = np.diag([5.0, 1.0, 2.0])[::-1]
    geometry = Geometry.from_affine((6, 100, 60), affine)
    mask = np.zeros(geometry.shape, np.uint8)
    mask[4, 10:30, 40:55] = 1  # near the head, the front and the patient's left
    mask, geometry = reorient(mask, geometry, stored)
    scan = Scan(mask.astype(np.int16) * 400 - 160, geometry)
    content = Stack.cut(scan, [LabelMap(mask, geometry)] * 2, None).for_page()
    assert (content["width"], content["height"]) == (1200, 1000)
    (line,) = content["outlines"][0][1]
    assert [*points_mm(line).min(axis=0), *points_mm(line).max(axis=0)] == pytest.approx([80, 10, 110, 30], abs=0.1)
    rows, columns = np.nonzero(np.asarray(Image.open(io.BytesIO(base64.b64decode(content["slices"][1])))) > 128)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (10, 29, 40, 54)


def test_stairs_of_a_coarse_grid_go_while_specks_and_holes_stay():
    def roundness(points):
        """How far the line turns in all, in full turns: 1 for anything convex."""
        steps = np.diff(np.vstack([points, points[:2]]), axis=0) @ [1, 1j]
        return np.abs(np.angle(steps[1:] / steps[:-1])).sum() / (2 * np.pi)

    spacing_mm = np.array([0.7, 0.7])
    fine = np.hypot(*(np.indices((90, 90)) - 44.3)) < 30
    coarse = fine[1::3, 1::3].repeat(3, axis=0).repeat(3, axis=1)
    stairs = (find_contours(coarse, 0.5)[0][:, ::-1] + 0.5) * spacing_mm
    (line,) = map(points_mm, trace(coarse, spacing_mm))
    assert roundness(stairs[:-1]) > 10
    assert roundness(line[::3]) < 2.5
    assert KDTree(stairs).query(line)[0].max() < 1.1

    fine[2, 3], fine[44, 44] = True, False
    widths_mm = sorted(np.ptp(points_mm(line)[:, 0]) for line in trace(fine, spacing_mm))
    assert widths_mm == pytest.approx([0.6, 0.6, 42], abs=0.3)


def test_a_far_stray_piece_is_in_view():
    scan, label = abdomen_phantom(0, (48, 120, 130))
    stray = label.labels.copy()
    stray[0, -1, -1] = 1
    stack = Stack.cut(scan, [label, LabelMap(stray, scan.geometry)], (15, 15))
    assert [mask.sum() for mask in stack.masks] == [label.labels.sum(), stray.sum()]
    assert stack.hu.size < scan.hu.size / 2


def test_uneven_dicom_with_a_straightened_mask_leaves_no_identifier(tmp_path):
    scan, label = abdomen_phantom()
    origins = scan.geometry.slice_origins_mm + np.outer(np.maximum(np.arange(32) - 15, 0), [0, 0, 2])
    uneven = Geometry(scan.geometry.shape, origins, scan.geometry.row_step_mm, scan.geometry.column_step_mm)
    tags = {"PatientName": "Yamada^Hanako", "PatientID": "MRN-77120345"}
    write_dicom_series(Scan(scan.hu, uneven), tmp_path / "ct" / CASE, **tags)
    straight = regularise(LabelMap(label.labels, uneven))
    for folder in ("drawn", "found"):
        write_nifti(tmp_path / folder / f"{CASE}.nii.gz", straight.labels, straight.geometry)
    review = make_review(tmp_path / "found", tmp_path / "drawn", tmp_path / "out", scans=tmp_path / "ct", workers=0)
    files = files_in(review.page.parent)
    everything = b" ".join([*files.values(), *map(str.encode, files)]).decode()
    assert review.outlines == 2
    for secret in (CASE, "Yamada", "MRN-77120345", "manual", "automatic", ".nii", tmp_path.name):
        assert secret not in everything


def test_making_it_again_restores_the_same_review_and_keeps_other_files(study):
    (study.page() / "ratings.json").write_text("a reader's")
    before = files_in(study.root / "review")
    (study.page() / "index.html").unlink()
    mask, geometry = read_volume(study.root / "masks" / f"{CASE}.nii.gz")
    write_nifti(study.root / "masks" / f"{CASE}.nii.gz", *reorient(mask, geometry, "RAI"))
    review = study.make()
    assert not review.is_new
    assert files_in(study.root / "review") == before
    assert any("empty" in remark and "Lindqvist_1948" in remark for remark in review.remarks)
    assert any("missing" in remark and "Moreau_1971" in remark for remark in review.remarks)


def change_a_voxel(study):
    mask, geometry = read_volume(study.root / "masks" / f"{CASE}.nii.gz")
    mask = mask.copy()
    mask[tuple(np.argwhere(mask)[50])] = 0
    write_nifti(study.root / "masks" / f"{CASE}.nii.gz", mask, geometry)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (change_a_voxel, {}, f"changed: {CASE}\\)"),
        (lambda study: None, {"whole_scans": True}, "other scans, outlines or options"),
        (lambda study: (study.root / "labels" / f"{CASE}.nii.gz").unlink(), {}, f"added or gone: {CASE}"),
        (lambda study: (study.root / "review" / "key.json").unlink(), {}, "Put the key back"),
        (lambda study: (study.root / "review" / "key.json").write_text("{}"), {}, "no key file"),
        (lambda study: (study.root / "images" / f"{CASE}_0000.nii.gz").unlink(), {}, f"No scan was found for {CASE}"),
        (lambda study: (study.root / "masks" / f"{CASE}.nii.gz").write_text("x"), {}, f"{CASE} cannot be shown"),
    ],
)
def test_a_review_is_never_replaced_by_another(study, change, options, message):
    change(study)
    before = files_in(study.root / "review")
    with pytest.raises(PancreasError, match=message):
        study.make(**options)
    assert files_in(study.root / "review") == before


def test_a_mask_of_another_scan_or_the_references_twice_are_refused(study):
    _, other = abdomen_phantom(0, (40, 70, 90), (4.0, 3.5, 3.5))
    write_nifti(study.root / "masks" / f"{CASE}.nii.gz", other.labels, other.geometry)
    with pytest.raises(PancreasError, match=f"{CASE} cannot be shown"):
        study.make("new")
    assert not files_in(study.root / "new")
    with pytest.raises(PancreasError, match="the same files"):
        make_review(study.root / "labels", study.root / "labels", study.root / "new")


def test_labels_that_match_nothing_and_partly_outlined_references_are_refused(study):
    with pytest.raises(PancreasError, match="Every automatic outline is empty"):
        study.make("new", prediction_labels=[7])
    mask, geometry = read_volume(study.root / "labels" / f"{CASE}.nii.gz")
    mask = mask.copy()
    mask[:22] = 2
    write_nifti(study.root / "labels" / f"{CASE}.nii.gz", mask, geometry)
    labels = {"background": 0, "pancreas": 1, "ignore": 2}
    (study.root / "labels" / "dataset.json").write_text(json.dumps({"labels": labels}))
    with pytest.raises(PancreasError, match="unlabelled parts"):
        study.make("new")


def test_one_run_at_a_time_and_no_images_stay_from_a_killed_one(study):
    before = files_in(study.root / "review")
    with staging_folder(study.root / "review", ".making") as staging, pytest.raises(PancreasError, match="Another run"):
        study.make()
    write_text(staging / "data" / "left.js", "slices")
    study.make()
    assert files_in(study.root / "review") == before
    assert study.key()["notices"] == ["Of 4 automatic outlines, 2 missing or empty were rated like any other."]


def test_a_full_disk_is_not_blamed_on_a_case(study, monkeypatch):
    monkeypatch.setattr("nnunet_pancreas.review.page.write_text", Mock(side_effect=OSError(errno.ENOSPC, "full")))
    with pytest.raises(OSError, match="full"):
        study.make("new")
    assert not files_in(study.root / "new")
