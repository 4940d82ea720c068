import shutil
from dataclasses import replace
from functools import partial

import highdicom
import imagecodecs
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate
from pydicom.sr.codedict import codes
from skimage.measure import find_contours

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.labels import (
    ChoiceNeededError,
    ForeignLabelError,
    LabelChoice,
    read_label,
    scans_for_label,
)
from nnunet_pancreas.imaging.scans import find_scans, read_scan
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series


def write_seg(path, image_paths, pixels, organs=("Pancreas",), kind="BINARY", **options):
    segments = [
        highdicom.seg.SegmentDescription(
            number, f"Segment {number}", codes.SCT.AnatomicalStructure, getattr(codes.SCT, organ), "MANUAL"
        )
        for number, organ in enumerate(organs, 1)
    ]
    images = [pydicom.dcmread(image) for image in image_paths]
    identity = uid.generate_uid(), 9, uid.generate_uid(), 1, "maker", "model", "1", "1"
    path.parent.mkdir(parents=True, exist_ok=True)
    highdicom.seg.Segmentation(images, pixels, kind, segments, *identity, **options).save_as(path)
    return path


def item(**fields):
    dataset = Dataset()
    dataset.update(fields)
    return dataset


def contours_round(mask, scan):
    """Marching squares passes between pixel centres, round holes too."""
    geometry = scan.geometry
    return [
        (index, geometry.slice_origins_mm[index] + (line - 1) @ [geometry.row_step_mm, geometry.column_step_mm])
        for index, plane in enumerate(mask)
        for line in find_contours(np.pad(plane, 1), 0.5)
    ]


def write_rtstruct(path, scan, contours_by_name, preamble=True):
    dataset = item(SOPClassUID=uid.RTStructureSetStorage, SOPInstanceUID=uid.generate_uid(), Modality="RTSTRUCT")
    dataset.StructureSetROISequence, dataset.ROIContourSequence = [], []
    for number, (name, contours) in enumerate(contours_by_name.items(), 1):
        sequence = [
            item(
                ContourGeometricType="CLOSED_PLANAR" if len(points) > 1 else "POINT",
                NumberOfContourPoints=len(points),
                ContourData=[f"{mm:.2f}" for mm in np.ravel(points)],
                ContourImageSequence=[item(ReferencedSOPInstanceUID=scan.dicom.sop_instance_uids[index])]
                if scan.dicom
                else [],
            )
            for index, points in contours
        ]
        dataset.StructureSetROISequence.append(item(ROINumber=number, ROIName=name))
        dataset.ROIContourSequence.insert(0, item(ReferencedROINumber=number, ContourSequence=sequence))
    if preamble:
        dataset.file_meta = FileMetaDataset()
    dataset.save_as(path, implicit_vr=True, little_endian=True, enforce_file_format=preamble)
    return path


@pytest.fixture(params=["seg", "rtstruct"])
def label_path(request, series, tmp_path):
    scan, paths, truth = series
    if request.param == "seg":
        return write_seg(tmp_path / "label", paths, truth)
    return write_rtstruct(tmp_path / "label", scan, {"pancreas": contours_round(truth, scan)})


def test_the_label_lands_on_its_dicom_series(series, label_path):
    assert np.array_equal(read_label(label_path, series[0]).labels, series[2])


@pytest.mark.parametrize("orientation", ["RAS", "LAI", "SPL", "AIR"])
def test_the_label_lands_on_a_converted_scan_in_any_orientation(series, label_path, orientation):
    scan, _, truth = series
    converted = Scan(*reorient(scan.hu, scan.geometry, orientation))
    assert np.array_equal(read_label(label_path, converted).labels, reorient(truth, scan.geometry, orientation)[0])


@pytest.mark.parametrize(("shift_mm", "message"), [(2, "between the voxels|do not lie in the slices"), (40, "outside")])
def test_a_scan_elsewhere_is_refused(series, label_path, shift_mm, message):
    geometry = series[0].geometry
    moved = replace(geometry, slice_origins_mm=geometry.slice_origins_mm + np.array([0, 0, shift_mm]))
    with pytest.raises(ForeignLabelError, match=message):
        read_label(label_path, Scan(series[0].hu, moved))


