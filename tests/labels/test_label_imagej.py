import shutil
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from roifile import ROI_TYPE, ImagejRoi

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging import limits
from nnunet_pancreas.imaging.labels import ChoiceNeededError, ForeignLabelError, LabelChoice, read_label
from nnunet_pancreas.imaging.labels.imagej_shapes import is_area, roi_mask
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.phantoms import write_dicom_series

IMAGEJ = Path("/usr/share/java/ij.jar")
SHAPE = 220, 300
ROIS_OF_EACH_KIND = 40
KINDS = """polygon subpixel halves freehand traced rectangle subpixelrectangle rounded oval subpixeloval ellipse rotated
    spline subpixelspline freehandspline tracedspline staircasespline composite threshold"""


def run_imagej(folder, scan, truth, count, roi_files=()):
    """ImageJ outlines what is above 500 HU, which here is the pancreas. File names and z run against InstanceNumber."""
    if not (IMAGEJ.exists() and shutil.which("javac")):
        pytest.skip("needs ImageJ and a JDK")
    bright = replace(scan, hu=np.where(truth, 900, scan.hu.clip(None, 400)).astype(np.int16))
    write_dicom_series(bright, folder / "dicom", InstanceNumber=lambda index: 30 - index)
    program = Path(__file__).with_name("ImageJReference.java")
    options = ["-Djava.awt.headless=true", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", IMAGEJ]
    subprocess.run(["java", *options, program, folder, str(count), folder / "dicom", *roi_files], check=True)
    return folder


@pytest.fixture(scope="module")
def by_imagej(phantom, tmp_path_factory):
    return run_imagej(tmp_path_factory.mktemp("imagej"), *phantom, ROIS_OF_EACH_KIND)


def filled_by_imagej(path):
    return np.fromfile(path, np.uint8).reshape(SHAPE) > 0


@pytest.mark.parametrize("kind", KINDS.split())
def test_generated_rois_fill_as_in_imagej(by_imagej, kind):
    for index in range(ROIS_OF_EACH_KIND):
        path = by_imagej / f"{kind}-{index}.roi"
        mask = roi_mask(ImagejRoi.fromfile(path), SHAPE)
        assert np.array_equal(mask, filled_by_imagej(path.with_suffix(".raw"))), path.name


def test_real_rois_fill_as_in_imagej(phantom, unpacked, tmp_path):
    paths = sorted(unpacked("imagej-rois").rglob("*.roi"))
    run_imagej(tmp_path, *phantom, 0, paths)
    areas = {path.stem: roi for path in paths if is_area(roi := ImagejRoi.fromfile(path))}
    assert {path.stem for path in paths} - set(areas) == {
        "freeline",
        "line1",
        "line2",
        "multipoint",
        "point",
        "polyline",
    }
    for name, roi in areas.items():
        assert np.array_equal(roi_mask(roi, SHAPE), filled_by_imagej(tmp_path / f"given-{name}.raw")), name


@pytest.mark.parametrize("name", ["RoiSet.zip", "Mask.tif", "Mask.zip", "png"])
def test_what_imagej_outlined_on_dicom_lands_on_the_same_voxels(by_imagej, phantom, name):
    scan = read_scan(by_imagej / "dicom")
    label = read_label(by_imagej / name, scan)
    assert label.labels.sum() == phantom[1].sum()
    assert np.array_equal(label.labels, scan.hu > 500)
    assert label.notes == ()


def box(left=10, **fields):
    return ImagejRoi(**{"roitype": ROI_TYPE.RECT, "left": left, "top": 20, "right": left + 5, "bottom": 23} | fields)


def line(roitype, position):
    return replace(ImagejRoi.frompoints([[1, 1], [9, 1], [9, 9]]), roitype=roitype, position=position)


def roi_set(folder, rois):
    with zipfile.ZipFile(folder / "RoiSet.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, roi in rois.items():
            archive.writestr(f"{name}.roi", roi.tobytes())
        archive.writestr("__MACOSX/._a.roi", b"resource fork")
    return folder / "RoiSet.zip"


def outlined_instances(label, scan):
    return sorted(np.array(scan.dicom.instance_numbers)[label.labels.any(axis=(1, 2))])


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("0003-0021-0012", {}),
        ("00003-00021-00012-1", {}),
        ("renamed", {"name": "0003-0021-0012"}),
        ("first try", {"position": 3}),
        ("0009-0021-0012", {"position": 3}),
        ("a", {"c_position": 1, "z_position": 3, "t_position": 1}),
    ],
)
def test_the_slice_comes_from_position_or_name(series, tmp_path, name, fields):
    scan = series[0]
    box(**fields).tofile(tmp_path / f"{name}.roi")
    for path in (tmp_path / f"{name}.roi", tmp_path):
        label = read_label(path, scan)
        assert outlined_instances(label, scan) == [9]  # the third of 7, 8, 9, ...
        assert label.labels[:, 20:23, 10:15].sum() == label.labels.sum() == 15


