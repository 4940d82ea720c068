"""Rounds of labelling, synthesis and training. Each step leaves its result in the folder, so a rerun goes on."""

import logging
import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import atomic_path, read_json, sha256, write_json
from nnunet_pancreas.imaging.volumes import LabelMap
from nnunet_pancreas.inference.export import export_model
from nnunet_pancreas.inference.folders import FINAL_CHECKPOINT
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.inference.predict import Predictor
from nnunet_pancreas.locks import lock_or_refuse
from nnunet_pancreas.reports.overlays import overlay_jpeg
from nnunet_pancreas.self_training.labelling import label_host
from nnunet_pancreas.self_training.samples import GLAND, IGNORED, SPACING_MM, Sample
from nnunet_pancreas.self_training.synthesis import Host, synthesise
from nnunet_pancreas.self_training.unlabelled import UnlabelledScan, fingerprints, read_unlabelled, require_apart
from nnunet_pancreas.tables import write_csv
from nnunet_pancreas.workspace import Workspace

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
TRAINER, CONFIGURATION = "nnUNetTrainerPancreasRobust", "3d_compact"
# The narrowest window that public crops are clipped to. With it, a model cannot tell clipped scans from others.
WINDOW_HU = "-56,180"
FOLDS = 7  # one of them is set aside
CASES_PER_MINUTE, MAX_CASES = 15, 5000
SPLITS = "splits_final.json"


def self_train(cohort: Path, scans: Path, output: Path, minutes: Sequence[float], seed: int = 0) -> Path:
    """Train a model for whole scans, and return the folder that it is exported to.

    The first round learns from the cohort. Each further one labels the whole scans with the round before, and learns
    from those and from the cohort's glands pasted into them. A seventh of the patients are never trained on.

    Args:
        cohort: A table for `convert cohort`. Its scans may be crops round the pancreas.
        scans: A table of whole scans without labels, with the columns `image` and `slice`.
        output: The folder for everything. A rerun goes on where it stopped.
        minutes: The training time of each round.
        seed: For the synthetic cases and for training.
    """
    if len(minutes) < 2 or not all(0 < budget < math.inf for budget in minutes):
        raise PancreasError("Give the minutes of at least two rounds, each above 0.")
    unlabelled, workspace = read_unlabelled(scans), Workspace(output.resolve())
    known = fingerprints(unlabelled)
    _claim(workspace.folder, {"cohort": sha256(cohort), "scans": sha256(scans), "seed": seed})
    rounds = [_Round(workspace, number, seed) for number in range(1, len(minutes) + 1)]
    with lock_or_refuse(workspace.folder / ".lock", f"Another run is at work in {output}. Wait for it to end."):
        for earlier, current, budget in zip([None, *rounds], rounds, minutes, strict=False):
            if current.is_done:
                continue
            if earlier is None:
                current.convert(cohort.resolve(), "--folds", FOLDS)
                require_apart(known, (current.files(case)[0] for case in current.split["val"]))
            else:
                current.prepare(rounds[0], earlier, unlabelled, min(MAX_CASES, round(CASES_PER_MINUTE * budget)))
            current.train(earlier, budget)
        if not (model := rounds[-1].folder / "model").exists():
            export_model(load_model(rounds[-1].fold), model)
    return model


def _claim(folder: Path, inputs: dict[str, object]) -> None:
    file, record = folder / "self_training.json", {"format_version": FORMAT_VERSION, **inputs}
    if read_json(file) != record if file.exists() else any(folder.glob("*")):
        raise PancreasError(
            f"{folder} holds other files, or a run with other tables or another seed. Choose a new one."
        )
    write_json(file, record)