@pytest.mark.parametrize("same_series", [False, True])
def test_another_phase_at_the_same_positions_is_refused(series, label_path, tmp_path, same_series):
    scan, paths, _ = series
    tags = {"SeriesInstanceUID": scan.dicom.series_uid} if same_series else {}
    write_dicom_series(scan, tmp_path / "arterial", FrameOfReferenceUID=scan.dicom.frame_of_reference_uid, **tags)
    other, own = find_scans(tmp_path / "arterial").scans[0], find_scans(paths[0].parent).scans[0]
    assert scans_for_label(label_path, [other, own]) == [own]
    with pytest.raises(ForeignLabelError, match="drawn on other images"):
        read_label(label_path, other.load())


def test_a_label_is_found_among_the_slices_and_in_a_zip(series, label_path, tmp_path):
    scan, paths, truth = series
    folder = shutil.copytree(paths[0].parent, tmp_path / "export")
    shutil.copy(label_path, folder / "0f3a.dcm")
    for path in (folder, shutil.make_archive(tmp_path / "export", "zip", folder)):
        assert np.array_equal(read_label(path, scan).labels, truth)


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9, 0.99])
@pytest.mark.parametrize("states_lengths", [True, False])
def test_a_truncated_file_is_refused(series, label_path, share, states_lengths):
    dataset = pydicom.dcmread(label_path)
    for element in dataset.iterall():
        element.is_undefined_length = element.VR == "SQ" and not states_lengths
    dataset.save_as(label_path)
    assert np.array_equal(read_label(label_path, series[0]).labels, series[2])
    content = label_path.read_bytes()
    label_path.write_bytes(content[: int(len(content) * share)])
    with pytest.raises(PancreasError, match="again"):
        read_label(label_path, series[0])


def test_tilt_and_uneven_slices(phantom, tmp_path):
    geometry, truth = phantom[0].geometry, phantom[1]
    origins = geometry.slice_origins_mm + np.outer(np.maximum(np.arange(24) - 11, 0), [0, 0, 2])
    tilted = Geometry(geometry.shape, origins, 3 * np.array([0, np.cos(0.3), np.sin(0.3)]), geometry.column_step_mm)
    scan = Scan(phantom[0].hu, tilted)
    paths = write_dicom_series(scan, tmp_path / "ct")
    for path in (
        write_seg(tmp_path / "seg.dcm", paths, truth),
        write_rtstruct(tmp_path / "rs.dcm", scan, {"Pancreas": contours_round(truth, scan)}),
    ):
        assert np.array_equal(read_label(path, scan).labels, truth)


@pytest.mark.parametrize(
    ("kind", "syntax"),
    [
        ("BINARY", uid.ImplicitVRLittleEndian),
        ("FRACTIONAL", uid.JPEGLSLossless),
        ("LABELMAP", uid.ExplicitVRLittleEndian),
        ("LABELMAP", uid.JPEGLSLossless),
    ],
)
def test_each_kind_of_seg_with_two_organs(series, tmp_path, kind, syntax):
    scan, paths, truth = series
    liver = np.zeros_like(truth)
    liver[3:6, 5:9, 2:9] = 1
    pixels = np.stack([liver, truth], axis=-1)
    pixels = np.where(pixels, 0.6, 0.4) if kind == "FRACTIONAL" else pixels
    path = write_seg(tmp_path / "seg.dcm", paths, pixels, ("Liver", "Pancreas"), kind, transfer_syntax_uid=syntax)
    with pytest.raises(ChoiceNeededError, match="2 structures"):
        read_label(path, scan)
    assert np.array_equal(read_label(path, scan, LabelChoice("pancreas")).labels, truth)
    assert np.array_equal(read_label(path, scan, LabelChoice("SCT:10200004")).labels, liver)
    kept = read_label(path, scan, LabelChoice(keep_all=True))
    assert np.array_equal(kept.labels, liver + 2 * truth)


