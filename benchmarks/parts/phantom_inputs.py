"""Inputs made from phantoms, for want of labelled whole scans. Each function fills the folder of its name."""

from pathlib import Path

import numpy as np
from workspace import run

from nnunet_pancreas.files import write_json
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volume_files import read_volume, write_nifti
from nnunet_pancreas.phantoms import abdomen_phantom
from nnunet_pancreas.preprocessing.box import bounding_box
from parts.bench import Bench, cached, link

WHOLE_SHAPE, SMALL_SHAPE = (240, 512, 512), (32, 80, 96)
FIELDS_MM = (240, 360, 360), (252, 420, 420)  # their median spacing is neither's, so both need resampling
DISTINCT_MASKS = 20
USUAL_SCORED, COMPARED_RUNS = 80, 3
DATASET_JSON = {"channel_names": {"0": "CT"}, "labels": {"background": 0, "pancreas": 1}, "file_ending": ".nii.gz"}


@cached
def phantoms(bench: Bench, folder: Path) -> None:
    """Noisy scans of case 1's size, stored RAS, as PancreasPlanner would turn them, so that all planners agree."""
    shape = SMALL_SHAPE if bench.smoke else WHOLE_SHAPE
    for seed, field_mm in enumerate(FIELDS_MM):
        scan, label = abdomen_phantom(seed, shape, tuple(np.divide(field_mm, shape)))
        write_nifti(folder / f"scan{seed}.nii.gz", *reorient(scan.hu, scan.geometry, "RAS"))
        write_nifti(folder / f"label{seed}.nii.gz", *reorient(label.labels, label.geometry, "RAS"))


def link_raw_dataset(phantoms: Path, root: Path, count: int) -> None:
    """Data set 1, in which the phantoms take turns."""
    raw = root / "raw" / "Dataset001_Phantoms"
    for case in range(count):
        seed = case % len(FIELDS_MM)
        link(phantoms / f"scan{seed}.nii.gz", raw / "imagesTr" / f"case{case}_0000.nii.gz")
        link(phantoms / f"label{seed}.nii.gz", raw / "labelsTr" / f"case{case}.nii.gz")
    write_json(raw / "dataset.json", DATASET_JSON | {"numTraining": count})
    write_json(raw / "splits_final.json", [{"train": [f"case{case}" for case in range(1, count)], "val": ["case0"]}])


@cached
def planned_phantoms(bench: Bench, folder: Path) -> None:
    link_raw_dataset(phantoms(bench), folder, 2)
    run(folder, "nnUNetv2_plan_and_preprocess", "-d", 1, "-pl", "PancreasPlanner", "-c", "2d", "3d_fullres")


@cached
def masks(bench: Bench, folder: Path) -> None:
    link(phantoms(bench) / "scan0.nii.gz", folder / "scan.nii.gz")
    _write_masks(phantoms(bench) / "label0.nii.gz", folder, range(DISTINCT_MASKS))


def _write_masks(label_file: Path, folder: Path, seeds: range) -> None:
    """The label, and a rough prediction for each seed; every fourth has a far island too."""
    import SimpleITK as sitk  # nnU-Net's writer, whose compression sets the time to read
    from scipy import ndimage

    (labels, geometry), reference = read_volume(label_file), sitk.ReadImage(label_file)
    sitk.WriteImage(reference, folder / "label.nii.gz")
    spacing_mm = np.array(geometry.spacing_mm)
    box = tuple(slice(max(span.start - 8, 0), span.stop + 8) for span in bounding_box(labels))
    blurred = ndimage.gaussian_filter(labels[box].astype(np.float32), 3 / spacing_mm)
    for number, seed in enumerate(seeds):
        noise = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(blurred.shape), 4 / spacing_mm)
        predicted = np.zeros(labels.shape, np.uint8)
        predicted[box] = (blurred + 0.25 * noise / noise.std() > 0.5) & (blurred > 0.02)
        predicted[5:9, 10:16, 10:16] = number % 4 == 3
        image = sitk.GetImageFromArray(predicted)
        image.CopyInformation(reference)
        sitk.WriteImage(image, folder / f"prediction{number}.nii.gz")


def link_test_set(masks: Path, root: Path, count: int) -> tuple[Path, Path]:
    """The folders of predictions and of references. Any scan lies beside them, where nnU-Net keeps it."""
    predictions = sorted(masks.glob("prediction*"))
    for case in range(count):
        link(predictions[case % len(predictions)], root / "predictions" / f"case{case}.nii.gz")
        link(masks / "label.nii.gz", root / "labelsTs" / f"case{case}.nii.gz")
        if (scan := masks / "scan.nii.gz").exists():
            link(scan, root / "imagesTs" / f"case{case}_0000.nii.gz")
    return root / "predictions", root / "labelsTs"


@cached
def scores(bench: Bench, folder: Path) -> None:
    """What `evaluate` writes, as COUNT/RUN. The masks are small, since `compare` reads only their scores."""
    from nnunet_pancreas.evaluation.api import evaluate

    _, label = abdomen_phantom(shape=SMALL_SHAPE)
    write_nifti(label_file := bench.new_folder() / "label.nii.gz", label.labels, label.geometry)
    counts = bench.counts(USUAL_SCORED, smoke=6)
    for number in range(COMPARED_RUNS):
        _write_masks(label_file, own := bench.new_folder(), range(number * max(counts), (number + 1) * max(counts)))
        for count in counts:
            evaluate(*link_test_set(own, bench.new_folder(), count), folder / str(count) / f"run{number}")
