import csv
import itertools

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.labels import (
    ChoiceNeededError,
    ForeignLabelError,
    LabelChoice,
    read_label,
    read_stack_by_instance_number,
    scans_for_label,
)
from nnunet_pancreas.imaging.scans import find_scans, read_scan

SEGMENT = "Segment{0}_Name:={1}\nSegment{0}_Layer:={2}\nSegment{0}_LabelValue:={3}\n"


def itk_image(voxels, scan):
    image = sitk.GetImageFromArray(voxels)
    image.SetSpacing(scan.geometry.spacing_mm[::-1].tolist())
    image.SetOrigin(scan.geometry.slice_origins_mm[0].tolist())
    return image


def saved(image, path):
    sitk.WriteImage(image, path)
    return path


def slicer_file(path, layers, scan, fields, start=(0, 0, 0)):
    """Written from Slicer's description of the format, in RAS as its older versions do."""
    dz, dy, dx = scan.geometry.spacing_mm
    x, y, z = (scan.geometry.affine @ [*start, 1])[:3]
    sizes = " ".join(map(str, layers[0].shape[::-1]))
    count, none, kind = (f"{len(layers)} ", "none ", "list ") if len(layers) > 1 else ("", "", "")
    header = (
        f"NRRD0004\ntype: unsigned char\ndimension: {3 + bool(count)}\nspace: right-anterior-superior\n"
        f"sizes: {count}{sizes}\nspace directions: {none}({-dx},0,0) (0,{-dy},0) (0,0,{dz})\n"
        f"kinds: {kind}domain domain domain\nencoding: raw\nspace origin: ({-x},{-y},{z})\n{fields}\n"
    )
    path.write_bytes(header.encode() + np.stack(layers, axis=-1).astype(np.uint8).tobytes())
    return path


@pytest.mark.parametrize("suffix", [".nii.gz", ".nii", ".nrrd", ".mha", ".mhd"])
@pytest.mark.parametrize("orientation", ["LPS", "RAI", "SRA", "PIL"])
def test_any_format_in_any_orientation(phantom, tmp_path, suffix, orientation):
    scan, truth = phantom
    path = saved(sitk.DICOMOrient(itk_image(truth, scan), orientation), tmp_path / f"label{suffix}")
    label = read_label(path, scan)
    assert np.array_equal(label.labels, truth)
    assert (label.notes, label.names) == ((), {1: "pancreas"})


@pytest.mark.parametrize(("dtype", "value"), [("uint8", 255), ("int16", 1000), ("float32", 0.99999), ("float64", 7)])
def test_one_value_of_any_type_is_the_pancreas(phantom, tmp_path, dtype, value):
    scan, truth = phantom
    path = saved(itk_image(truth.astype(dtype) * value, scan), tmp_path / "label.nii")
    assert np.array_equal(read_label(path, scan).labels, truth)


def test_values_are_merged_kept_or_mapped(phantom, tmp_path):
    scan, truth = phantom
    both = truth * (1 + (np.arange(95) > 50)).astype(np.uint8)
    path = saved(itk_image(both, scan), tmp_path / "both.nii")
    merged = read_label(path, scan)
    assert np.array_equal(merged.labels, truth)
    assert merged.notes == ("merged 1 and 2",)
    assert np.array_equal(read_label(path, scan, LabelChoice(keep_all=True)).labels, both)
    assert np.array_equal(read_label(path, scan, LabelChoice(mapping={2: 5})).labels, (both == 2) * 5)
    both[0, 0, 0] = 3
    with pytest.raises(ChoiceNeededError, match=r"three\.nii: it holds 3 structures: 1, 2, 3"):
        read_label(saved(itk_image(both, scan), tmp_path / "three.nii"), scan)


def test_an_empty_label_says_so(phantom, tmp_path):
    scan, truth = phantom
    label = read_label(saved(itk_image(truth * 0, scan), tmp_path / "empty.nii"), scan)
    assert (label.volume_ml, label.notes) == (0, ("the label is empty",))


def test_a_file_named_as_another_organ_is_not_the_pancreas(phantom, tmp_path):
    scan, truth = phantom
    with pytest.raises(ChoiceNeededError, match="kidney_left"):
        read_label(saved(itk_image(truth, scan), tmp_path / "kidney_left.nii.gz"), scan)
    assert read_label(saved(itk_image(truth, scan), tmp_path / "lung_001.nii"), scan).labels.sum() == truth.sum()


