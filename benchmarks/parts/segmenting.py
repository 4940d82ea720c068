"""`segment` and `export`, beside nnU-Net's own commands with the same weights."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from answers import Answer, same_mask
from measuring import Usage, measure_command, median_of
from workspace import program, run

from nnunet_pancreas.files import write_json
from nnunet_pancreas.imaging.grids import regularise
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import read_geometry, read_volume, write_nifti
from nnunet_pancreas.inference.folders import INCLUDED_MODEL
from nnunet_pancreas.inference.models import Model, load_model
from parts.bench import Bench, link
from parts.converting import simpleitk
from parts.real_inputs import SCAN_FILE, copies_of_case1, only_run
from parts.rows import Peer, Row, counted

MASK_FILE = "case.nii.gz"
PEER = "`nnUNetv2_predict`"
EXACT_DICE = 0.995
DEFAULT_DICE = 0.8  # the default mode removes far pieces, which nnU-Net keeps


def segment(bench: Bench, case1: Path, long_nifti: Path) -> Iterator[Row]:
    """With the included model. nnUNetv2_predict takes no DICOM, so it is the peer of `predict`."""
    for count in bench.counts(1):
        rows = copies_of_case1(bench, case1, count)
        table = bench.table([{"case": row["case"], "image": row["image"]} for row in rows])
        usage = median_of(bench.repeats if count == 1 else 1, lambda table=table: _segment(bench, table)[0])
        reading = Peer("SimpleITK, which only reads it", simpleitk("read", case1 / "series")) if count == 1 else None
        yield Row("`segment`", counted(count, "DICOM scan"), usage, reading)
    yield Row("`segment`", describe(long_nifti), _segment(bench, long_nifti)[0])


def predict(bench: Bench, nifti: Path, long_nifti: Path, results: Path) -> Iterator[Row]:
    """Both programs get the same weights and the same NIfTI file."""
    models = {"exported": INCLUDED_MODEL, "from the results folder": bench.model or only_run(results)}
    if bench.model:
        models["exported"] = bench.new_folder()
        bench.run("export", bench.model, "-o", models["exported"])
    if bench.scan:
        scan, nifti = regularise(read_scan(bench.scan)), bench.new_folder()
        write_nifti(nifti / SCAN_FILE, scan.hu, scan.geometry)
    model = load_model(models["from the results folder"])
    yield from _beside_nnunet(bench, nifti, models, model)
    if not (bench.model or bench.scan):
        yield from _beside_nnunet(bench, long_nifti, {"exported": INCLUDED_MODEL}, model if bench.slow else None)


def _beside_nnunet(bench: Bench, scans: Path, models: dict[str, Path], model: Model | None) -> Iterator[Row]:
    if model:
        peer_usage, peer_output = _nnunet_predict(bench, model, scans)
        peer_mask = np.isin(read_volume(peer_output / MASK_FILE)[0], model.pancreas_labels)
    for options, lowest_dice in (((), DEFAULT_DICE), (("--exact",), EXACT_DICE)):
        for kind, path in models.items():
            usage, output = _segment(bench, scans, "--model", path, *options)
            peer = Peer(PEER)
            if model:
                peer = Peer(PEER, peer_usage, same_mask(read_volume(output / MASK_FILE)[0], peer_mask, lowest_dice))
            yield Row(f"`{' '.join(['segment', *options])}`, {kind}", describe(scans), usage, peer)


def describe(scans: Path) -> str:
    return " x ".join(f"{size:,}" for size in read_geometry(scans / SCAN_FILE).shape[::-1])


def _segment(bench: Bench, scans: Path, *options: object) -> tuple[Usage, Path]:
    output = bench.new_folder()
    return bench.run("segment", scans, "-o", output, "--device", bench.device, *options), output


def _nnunet_predict(bench: Bench, model: Model, scans: Path) -> tuple[Usage, Path]:
    """With its default settings. A first stage is a process of its own."""
    output, files = bench.new_folder(), model.weights_files
    command = [program("nnUNetv2_predict"), "-i", scans, "-o", output, *_naming(files[0].parents[1])]
    command += ["-chk", files[0].name, "-device", bench.device]
    command += ["-f", *(file.parent.name.removeprefix("fold_") for file in files)]
    first = Usage(0, 0)
    if model.first_stage:
        first, first_output = _nnunet_predict(bench, model.first_stage, scans)
        command += ["-prev_stage_predictions", first_output]
    return first.then(measure_command(command, {"nnUNet_results": files[0].parents[3]})), output


def _naming(run_folder: Path) -> list[str]:
    trainer, plans, configuration = run_folder.name.split("__")
    return ["-d", run_folder.parent.name, "-tr", trainer, "-p", plans, "-c", configuration]


def export(bench: Bench, results: Path) -> Iterator[Row]:
    """The peer zips the checkpoints as they are. Ours also converts each fold for OpenVINO."""
    source = only_run(results)
    for count in bench.counts(1):
        root = bench.new_folder()
        link(source, run_folder := root / "results" / source.relative_to(results))
        write_json(run_folder / "dataset_fingerprint.json", {})  # the peer wants what training leaves
        write_json(run_folder / "fold_0" / "validation" / "summary.json", {})
        (run_folder / "fold_0" / "progress.png").touch()
        for fold in range(1, count):
            link(run_folder / "fold_0", run_folder / f"fold_{fold}")
        usage = bench.run("export", run_folder, "-o", root / "exported")
        options = [*_naming(run_folder), "-f", *range(count), "-o", root / "model.zip"]
        peer_usage = run(root, "nnUNetv2_export_model_to_zip", *options)
        answer = _same_weights(root / "exported", root / "model.zip")
        yield Row("`export`", counted(count, "fold"), usage, Peer("`nnUNetv2_export_model_to_zip`", peer_usage, answer))


def _same_weights(exported: Path, archive_file: Path) -> Answer:
    import torch
    from safetensors.torch import load_file

    with zipfile.ZipFile(archive_file) as archive:
        checkpoints = [archive.read(name) for name in sorted(archive.namelist()) if name.endswith(".pth")]
    theirs = [torch.load(io.BytesIO(checkpoint), weights_only=True)["network_weights"] for checkpoint in checkpoints]
    ours = map(load_file, load_model(exported).weights_files)
    equal = all(
        torch.equal(tensor, other[name].to(tensor.dtype))
        for own, other in zip(ours, theirs, strict=True)
        for name, tensor in own.items()
    )
    return Answer("Equal weights, to 16 bits", equal)
