"""The whole workflow on generated DICOM phantoms, through the commands that users run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nnunet_pancreas.analysis.overlap import Overlap
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import write_text
from nnunet_pancreas.imaging.labels import read_label
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.phantoms import abdomen_phantom, write_dicom_series
from nnunet_pancreas.workspace import Workspace

TRAINING_SEEDS, UNSEEN_SEEDS = range(10), range(10, 13)
RUN_LENGTH = {"epochs": "2", "iterations": "50", "seed": "0"}
MIN_DICE = 0.8
COMMANDS = [
    "nnunet-pancreas convert cohort cohort.csv -d 1 --name Phantoms",
    "nnUNetv2_plan_and_preprocess -d 1 -pl PancreasPlanner -c 3d_compact",
    "nnUNetv2_train 1 3d_compact 0 -tr nnUNetTrainerPancreas",
    "nnUNetv2_predict -i unseen -o masks -d 1 -c 3d_compact -tr nnUNetTrainerPancreas -f 0 -npp 1 -nps 1",
]


@dataclass(frozen=True)
class DemoResult:
    case: str
    volume_ml: float
    true_volume_ml: float
    dice: float


def run_demo(folder: Path) -> list[DemoResult]:
    """Convert, plan, train and predict inside `folder`, which must be new or empty, and measure the masks."""
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()):
        raise PancreasError(f"{folder} is not empty. Choose another folder with -o, or delete it.")
    (folder / "dicom").mkdir(parents=True)  # fails for the second of two demos that start together
    _write_phantoms(folder)
    workspace = Workspace(folder, compile=False)  # on a GPU, compiling would take longer than this training
    for command in COMMANDS:
        workspace.run(*command.split(), **RUN_LENGTH)
    results = [_measure(folder, seed) for seed in UNSEEN_SEEDS]
    rows = [f"{r.case},{r.volume_ml:.1f},{r.true_volume_ml:.1f},{r.dice:.3f}" for r in results]
    write_text(folder / "volumes.csv", "\n".join(["case,volume_ml,true_volume_ml,dice", *rows, ""]))
    if (worst := min(result.dice for result in results)) < MIN_DICE:
        raise PancreasError(f"The network did not learn: Dice {worst:.2f}. See {workspace.log}.")
    return results


def _name(seed: int) -> str:
    return f"phantom_{seed:02}"


def _write_phantoms(folder: Path) -> None:
    for seed in [*TRAINING_SEEDS, *UNSEEN_SEEDS]:
        scan, label = abdomen_phantom(seed)
        write_dicom_series(scan, folder / "dicom" / _name(seed))
        write_nifti(folder / "labels" / f"{_name(seed)}.nii.gz", label.labels, label.geometry)
    for name in map(_name, UNSEEN_SEEDS):  # nnUNetv2_predict takes no DICOM
        scan = read_scan(folder / "dicom" / name)
        write_nifti(folder / "unseen" / f"{name}_0000.nii.gz", scan.hu, scan.geometry)
    rows = [f"{name},dicom/{name},labels/{name}.nii.gz" for name in map(_name, TRAINING_SEEDS)]
    write_text(folder / "cohort.csv", "\n".join(["case,image,label", *rows, ""]))


def _measure(folder: Path, seed: int) -> DemoResult:
    scan = read_scan(folder / "dicom" / _name(seed))
    found, true = (read_label(folder / kind / f"{_name(seed)}.nii.gz", scan) for kind in ("masks", "labels"))
    masks = true.labels, found.labels, true.labels & found.labels
    reference, predicted, shared = (int(np.count_nonzero(mask)) for mask in masks)
    dice = Overlap(reference, predicted, shared, true.labels.size).dice
    return DemoResult(_name(seed), found.volume_ml, true.volume_ml, dice)
