"""Inputs made from the public test data and the included model. Each function fills the folder of its name."""

import csv
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from workspace import run, unpack

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.preprocessing.resampling import resample
from parts.bench import GROWTH, Bench, cached, cached_for_included_model, link

USUAL_SERIES, USUAL_CROPS, USUAL_TRAINING_CROPS = 4, 100, 10
LABEL = "label0001.nii.gz"
SCAN_FILE = "case_0000.nii.gz"
THIN_SLICE_MM = 0.625
SMOKE_BOX = np.s_[60:170, 170:340, 190:370]  # round case 1's pancreas


@cached
def case1(bench: Bench, folder: Path) -> None:
    """Pancreas-CT case 1: the folder `series`, and its label."""
    import pydicom

    download = unpack(bench.data / "tcia-0001.tar.xz", bench.new_folder())
    next(download.rglob(LABEL)).rename(folder / LABEL)
    (folder / "series").mkdir()
    for file in download.rglob("*.dcm"):
        image = pydicom.dcmread(file)
        image.StudyTime = "120000"  # each slice has its own, at which dcm2niix splits the scan and gives up
        image.save_as(folder / "series" / file.name)


def copies_of_case1(bench: Bench, case1: Path, count: int) -> list[dict[str, object]]:
    """The rows of a cohort table."""
    copies = bench.new_folder()
    for number in range(count):
        link(case1 / "series", copies / f"case{number}")
    return [{"case": series.name, "image": series, "label": case1 / LABEL} for series in sorted(copies.iterdir())]


@cached
def collection(bench: Bench, folder: Path) -> None:
    """Case 1 under the names of as many patients of Pancreas-CT."""
    source = case1(bench)
    for number in range(1, max(bench.counts(1)) + 1):
        patient = f"PANCREAS_{number:04d}"
        (folder / patient).mkdir()
        link(source / LABEL, folder / "labels" / f"label{number:04d}.nii.gz")
        for file in (source / "series").iterdir():
            (folder / patient / file.name).write_bytes(file.read_bytes().replace(b"PANCREAS_0001", patient.encode()))


@cached
def nifti(bench: Bench, folder: Path) -> None:
    """Case 1 as nnUNetv2_predict takes it."""
    scan = read_scan(case1(bench) / "series")
    hu = scan.hu[SMOKE_BOX] if bench.smoke else scan.hu
    write_nifti(folder / SCAN_FILE, hu, Geometry.from_affine(hu.shape, scan.geometry.affine))


@cached
def long_nifti(bench: Bench, folder: Path) -> None:
    """Case 1 in thin slices, continued to ten times as many by going back and forth over its lowest fifth."""
    scan = read_scan(nifti(bench) / SCAN_FILE)
    hu, geometry = reorient(scan.hu, scan.geometry, "LPS")
    slices = round(len(hu) * geometry.spacing_mm[0] / THIN_SLICE_MM)
    thin = resample(hu, (slices, *hu.shape[1:])).astype(np.int16)
    added = (2 if bench.smoke else GROWTH) * len(hu) - slices
    long = thin[[*np.pad(np.arange(slices // 5), (added, 0), "reflect")[:added], *range(slices)]]
    affine = geometry.affine @ np.diag([len(hu) / slices, 1, 1, 1])
    write_nifti(folder / SCAN_FILE, long, Geometry.from_affine(long.shape, affine))


@cached_for_included_model
def results(bench: Bench, folder: Path) -> None:
    """The included model as an `nnUNet_results` folder."""
    bench.run("export", "-o", folder, "--format", "results")


def only_run(results: Path) -> Path:
    (run_folder,) = results.glob("Dataset*/*__*__*")
    return run_folder


@cached
def crops(bench: Bench, folder: Path) -> None:
    """The labelled crops, as `imagesTr` and `labelsTr`."""
    with (bench.data / "crops" / "cohort.csv").open(encoding="utf-8-sig") as table:
        for row in csv.DictReader(table):
            for column, kind in (("image", "imagesTr"), ("label", "labelsTr")):
                (folder / kind).mkdir(exist_ok=True)
                (folder / kind / f"{row['case']}.nii.gz").write_bytes((bench.data / "crops" / row[column]).read_bytes())


def crop_rows(crops: Path, count: int) -> list[dict[str, object]]:
    """The rows of a cohort table. The crops recur if there are too few."""
    images = islice(cycle(sorted((crops / "imagesTr").iterdir())), count)
    return [
        {"case": f"case{number}", "image": image, "label": crops / "labelsTr" / image.name}
        for number, image in enumerate(images)
    ]


@cached
def planned_crops(bench: Bench, folder: Path) -> None:
    """nnU-Net's folders, with a data set for each size. Its ID is its number of cases."""
    counts = bench.counts(USUAL_TRAINING_CROPS, smoke=5)
    for count in counts:
        bench.run("convert", "cohort", bench.table(crop_rows(crops(bench), count)), "-d", count, root=folder)
    run(folder, "nnUNetv2_plan_and_preprocess", "-d", *counts, "-pl", "PancreasPlanner", "-c", "3d_compact")
