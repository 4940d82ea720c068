"""The documented Python functions in one process, each after a first call that is not timed."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk
from answers import same_mask, same_scan
from measuring import Usage, measure_call
from numpy.typing import NDArray

import nnunet_pancreas
from nnunet_pancreas.evaluation.api import evaluate
from nnunet_pancreas.evaluation.comparison import compare
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.labels import read_label
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.inference.folders import INCLUDED_MODEL
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.inference.predict import Predictor
from parts import simpleitk_loops
from parts.bench import Bench
from parts.phantom_inputs import COMPARED_RUNS, USUAL_SCORED, link_test_set
from parts.real_inputs import LABEL, SCAN_FILE, only_run
from parts.rows import Peer, Row, counted
from parts.scoring import USUAL_EVALUATED
from parts.segmenting import EXACT_DICE, describe


def api(
    bench: Bench, case1: Path, nifti: Path, long_nifti: Path, results: Path, masks: Path, scores: Path
) -> Iterator[Row]:
    """Memory is that of the whole process, with the libraries and models that earlier rows loaded."""
    yield from _files(bench, case1)
    yield from _segmenting(bench, case1, nifti, long_nifti, results)
    for count in bench.counts(USUAL_EVALUATED, smoke=4)[: 2 if bench.slow else 1]:
        folders = link_test_set(masks, bench.new_folder(), count)
        yield Row("`evaluate`", counted(count, "whole mask"), _warm(evaluate, *folders, bench.new_folder())[0])
    for count in bench.counts(USUAL_SCORED, smoke=6):
        runs = {folder.name: folder for folder in sorted((scores / str(count)).glob("run*"))}
        usage, _ = _warm(compare, runs, bench.new_folder())
        yield Row("`compare`", f"{COMPARED_RUNS} runs of {counted(count, 'case')}", usage)


def _warm(function: Callable[..., Any], *arguments: object, **options: object) -> tuple[Usage, Any]:
    function(*arguments, **options)
    return measure_call(function, *arguments, **options)


def _files(bench: Bench, case1: Path) -> Iterator[Row]:
    """The peer runs last, so that its image does not count as our memory. Its own memory cannot be told apart."""
    files = bench.work / "ours.nii.gz", bench.work / "theirs.nii.gz"
    reading, scan = _warm(read_scan, case1 / "series")
    yield Row("`read_label`", "1 NIfTI label", _warm(read_label, case1 / LABEL, scan)[0])
    writing, _ = _warm(write_nifti, files[0], scan.hu, scan.geometry)
    peer_reading, image = _warm(simpleitk_loops.read, str(case1 / "series"))
    peer_writing, _ = measure_call(sitk.WriteImage, image, files[1])
    answer = same_scan(*files)
    for name, ours, theirs in (("`read_scan`", reading, peer_reading), ("`write_nifti`", writing, peer_writing)):
        yield Row(name, "1 DICOM scan", ours, Peer("SimpleITK", replace(theirs, peak_mb=None), answer))


def _segmenting(bench: Bench, case1: Path, nifti: Path, long_nifti: Path, results: Path) -> Iterator[Row]:
    yield Row("`segment`", "1 DICOM scan", _warm(nnunet_pancreas.segment, case1 / "series", device=bench.device)[0])
    scan, segmenter = read_scan(nifti / SCAN_FILE), nnunet_pancreas.Segmenter(device=bench.device)
    yield Row("A `Segmenter`", f"{describe(nifti)}, in memory", _warm(segmenter, scan)[0])

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # which keeps torch and its memory out of this process
        peer_usage, peer_mask = pool.submit(_nnunet, only_run(results), nifti / SCAN_FILE, bench.device).result()
    usage, mask = _warm(Predictor(load_model(INCLUDED_MODEL), exact=True, device=bench.device), scan)
    answer = same_mask(reorient(mask.labels, mask.geometry, "RAS")[0], peer_mask, EXACT_DICE)
    peer = Peer("An `nnUNetPredictor`", peer_usage, answer)
    yield Row("An exact `Predictor`", f"{describe(nifti)}, in memory", usage, peer)

    del scan, mask, peer_mask
    usage, scan = measure_call(read_scan, long_nifti / SCAN_FILE)
    yield Row("`read_scan`", f"{describe(long_nifti)}, NIfTI", usage)
    yield Row("A `Segmenter`", f"{describe(long_nifti)}, in memory", measure_call(segmenter, scan)[0])


def _nnunet(run_folder: Path, scan_file: Path, device: str) -> tuple[Usage, NDArray]:
    """The mask is stored RAS, as the model's reader turns the scan."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # nnU-Net's messages would break the table
    import torch
    from nnunetv2.inference.predict_from_raw_data import nnUNetPredictor

    predictor = nnUNetPredictor(device=torch.device(device), allow_tqdm=False)
    predictor.initialize_from_trained_model_folder(str(run_folder), (0,))
    hu, properties = predictor.plans_manager.image_reader_writer_class().read_images([str(scan_file)])
    predictor.predict_single_npy_array(np.ascontiguousarray(hu[:, :32, :64, :64]), dict(properties))
    return measure_call(predictor.predict_single_npy_array, hu, properties)