@dataclass(frozen=True)
class _Round:
    workspace: Workspace
    number: int
    seed: int

    @property
    def folder(self) -> Path:
        return self.workspace.folder / f"round_{self.number}"

    def dataset(self, kind: str) -> Path:
        return self.workspace.nnunet_folder(kind) / f"Dataset{self.number:03}_Round{self.number}"

    @property
    def fold(self) -> Path:
        return self.dataset("results") / f"{TRAINER}__nnUNetPlans__{CONFIGURATION}" / "fold_0"

    @property
    def is_done(self) -> bool:
        return (self.fold / "validation" / "summary.json").exists()

    @property
    def split(self) -> dict[str, list[str]]:
        return read_json(self.dataset("raw") / SPLITS)[0]

    def files(self, case: str) -> tuple[Path, Path]:
        raw = self.dataset("raw")
        return raw / "imagesTr" / f"{case}_0000.nii.gz", raw / "labelsTr" / f"{case}.nii.gz"

    def convert(self, table: Path, *options: object) -> None:
        name = f"Round{self.number}"
        self.workspace.run("nnunet-pancreas", "convert", "cohort", table, "-d", self.number, "--name", name, *options)

    def prepare(self, first: "_Round", earlier: "_Round", unlabelled: Sequence[UnlabelledScan], count: int) -> None:
        split, table = first.split, self.folder / "cases.csv"
        if not table.exists():
            crops = [partial(Sample.read, *first.files(case)) for case in split["train"]]
            hosts = self._label(unlabelled, first, earlier)
            logger.info("Round %d: making %d cases", self.number, count)
            shutil.rmtree(self.folder / "cases", ignore_errors=True)
            cases = {f"held_out_{case}": first.files(case) for case in split["val"]}
            for case, sample in synthesise(crops, hosts, count, [self.seed, self.number]):
                cases[case] = self.folder / "cases" / f"{case}.nii.gz", self.folder / "cases" / f"{case}_label.nii.gz"
                sample.write(*cases[case])
            rows = [{"case": case, "image": image, "label": label} for case, (image, label) in cases.items()]
            write_csv(table, ["case", "image", "label"], rows)
        self.convert(table, "--ignore", IGNORED)
        names = sorted(file.name.removesuffix(".nii.gz") for file in self.dataset("raw").glob("labelsTr/*.nii.gz"))
        held_out = [name for name in names if name.startswith("held_out_")]
        write_json(self.dataset("raw") / SPLITS, [{"train": sorted({*names} - {*held_out}), "val": held_out}])

    def _label(self, unlabelled: Sequence[UnlabelledScan], first: "_Round", earlier: "_Round") -> list[Host]:
        outline, hosts = Predictor(load_model(first.fold), exact=True), []
        locate = None if earlier == first else Predictor(load_model(earlier.fold), exact=True)
        for number, scan in enumerate(unlabelled, start=1):
            hosts.append(label_host(scan.read(), outline, locate))
            seen, labels = hosts[-1].sample.scan, hosts[-1].sample.labels
            with atomic_path(picture := self.folder / "overlays" / f"scan_{number}.jpg") as file:
                file.write_bytes(overlay_jpeg(seen, LabelMap(labels, seen.geometry), [GLAND], IGNORED))
            volume_ml = seen.geometry.voxel_volumes_ml[0] * (labels == GLAND).sum()
            logger.info("Round %d: %.0f mL labelled in %s", self.number, volume_ml, picture)
        return hosts

    def train(self, earlier: "_Round | None", minutes: float) -> None:
        run, number = self.workspace.run, self.number
        start: list[object] = ["-pretrained_weights", earlier.fold / FINAL_CHECKPOINT] if earlier else []
        if any(self.fold.glob("checkpoint_*.pth")):
            start = ["--c"]
        else:
            planning = ["-d", number, "-pl", "PancreasPlanner", "-c", CONFIGURATION, "-overwrite_target_spacing"]
            run("nnUNetv2_plan_and_preprocess", *planning, *SPACING_MM, window=WINDOW_HU)
        run("nnUNetv2_train", number, CONFIGURATION, 0, "-tr", TRAINER, *start, minutes=minutes, seed=self.seed)
        summary = read_json(self.fold / "validation" / "summary.json")
        logger.info("Round %d: Dice %.3f on the cases set aside", number, summary["foreground_mean"]["Dice"])