def test_rois_on_one_slice_are_joined_and_marks_left_out(phantom, tmp_path):
    rois = {
        "a": box(position=2),
        "b": box(12, position=2),
        "c": line(ROI_TYPE.POINT, 5),
        "d": line(ROI_TYPE.POLYLINE, 2),
    }
    rois["nothing"] = box(0, right=0, top=0, bottom=0, position=2)
    label = read_label(roi_set(tmp_path, rois), phantom[0])
    assert label.labels[1].sum() == label.labels.sum() == 21
    assert "left out 3 of its ROIs for having no area" in label.notes


def test_names_and_groups_are_structures(phantom, tmp_path):
    scan = phantom[0]
    named = {"Pancreas-1": box(position=1), "pancreas 2": box(position=2), "0003-0021-0032-liver": box(30)}
    pancreas = read_label(roi_set(tmp_path, named), scan, LabelChoice("pancreas"))
    assert pancreas.labels.sum(axis=(1, 2))[:3].tolist() == [15, 15, 0]
    assert read_label(roi_set(tmp_path, named), scan, LabelChoice("LIVER")).labels[2].sum() == 15
    grouped = {f"{group}": box(10 * group, position=1, group=group) for group in (1, 2, 3)}
    assert read_label(roi_set(tmp_path, grouped), scan, LabelChoice(keep_all=True)).labels.sum() == 15 * 6
    for rois in (
        named,
        grouped,
        {"a": box(position=1), "b": box(position=2, group=1)},
        {"liver": box(position=1)},
        {f"{name}-{number}": box(position=number) for name in ("haima", "maksa") for number in (1, 2)},
        {"0001-0021-0012": box(), "spleen": box(position=2)},
        {"pancreas": box(position=1), "pancraes": box(position=2)},
    ):
        with pytest.raises(ChoiceNeededError):
            read_label(roi_set(tmp_path, rois), scan)


@pytest.mark.parametrize(
    ("rois", "message"),
    [
        ({"0021-0012": box()}, "0021-0012.roi does not tell its slice"),
        ({"a": box(position=25)}, "slice 25, but the scan has 24"),
        ({"a": box(95, position=1)}, "outside the scan's 95 x 79 pixels"),
        ({"a": box(z_position=1, t_position=4)}, "time point 4"),
        ({"a": box(c_position=4, z_position=1, t_position=1)}, "channel 4"),
        ({"a": line(ROI_TYPE.POINT, 1)}, "only points"),
        ({"a": box(position=1), "b": line(ROI_TYPE.FREELINE, 2)}, "b.roi, the only outline on its slice, is an open"),
        ({"kim/a": box(position=1), "lee/a": box(position=1)}, "several folders"),
        ({"a": ImagejRoi.frompoints([[1, 0], [2, 90]] * 32_000, position=0)}, "crosses pixel rows over"),
    ],
)
def test_rois_that_cannot_be_placed(phantom, tmp_path, rois, message):
    with pytest.raises(PancreasError, match=message):
        read_label(roi_set(tmp_path, rois), phantom[0])


def test_merging_names_of_one_group_is_said(phantom, tmp_path):
    path = roi_set(tmp_path, {"pancreas": box(position=1), "tumour": box(position=2)})
    assert "merged outlines with 2 different names" in read_label(path, phantom[0]).notes


def test_a_roi_that_has_lost_its_second_header_is_refused(phantom, tmp_path):
    (tmp_path / "0001-0021-0012.roi").write_bytes(box(z_position=5).tobytes()[:100])
    with pytest.raises(PancreasError, match="truncated"):
        read_label(tmp_path, phantom[0])