@pytest.mark.parametrize(
    ("kind", "syntax", "encode"),
    [
        ("LABELMAP", uid.JPEGLosslessSV1, partial(imagecodecs.jpeg8_encode, lossless=True)),
        ("LABELMAP", uid.JPEG2000Lossless, partial(imagecodecs.jpeg2k_encode, codecformat="j2k")),
        ("BINARY", uid.JPEG2000Lossless, partial(imagecodecs.jpeg2k_encode, codecformat="j2k", bitspersample=1)),
    ],
)
def test_a_seg_that_an_archive_has_compressed(series, tmp_path, kind, syntax, encode):
    scan, paths, truth = series
    seg = pydicom.dcmread(write_seg(tmp_path / "seg.dcm", paths, truth, kind=kind))
    seg.PixelData = encapsulate([bytes(encode(frame)) for frame in seg.pixel_array])
    seg.file_meta.TransferSyntaxUID = syntax
    seg.save_as(tmp_path / "seg.dcm")
    assert np.array_equal(read_label(tmp_path / "seg.dcm", scan).labels, truth)


def test_a_seg_in_run_length_encoding(series, tmp_path):
    scan, paths, truth = series
    seg = pydicom.dcmread(write_seg(tmp_path / "seg.dcm", paths, truth.astype(float), kind="FRACTIONAL"))
    seg.compress(uid.RLELossless, encoding_plugin="pydicom")
    seg.save_as(tmp_path / "seg.dcm")
    assert np.array_equal(read_label(tmp_path / "seg.dcm", scan).labels, truth)


def test_a_seg_stored_upside_down_in_its_own_series_folder(series, tmp_path):
    """The Imaging Data Commons keeps each series in a folder; dcmqi keeps the orientation of the NIfTI it was given."""
    scan, paths, truth = series
    geometry = scan.geometry
    origins = geometry.slice_origins_mm + 78 * geometry.row_step_mm
    path = write_seg(
        tmp_path / "pancreas_ct" / "SEG_1.2.3" / "5e1c.dcm",
        paths,
        truth[:, ::-1],
        plane_orientation=highdicom.PlaneOrientationSequence("PATIENT", [1, 0, 0, 0, -1, 0]),
        plane_positions=[highdicom.PlanePositionSequence("PATIENT", origin.tolist()) for origin in origins],
    )
    assert np.array_equal(read_label(path.parent, scan).labels, truth)


def test_a_seg_of_another_pixel_size_is_refused(series, tmp_path):
    scan, paths, truth = series
    seg = pydicom.dcmread(write_seg(tmp_path / "seg.dcm", paths, truth))
    seg.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0].PixelSpacing = [3, 3.3]
    seg.save_as(tmp_path / "seg.dcm")
    with pytest.raises(ForeignLabelError, match="another size"):
        read_label(tmp_path / "seg.dcm", scan)


def test_a_seg_whose_pixels_would_be_lost_or_shifted_is_refused(series, tmp_path):
    scan, paths, truth = series
    label_map = pydicom.dcmread(write_seg(tmp_path / "map.dcm", paths, truth, kind="LABELMAP"))
    label_map.PixelData = b"\5" + label_map.PixelData[1:]
    padded = pydicom.dcmread(write_seg(tmp_path / "padded.dcm", paths, truth))
    padded.PixelData = b"".join(np.packbits(frame, bitorder="little").tobytes() for frame in padded.pixel_array)
    for dataset, message in ((label_map, "does not describe"), (padded, "padded to whole bytes")):
        dataset.save_as(tmp_path / "seg.dcm")
        with pytest.raises(PancreasError, match=message):
            read_label(tmp_path / "seg.dcm", scan)