@pytest.mark.parametrize(("value", "message"), [(0.4, "not whole"), (-1, "negative"), (np.nan, "not numbers")])
def test_values_that_are_no_labels(phantom, tmp_path, value, message):
    scan, truth = phantom
    with pytest.raises(PancreasError, match=message):
        read_label(saved(itk_image(np.where(truth, value, 0.0), scan), tmp_path / "label.nrrd"), scan)


def test_a_cropped_label_and_header_rounding(phantom, tmp_path):
    scan, truth = phantom
    image = itk_image(truth, scan)[20:90, 10:70, 1:]
    image.SetOrigin(np.round(image.GetOrigin(), 1).tolist())
    assert np.array_equal(read_label(saved(image, tmp_path / "crop.nii"), scan).labels, truth)


@pytest.mark.parametrize(
    ("shift_mm", "scale", "box"),
    [
        ((3.25, 0, 0), 1, np.s_[:]),
        ((0, 0, 2), 1, np.s_[:]),
        ((0, 0, 0), 1.01, np.s_[:]),
        ((0.45, 0, 0), 1, np.s_[20:90]),
    ],
)
def test_another_grid_is_refused(phantom, tmp_path, shift_mm, scale, box):
    scan, truth = phantom
    image = itk_image(truth, scan)[box, :, :]
    image.SetOrigin(np.add(image.GetOrigin(), shift_mm).tolist())
    image.SetSpacing(np.multiply(image.GetSpacing(), scale).tolist())
    with pytest.raises(ForeignLabelError, match=r"label\.nii"):
        read_label(saved(image, tmp_path / "label.nii"), scan)


def test_a_shorter_patient_is_no_crop_when_all_origins_are_zero(phantom, tmp_path):
    scan, truth = phantom
    images = itk_image(scan.hu, scan), itk_image(truth[:20], scan)
    for image in images:
        image.SetOrigin((0, 0, 0))
    with pytest.raises(ForeignLabelError, match="lost its position"):
        read_label(saved(images[1], tmp_path / "label.nii"), read_scan(saved(images[0], tmp_path / "scan.nii")))