def test_no_roi_is_hidden_by_a_name_that_leaves_the_zip(phantom, tmp_path):
    path = roi_set(tmp_path, {"1": box(position=1), "../2": box(position=2), "/3": box(position=3)})
    assert read_label(path, phantom[0]).labels.sum() == 3 * 15


def test_rois_need_instance_numbers_that_give_one_order(series, tmp_path):
    def numbered(numbers):
        return replace(series[0], dicom=replace(series[0].dicom, instance_numbers=tuple(numbers)))

    path = roi_set(tmp_path, {"a": box(position=3), "b": box(position=5)})
    by_tens = numbered(range(10, 250, 10))
    assert outlined_instances(read_label(path, by_tens), by_tens) == [30, 50]
    with pytest.raises(ForeignLabelError, match="two phases"):
        read_label(path, numbered(range(1, 48, 2)))
    for numbers in ([1] * 24, [None] * 24):
        with pytest.raises(PancreasError, match="missing or repeated"):
            read_label(path, numbered(numbers))


def test_a_zip_past_the_limit_is_not_unpacked(phantom, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_EXPANDED_BYTES", 100)
    monkeypatch.setattr(limits, "MAX_EXPANSION", 0)
    with pytest.raises(PancreasError, match="expands to more"):
        read_label(roi_set(tmp_path, {"a": box(position=1)}), phantom[0])


def save_images(folder, planes, mode="L", name="case7_{}.png"):
    for index, plane in enumerate(planes):
        Image.fromarray(plane).convert(mode).save(folder / name.format(index))
    return folder


@pytest.mark.parametrize(
    ("mode", "name"), [("1", "{}.png"), ("RGBA", "a{}b2.PNG"), ("RGB", "{:04}.tif"), ("I;16", "{}.tiff")]
)
def test_image_sequences_of_other_programs(phantom, tmp_path, mode, name):
    scan, truth = phantom
    assert np.array_equal(read_label(save_images(tmp_path, truth * 255, mode, name), scan).labels, truth)


def test_tiff_stacks_of_other_programs(phantom, tmp_path):
    scan, truth = phantom
    tifffile.imwrite(tmp_path / "whole.tif", truth, compression="zlib")
    for plane in truth:
        tifffile.imwrite(tmp_path / "appended.tif", plane, append=True)
    pages = [Image.fromarray(plane * 255) for plane in truth]
    pages[0].save(tmp_path / "lzw.tif", save_all=True, append_images=pages[1:], compression="tiff_lzw")
    for path in tmp_path.iterdir():
        assert np.array_equal(read_label(path, scan).labels, truth), path.name


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda mask: mask[:-1], "23 slices of 95 x 79, but the scan has 24"),
        (lambda mask: mask.transpose(0, 2, 1), "24 slices of 79 x 95"),
        (lambda mask: 255 - mask, "inverted"),
        (lambda mask: np.stack([mask, 0 * mask, 0 * mask], axis=-1), "in colour"),
        (lambda mask: np.stack([mask, mask], axis=1), "hyperstack"),
    ],
)
def test_stacks_that_are_refused(phantom, tmp_path, change, message):
    tifffile.imwrite(tmp_path / "mask.tif", change(phantom[1] * 255))
    with pytest.raises(PancreasError, match=message):
        read_label(tmp_path / "mask.tif", phantom[0])


def test_a_truncated_stack_is_refused(by_imagej, phantom, tmp_path):
    (tmp_path / "cut.tif").write_bytes((by_imagej / "Mask.tif").read_bytes()[:100_000])
    with pytest.raises(PancreasError, match=r"cut\.tif"):
        read_label(tmp_path / "cut.tif", phantom[0])


def test_a_sequence_must_be_whole_and_alone(phantom, tmp_path):
    save_images(tmp_path, phantom[1])
    (tmp_path / "case7_5.png").rename(tmp_path / "case7_24.png")
    with pytest.raises(PancreasError, match="lack number 5"):
        read_label(tmp_path, phantom[0])
    (tmp_path / "case7_24.png").rename(tmp_path / "preview.png")
    with pytest.raises(PancreasError, match="not one numbered sequence"):
        read_label(tmp_path, phantom[0])