def test_rtstruct_holes_islands_and_repeats(series, tmp_path):
    scan = series[0]
    mask = np.zeros(scan.hu.shape, np.uint8)
    mask[4, 0:40, 10:60] = 1
    mask[4, 10:30, 20:45] = 0
    mask[4, 15:18, 25:33] = 1
    contours = contours_round(mask, scan)
    assert len(contours) == 3
    structures = {"Iso": [(0, np.zeros((1, 3)))], "unused": [], "PANCREAS": contours + contours[:1]}
    label = read_label(write_rtstruct(tmp_path / "rs", scan, structures, preamble=False), scan)
    assert np.array_equal(label.labels, mask)


def test_a_pancreas_that_nobody_outlined_gives_no_volume(series, tmp_path):
    scan, _, truth = series
    path = write_rtstruct(tmp_path / "rs", scan, {"Pancreas": [], "Tumor": contours_round(truth, scan)})
    with pytest.raises(ChoiceNeededError, match="nothing is outlined in 1 'Pancreas'"):
        read_label(path, scan)


def test_an_open_contour_is_not_dropped_from_the_chosen_structure(series, tmp_path):
    scan, _, truth = series
    contours = contours_round(truth, scan)
    dataset = pydicom.dcmread(write_rtstruct(tmp_path / "rs", scan, {"Pancreas": contours, "Liver": contours}))
    dataset.ROIContourSequence[0].ContourSequence[0].ContourGeometricType = "OPEN_PLANAR"
    dataset.save_as(tmp_path / "rs")
    assert np.array_equal(read_label(tmp_path / "rs", scan, LabelChoice("pancreas")).labels, truth)
    with pytest.raises(PancreasError, match="2 'Liver' has open contours"):
        read_label(tmp_path / "rs", scan, LabelChoice("liver"))


def test_a_keyhole_contour_through_pixel_centres_keeps_its_area(series, tmp_path):
    scan = series[0]
    outer, inner = [(5, 5), (5, 25), (25, 25), (25, 5), (5, 5)], [(10, 10), (20, 10), (20, 15), (10, 15), (10, 10)]
    points = np.array([(scan.geometry.affine @ [7, row, column, 1])[:3] for row, column in outer + inner])
    label = read_label(write_rtstruct(tmp_path / "rs", scan, {"ROI-1": [(7, points)]}), scan)
    assert label.labels[7].sum() == label.labels.sum() == 20 * 20 - 10 * 5


def test_real_seg_equals_dcmqis_mask(unpacked):
    path = next(unpacked("dicom/seg-with-mask").rglob("liver.dcm"))
    scan = read_scan(path.parent / "ct-3slice")
    with pytest.raises(ChoiceNeededError, match="only structure is 1 'Liver'"):
        read_label(path, scan)
    label = read_label(path, scan, LabelChoice("liver"))
    assert label.labels.sum() == 107_098
    assert np.array_equal(label.labels, read_label(path.with_name("liver_seg.nrrd"), scan).labels)


def test_real_overlapping_segments_equal_highdicoms(unpacked):
    path = next(unpacked("dicom/seg-with-mask").rglob("partial_overlaps.dcm"))
    scan = read_scan(path.parent / "ct-3slice")
    masks = highdicom.seg.segread(path).get_pixels_by_source_instance(
        scan.dicom.sop_instance_uids, ignore_spatial_locations=True
    )
    assert masks.sum(axis=-1).max() > 1
    assert np.array_equal(read_label(path, scan, LabelChoice("Light blue")).labels, masks[..., 3])
    assert np.array_equal(read_label(path, scan, LabelChoice(keep_all=True)).labels, (masks * [1, 2, 3, 4, 5]).max(-1))


def test_real_rtstruct_equals_the_publishers_mask(unpacked):
    folder = next(unpacked("dicom/rtstruct-with-mask").rglob("nifti")).parent
    scan, mask_path = read_scan(folder / "dicom" / "image"), folder / "nifti" / "mask" / "mask.nii.gz"
    label = read_label(folder / "dicom" / "mask", scan, LabelChoice("gtv-1"))
    assert label.labels.sum() == sitk.GetArrayFromImage(sitk.ReadImage(mask_path)).sum() == 125_256
    assert np.array_equal(label.labels, read_label(mask_path, scan).labels)
