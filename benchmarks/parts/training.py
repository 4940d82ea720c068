"""Planning, preprocessing and the commands that train. They train a few steps, to show what comes on top."""

from collections.abc import Iterator
from pathlib import Path

from answers import same_mask
from measuring import Usage, measure_command
from numpy.typing import NDArray
from workspace import nnunet_folders, program, run

from nnunet_pancreas.files import write_text
from nnunet_pancreas.machine import default_workers
from parts.bench import Bench
from parts.phantom_inputs import link_raw_dataset
from parts.real_inputs import USUAL_TRAINING_CROPS, crop_rows
from parts.rows import Peer, Row, counted

USUAL_PLANNED = 2
LABEL_DICE = 0.95  # the planners interpolate labels differently
TRAINER, CONFIGURATION = "nnUNetTrainerPancreas", "3d_compact"
STEPS, STUDY_STEPS = 20, 2
SELF_TRAINING_CROPS, SELF_TRAINING_MINUTES = 7, (0.02, 0.3)
UNLABELLED_SCAN, SLICE_THROUGH_PANCREAS = "abdomen/HCC-TACE-Seg_HCC_002.nii.gz", 50


def preprocess(bench: Bench, phantoms: Path) -> Iterator[Row]:
    """For `3d_fullres`. The planners window the scans differently, so the answers that are compared are the labels."""
    for count in bench.counts(USUAL_PLANNED, smoke=2):
        usage, root = _preprocess(bench, phantoms, count, "PancreasPlanner")
        for planner in ["nnUNetPlanner_torchres", *(["ExperimentPlanner"] if bench.slow else [])]:
            peer = Peer(f"`{planner}`")
            if bench.runs_peer(count, USUAL_PLANNED):
                peer_usage, peer_root = _preprocess(bench, phantoms, count, planner)
                peer = Peer(peer.name, peer_usage, same_mask(_first_label(root), _first_label(peer_root), LABEL_DICE))
            yield Row("`PancreasPlanner`", counted(count, "whole scan"), usage, peer)


def _preprocess(bench: Bench, phantoms: Path, count: int, planner: str) -> tuple[Usage, Path]:
    link_raw_dataset(phantoms, root := bench.new_folder(), count)
    workers = ["-np", default_workers(), "-npfp", default_workers()]
    return run(root, "nnUNetv2_plan_and_preprocess", "-d", 1, "-pl", planner, "-c", "3d_fullres", *workers), root


def _first_label(root: Path) -> NDArray:
    import blosc2

    (file,) = root.glob("preprocessed/*/*_3d_fullres/case0_seg.b2nd")
    return blosc2.open(file, mode="r")[:] > 0


def _run_on(planned: Path, bench: Bench, name: str, *arguments: object, **settings: object) -> Usage:
    """The results go to a new folder, so that no run finds an earlier one."""
    folders = nnunet_folders(planned) | {"nnUNet_results": bench.new_folder()}
    variables = {f"nnUNet_pancreas_{key}": value for key, value in settings.items()}
    return measure_command([program(name), *arguments], folders | variables)


def train(bench: Bench, planned_crops: Path) -> Iterator[Row]:
    """Stock nnU-Net has no such network, and cannot be told to stop after a few steps; `feeding` has it as a peer."""
    steps = 2 if bench.smoke else STEPS
    for count in bench.counts(USUAL_TRAINING_CROPS, smoke=5):
        command = "nnUNetv2_train", count, CONFIGURATION, 0, "-tr", TRAINER, "-device", bench.device
        usage = _run_on(planned_crops, bench, *command, epochs=1, iterations=steps, seed=0)
        yield Row(f"`{TRAINER}`, {steps} steps and validation", counted(count, "crop"), usage)


def study(bench: Bench, planned_crops: Path) -> Iterator[Row]:
    grid = bench.new_folder() / "grid.toml"
    recipes = (f'[[recipe]]\nname = "seed{seed}"\ntrainer = "{TRAINER}"\nseed = {seed}\n' for seed in range(2))
    write_text(grid, "".join(f'{recipe}configuration = "{CONFIGURATION}"\n' for recipe in recipes))
    for count in bench.counts(USUAL_TRAINING_CROPS, smoke=5):
        options = "-d", count, "-o", bench.new_folder(), "--folds", 0, "--steps", STUDY_STEPS
        usage = _run_on(planned_crops, bench, "nnunet-pancreas", "study", grid, *options, "--devices", bench.device)
        yield Row(f"`study`, 2 runs of {STUDY_STEPS} steps", counted(count, "crop"), usage)


def self_train(bench: Bench, crops: Path) -> Iterator[Row]:
    scans = bench.table([{"image": bench.data / UNLABELLED_SCAN, "slice": SLICE_THROUGH_PANCREAS}])
    name = f"`self-train --minutes {' '.join(map(str, SELF_TRAINING_MINUTES))}`"
    for count in bench.counts(SELF_TRAINING_CROPS, smoke=SELF_TRAINING_CROPS)[: 2 if bench.slow else 1]:
        options = "--scans", scans, "-o", bench.new_folder(), "--minutes", *SELF_TRAINING_MINUTES
        usage = bench.run("self-train", bench.table(crop_rows(crops, count)), *options)
        yield Row(name, f"{counted(count, 'crop')}, 1 whole scan", usage)


def demo(bench: Bench) -> Iterator[Row]:
    yield Row("`demo`", "Its own phantoms", bench.run("demo", "-o", bench.new_folder()))
