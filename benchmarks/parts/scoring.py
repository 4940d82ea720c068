"""`evaluate`, `compare` and `review`."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from answers import Answer
from workspace import run

from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.machine import default_workers
from nnunet_pancreas.review.documents import heading
from nnunet_pancreas.review.key import KEY_NAME, Key
from nnunet_pancreas.review.scale import SCALE
from parts.bench import Bench
from parts.phantom_inputs import COMPARED_RUNS, DATASET_JSON, USUAL_SCORED, link_test_set
from parts.rows import Peer, Row, counted

USUAL_EVALUATED, USUAL_SHOWN = 20, 2
PEER = "`nnUNetv2_evaluate_folder`"


def evaluate(bench: Bench, masks: Path) -> Iterator[Row]:
    """Ours also computes the surface metrics and statistics, and writes its tables, figures and report."""
    for count in bench.counts(USUAL_EVALUATED, smoke=4):
        root, peer = bench.new_folder(), Peer(PEER)
        predictions, references = link_test_set(masks, root, count)
        usage = bench.run("evaluate", predictions, references, "-o", root / "out")
        if bench.runs_peer(count, USUAL_EVALUATED):
            write_json(root / "dataset.json", DATASET_JSON)
            write_json(root / "plans.json", {"image_reader_writer": "SimpleITKIO"})
            options = ["-djfile", root / "dataset.json", "-pfile", root / "plans.json", "-o", root / "stock.json"]
            peer_usage = run(root, PEER.strip("`"), references, predictions, *options, "-np", default_workers())
            theirs = read_json(root / "stock.json")["foreground_mean"]["Dice"]
            ours = read_json(root / "out" / "summary.json")["metrics"]["dice"]["mean"]
            peer = Peer(PEER, peer_usage, Answer("Equal mean Dice", abs(ours - theirs) < 1e-9))
        yield Row("`evaluate`", counted(count, "whole mask"), usage, peer)


def compare(bench: Bench, scores: Path) -> Iterator[Row]:
    for count in bench.counts(USUAL_SCORED, smoke=6):
        usage = bench.run("compare", *sorted((scores / str(count)).glob("run*")), "-o", bench.new_folder())
        yield Row("`compare`", f"{COMPARED_RUNS} runs of {counted(count, 'case')}", usage)


def review(bench: Bench, masks: Path) -> Iterator[Row]:
    for count in bench.counts(USUAL_SHOWN, smoke=2):
        usage = bench.run("review", "make", *link_test_set(masks, bench.new_folder(), count), "-o", bench.new_folder())
        yield Row("`review make`", counted(count, "whole scan"), usage)
    for count in bench.counts(USUAL_SCORED, smoke=6):
        folder, random = bench.new_folder(), Random(0)
        key = Key.draw([f"case{number}" for number in range(count)], random)
        key.write(folder / KEY_NAME)
        files = [folder / f"{reader}.json" for reader in "AB"]
        for file in files:
            ratings = {"review": key.review, "reader": file.stem, "saved": ""}
            write_json(file, heading("ratings") | ratings | {"scores": random.choices(list(SCALE), k=len(key.items))})
        usage = bench.run("review", "tally", folder, *files, "-o", folder / "results")
        yield Row("`review tally`", f"{len(files)} readers of {counted(count, 'case')}", usage)
