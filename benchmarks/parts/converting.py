"""`convert` and `measure`, beside SimpleITK and dcm2niix."""

import shutil
import sys
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from answers import Answer, same_scan, volume_rows
from measuring import Usage, measure_command

from nnunet_pancreas.files import read_json
from parts.bench import Bench, link
from parts.real_inputs import LABEL, USUAL_CROPS, USUAL_SERIES, copies_of_case1, crop_rows
from parts.rows import Peer, Row, counted

LOOP = "A SimpleITK loop"
TOLERANCE = 0.06  # of mL and HU, which volumes.csv rounds


def simpleitk(job: str, *arguments: object) -> Usage:
    return measure_command([sys.executable, Path(__file__).with_name("simpleitk_loops.py"), job, *arguments])


def _dcm2niix(output: Path, all_series: list[Path]) -> Usage:
    """One call for each copy, since it would merge copies that it finds together."""
    commands = (["dcm2niix", "-z", "y", "-f", series.name, "-o", output, series] for series in all_series)
    return reduce(Usage.then, map(measure_command, commands))


def convert(bench: Bench, case1: Path) -> Iterator[Row]:
    """The peers convert the image alone. Ours also converts the label, finds duplicates and makes the check page."""
    peers = {LOOP: lambda output, all_series: simpleitk("convert", output, *all_series)}
    if shutil.which("dcm2niix"):
        peers[f"`dcm2niix -z y`, {'with' if shutil.which('pigz') else 'without'} pigz"] = _dcm2niix
    for count in bench.counts(USUAL_SERIES):
        rows, root = copies_of_case1(bench, case1, count), bench.new_folder()
        usage = bench.run("convert", "cohort", bench.table(rows), "-d", 1, root=root)
        for name, run_peer in peers.items():
            peer = Peer(name)
            if bench.runs_peer(count, USUAL_SERIES):
                peer_usage = run_peer(output := bench.new_folder(), [row["image"] for row in rows])
                (ours,) = root.glob("raw/*/imagesTr/case0_0000.nii.gz")
                peer = Peer(name, peer_usage, same_scan(ours, output / "case0.nii.gz"))
            yield Row("`convert cohort`", counted(count, "DICOM scan"), usage, peer)


def collections(bench: Bench, collection: Path, crops: Path) -> Iterator[Row]:
    """On small cases, what is kept in memory for each shows most."""
    for count in bench.counts(1):
        download = bench.new_folder()
        for patient in sorted(collection.glob("PANCREAS_*"))[:count]:
            link(patient, download / patient.name)
        usage = bench.run(
            "convert", "tcia", download, "--labels", collection / "labels", "-d", 1, root=bench.new_folder()
        )
        yield Row("`convert tcia`", counted(count, "DICOM scan"), usage)
    for count in bench.counts(USUAL_CROPS, smoke=5):
        task = bench.new_folder()
        for row in crop_rows(crops, count):
            link(row["image"], task / "imagesTr" / f"{row['case']}.nii.gz")
            link(row["label"], task / "labelsTr" / f"{row['case']}.nii.gz")
        usage = bench.run("convert", "msd", task, "-d", 1, root=bench.new_folder())
        yield Row("`convert msd`", counted(count, "crop"), usage)


def measure(bench: Bench, case1: Path) -> Iterator[Row]:
    """The peer gives volume and HU. Ours also checks the mask and makes the report."""
    for count in bench.counts(USUAL_SERIES):
        rows, output, peer = copies_of_case1(bench, case1, count), bench.new_folder(), Peer(LOOP)
        usage = bench.run("measure", bench.table(rows), "-o", output)
        if bench.runs_peer(count, USUAL_SERIES):
            file = bench.new_folder() / "figures.json"
            peer_usage = simpleitk("measure", file, case1 / LABEL, *(row["image"] for row in rows))
            ours, theirs = volume_rows(output), read_json(file)
            gaps = [abs(float(ours[case][key]) - value) for case in theirs for key, value in theirs[case].items()]
            peer = Peer(LOOP, peer_usage, Answer("Equal volume and mean HU", max(gaps) < TOLERANCE))
        yield Row("`measure`", counted(count, "DICOM scan"), usage, peer)