@pytest.mark.parametrize("name", ["a.nii.gz", "a.nrrd", "a.roi", "a.zip", "a.tif", "a.png", "a.dcm", "a.txt"])
@pytest.mark.parametrize("content", [None, b"", b"Iout" + bytes(9), bytes(128) + b"DICM\x02\x00\x10"])
def test_missing_and_damaged_files_are_named(phantom, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(PancreasError, match=name):
        read_label(tmp_path / name, phantom[0])


def test_a_folder_gives_its_one_label(phantom, tmp_path):
    scan, truth = phantom
    saved(itk_image(truth, scan), tmp_path / "first.nii")
    (tmp_path / "._first.nii").write_bytes(b"resource fork")
    (tmp_path / "notes.txt").write_text("done")
    assert np.array_equal(read_label(tmp_path, scan).labels, truth)
    saved(itk_image(truth, scan), tmp_path / "second.nii")
    with pytest.raises(PancreasError, match=r"several labels: first\.nii, second\.nii"):
        read_label(tmp_path, scan)


def test_slicer_layers_in_a_cropped_extent(phantom, tmp_path):
    scan, truth = phantom
    liver, tumour = np.zeros((2, *truth.shape), np.uint8)
    liver[2:9, 12:16, 21:30] = 1
    tumour[5:12, 35:45, 33:40] = 1
    fields = "".join(
        SEGMENT.format(index, *segment)
        for index, segment in enumerate([("Liver", 0, 1), ("PANCREAS", 0, 2), ("Tumör", 1, 1), ("Segment_4", 0, 3)])
    )
    layers = [layer[1:, 10:70, 20:90] for layer in (liver + 2 * truth, tumour)]
    path = slicer_file(tmp_path / "a.seg.nrrd", layers, scan, fields, start=(1, 10, 20))
    assert (truth & tumour).any()
    assert np.array_equal(read_label(path, scan, LabelChoice("pancreas")).labels, truth)
    mapped = read_label(path, scan, LabelChoice(mapping={"tumör": 2, "pancreas": 1}))
    assert np.array_equal(mapped.labels, np.where(tumour, 2, truth))
    assert mapped.names == {1: "PANCREAS", 2: "Tumör"}
    with pytest.raises(ChoiceNeededError, match=r"1 'Liver', 2 'PANCREAS', 3 'Tumör'\. Choose"):
        read_label(path, scan)


def test_old_slicer_files_have_a_layer_for_each_segment_and_codes(phantom, tmp_path):
    scan, truth = phantom
    tags = "TerminologyEntry:General Anatomy~SCT^123037004^Anatomical Structure~SCT^15776009^Pancreas~^^~Regions~^^~^^|"
    fields = f"Segment0_Name:=spleen\nSegment1_Name:=Segment_2\nSegment1_Tags:=Segmentation.Status:done|{tags}\n"
    path = slicer_file(tmp_path / "a.seg.nrrd", [truth[::-1], truth], scan, fields)
    assert np.array_equal(read_label(path, scan, LabelChoice("pancreas")).labels, truth)
    assert np.array_equal(read_label(path, scan, LabelChoice("15776009")).labels, truth)


def test_only_the_empty_margin_of_a_slicer_file_may_leave_the_scan(phantom, tmp_path):
    scan, truth = phantom
    padded, fields = np.pad(truth, 2), SEGMENT.format(0, "Segment_1", 0, 1)
    path = slicer_file(tmp_path / "a.nrrd", [padded], scan, fields, start=(-2, -2, -2))
    assert np.array_equal(read_label(path, scan).labels, truth)
    padded[0, 9, 9] = 1
    with pytest.raises(ForeignLabelError):
        read_label(slicer_file(path, [padded], scan, fields, start=(-2, -2, -2)), scan)


def test_slicer_saves_nothing_as_one_voxel_anywhere(phantom, tmp_path):
    fields = SEGMENT.format(0, "Pancreas", 0, 1)
    path = slicer_file(tmp_path / "a.seg.nrrd", [np.zeros((1, 1, 1))], phantom[0], fields, start=(500, 0.5, 0))
    assert read_label(path, phantom[0]).notes == ("the label is empty",)


def test_a_slicer_file_far_larger_than_the_scan_is_not_read(phantom, tmp_path):
    path = slicer_file(tmp_path / "a.seg.nrrd", [np.ones((2, 2, 2))], phantom[0], SEGMENT.format(0, "Pancreas", 0, 1))
    path.write_bytes(path.read_bytes().replace(b"sizes: 2 2 2", b"sizes: 1000 1000 1000"))
    with pytest.raises(ForeignLabelError, match="far more than the scan"):
        read_label(path, phantom[0])


def test_placing_by_instance_number_ignores_the_header(series, tmp_path):
    scan, _, truth = series
    stack = truth[np.argsort(scan.dicom.instance_numbers)]
    nibabel.save(nibabel.Nifti1Image(stack.T, np.eye(4)), tmp_path / "label.nii.gz")
    assert np.array_equal(read_stack_by_instance_number(tmp_path / "label.nii.gz", scan).labels, truth)
    nibabel.save(nibabel.Nifti1Image(stack[::-1].T, np.eye(4)), tmp_path / "reversed.nii.gz")
    with pytest.raises(PancreasError, match="the slices reversed"):
        read_stack_by_instance_number(tmp_path / "reversed.nii.gz", scan)
    nibabel.save(nibabel.Nifti1Image(stack[1:].T, np.eye(4)), tmp_path / "short.nii.gz")
    with pytest.raises(ForeignLabelError, match="23 slices of 95 x 79, but the scan has 24"):
        read_stack_by_instance_number(tmp_path / "short.nii.gz", scan)


def test_tcia_case_1_by_its_header_and_by_its_rule(unpacked):
    folder = unpacked("tcia-0001")
    scan, path = read_scan(folder / "images"), folder / "labels" / "label0001.nii.gz"
    label = read_label(path, scan)
    assert np.count_nonzero(label.labels) == 78_329
    assert label.volume_ml == pytest.approx(57.85, abs=0.005)
    hu = scan.hu[label.labels > 0]
    assert (hu.mean(), hu.std()) == pytest.approx((102.6, 30.9), abs=0.05)
    assert np.array_equal(read_stack_by_instance_number(path, scan).labels, label.labels)


def test_real_labels_fit_their_own_patient_only(real_data):
    with (real_data / "crops" / "cohort.csv").open() as table:
        rows = list(itertools.islice(csv.DictReader(table), 15))
    sources = [find_scans(real_data / "crops" / row["image"]).scans[0] for row in rows]
    for row, source in zip(rows, sources, strict=True):
        assert scans_for_label(real_data / "crops" / row["label"], sources) == [source]
