"""Finding, checking and exporting model folders."""

import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from functools import partial

import numpy as np
import pytest
import torch
from inference_models import OURS, block_scan, configuration, dice, stock_network, threshold_model, write_model

from nnunet_pancreas.cli import app
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.inference import openvino_backend
from nnunet_pancreas.inference.backends import choose_device
from nnunet_pancreas.inference.checkpoints import read_checkpoint
from nnunet_pancreas.inference.export import export_model
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.inference.outputs import Outputs
from nnunet_pancreas.inference.predict import Predictor
from nnunet_pancreas.inference.results_export import export_results_folder
from nnunet_pancreas.nnunet.configurations import compact_architecture
from nnunet_pancreas.phantoms import abdomen_phantom
from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY

BOXED = OURS | {RECIPE_KEY: {"box_margin_mm": 20}}


@pytest.fixture
def run(tmp_path):
    return write_model(tmp_path / "Dataset900_Test", configuration(), folds=(0, 2, "all"))


def edit(file, path, value):
    content = read_json(file)
    *parents, key = path.replace("~", "configurations/3d_fullres").split("/")
    member = content
    for parent in parents:
        member = member[parent]
    member[key] = value
    write_json(file, content)


def edit_checkpoint(run, change):
    file = run / "fold_0" / "checkpoint_final.pth"
    checkpoint = torch.load(file, weights_only=False)
    change(checkpoint)
    torch.save(checkpoint, file)


def test_folds_and_the_paths_that_name_them(run):
    title = "Dataset900_Test nnUNetTrainer 3d_fullres"
    assert load_model(run).name == load_model(run.parent).name == f"{title} folds 0+2"
    assert load_model(run / "fold_2").name == load_model(run, folds=[2, "2"]).name == f"{title} fold 2"
    assert load_model(run, folds=["all"]).name == f"{title} fold all"
    with pytest.raises(PancreasError, match=r"no finished fold 1\. It has: 0, 2, all"):
        load_model(run, folds=[1])
    for file in run.glob("*/checkpoint_final.pth"):
        file.rename(file.with_name("checkpoint_best.pth"))
    with pytest.raises(PancreasError, match=r"Finish training, or give a checkpoint .*checkpoint_best"):
        load_model(run)
    assert load_model(run / "fold_0" / "checkpoint_best.pth").name == f"{title} fold 0 checkpoint_best"


def test_paths_that_are_not_one_model(run, tmp_path):
    write_model(run.parent, configuration(), "2d")
    (tmp_path / "empty").mkdir()
    expected = {"absent": "no model at", "empty": "no plans.json", run.parent: "several", run / "plans.json": "a file"}
    for path, message in expected.items():
        with pytest.raises(PancreasError, match=message):
            load_model(tmp_path / path)


def test_digest_follows_the_content_and_not_the_place(run, tmp_path):
    model = load_model(run)
    assert load_model(shutil.copytree(run, tmp_path / "moved")).digest == model.digest
    assert pickle.loads(pickle.dumps(model)).digest == model.digest
    digests = {model.digest, load_model(run, folds=[0]).digest}
    edit(run / "plans.json", "~/spacing", [5, 4, 3])
    digests.add(load_model(run).digest)
    edit_checkpoint(run, lambda checkpoint: next(iter(checkpoint["network_weights"].values())).add_(1))
    assert len(digests | {load_model(run).digest}) == 4


def test_first_stage_is_found_beside_the_model_or_given(tmp_path):
    refiner = threshold_model(tmp_path / "a", name="3d_refine", **BOXED)
    with pytest.raises(PancreasError, match=r"3d_locate run beside it, and there is none\. Give one with --locator"):
        load_model(refiner)
    with pytest.raises(PancreasError, match="its own first stage"):
        load_model(refiner, locator=refiner)
    other = threshold_model(tmp_path / "b", 10)
    locator = threshold_model(tmp_path / "a", name="3d_locate")
    assert load_model(refiner).first_stage.digest == load_model(locator).digest
    assert load_model(refiner, locator=other).digest != load_model(refiner).digest
    with pytest.raises(PancreasError, match="takes no locator"):
        load_model(other, locator=locator)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["pancreas", "cancer"], (1, 2)),
        (["liver", "Pancreas"], (2,)),
        (["liver", "Pancreas", "tumor"], None),
        (["liver", "liver_tumor", "pancreas", "pancreatic_cyst", "portal_vein_and_splenic_vein"], (3, 4)),
        (["PDAC lesion", "Veins", "Pancreas parenchyma", "Pancreatic duct", "Common bile duct"], (1, 3, 4)),
        (["pancreas_head", "pancreas_body", "pancreas_tail", "peripancreatic fat", "pancreatic artery"], (1, 2, 3)),
        (["pancreas_head", "pancreas_body_and_tail", "cystic duct"], (1, 2)),
        (["pancreas", "pancreas_ca"], None),
        (["pancreas head", "pancreatic remnant"], None),
        (["foreground"], (1,)),
        (["spleen"], None),
        (["tumor"], None),
        (["pancreatic duct"], None),
        (["label1", "label2"], None),
    ],
)
def test_pancreas_is_picked_by_name(names, expected):
    labels = {name: value for value, name in enumerate(["background", *names, "ignore"])}
    outputs = Outputs.from_dataset({"labels": labels})
    assert outputs.chosen([names[-1].upper()]) == outputs.chosen([len(names)]) == (len(names),)
    if expected:
        assert outputs.pancreas() == expected
    else:
        with pytest.raises(PancreasError, match="--labels"):
            outputs.pancreas()


@pytest.mark.parametrize(
    ("file", "path", "value", "message"),
    [
        ("plans", "~/architecture/network_class_name", "collections.Counter", "code is never run"),
        ("plans", "~/architecture/network_class_name", "mine.PlainConvUNet", "code is never run"),
        ("plans", "~/architecture/arch_kwargs/nonlin", "builtins.print", "code is never run"),
        ("plans", "~/architecture/arch_kwargs/conv_op", "torch.load", "code is never run"),
        ("plans", "~/architecture/arch_kwargs/features_per_stage", [4, 10**9], "beyond the limits"),
        ("plans", "~/architecture/arch_kwargs/features_per_stage", [4, 8000], "do not fit"),
        ("plans", "~/architecture/arch_kwargs/n_conv_per_stage", [1, 2], "do not fit"),
        ("plans", "~/architecture/arch_kwargs/conv_bias", False, "do not fit"),
        ("plans", "~/preprocessor_name", "MyPreprocessor", "preprocessor 'MyPreprocessor'"),
        ("plans", "~/normalization_schemes", ["Mine"], "normalisation 'Mine'"),
        ("plans", "~/resampling_fn_data", "mine", "resample with 'mine'"),
        ("plans", "~/patch_size", [4096, 4096, 4096], "patch size"),
        ("plans", "~/patch_size", [15, 32, 32], "patch size"),
        ("plans", "~/spacing", [0, 1, 1], "spacing"),
        ("plans", "~/inherits_from", "3d_fullres", "circle"),
        ("plans", "image_reader_writer", "NaturalImage2DIO", "reader"),
        ("plans", "configurations", {"2d": {}}, "lack the configuration '3d_fullres'"),
        ("plans", "configurations", None, "malformed"),
        ("dataset", "channel_names", {"0": "CT", "1": "PET"}, "2 channels"),
        ("dataset", "channel_names", {"0": "T2w MRI"}, "Only models for CT"),
    ],
)
def test_settings_that_cannot_be_run_are_refused(file, path, value, message, run):
    edit(run / f"{file}.json", path, value)
    with pytest.raises(PancreasError, match=message):
        Predictor(load_model(run), device="cpu")


def test_checkpoint_that_would_run_code_is_refused(run, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    edit_checkpoint(run, lambda checkpoint: checkpoint.update(logging=MakesFolder()))
    with pytest.raises(PancreasError, match="could run any code"):
        load_model(run)
    assert not (tmp_path / "ran").exists()


def test_numpy_is_never_handed_a_checkpoints_bytes(run):
    log = read_checkpoint(run / "fold_0" / "checkpoint_final.pth")["logging"]
    assert [isinstance(value, np.generic | np.ndarray) for value in log["losses"] + log["dice"]] == [False] * 3


def test_checkpoint_written_with_numpy_1_loads(run):
    file = run / "fold_0" / "checkpoint_final.pth"
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(b"numpy._core." in content for content in members.values())
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(b"numpy._core.", b"numpy.core."))
    assert load_model(run, folds=[0]).plans.trainer == "nnUNetTrainer"


def test_damaged_and_mixed_checkpoints(run):
    edit_checkpoint(run, lambda checkpoint: next(iter(checkpoint["network_weights"].values())).fill_(np.nan))
    with pytest.raises(PancreasError, match="not finite"):
        Predictor(load_model(run, folds=[0]), device="cpu")(abdomen_phantom()[0])
    edit_checkpoint(run, lambda checkpoint: checkpoint.update(trainer_name="nnUNetTrainerOther"))
    with pytest.raises(PancreasError, match="different runs"):
        load_model(run)
    file = run / "fold_0" / "checkpoint_final.pth"
    file.write_bytes(file.read_bytes()[:2000])
    with pytest.raises(PancreasError, match="not a whole PyTorch checkpoint"):
        load_model(run)


def test_devices():
    assert choose_device(" CPU") == "cpu"
    assert choose_device() == "cpu" or torch.cuda.is_available() or torch.backends.mps.is_available()
    for device, message in {"gpu": "not a device", "cuda:99": "finds no device cuda:99"}.items():
        with pytest.raises(PancreasError, match=message):
            choose_device(device)


def test_mps_that_lacks_a_layer_gives_way_to_the_cpu(tmp_path, monkeypatch):
    class LacksLayer:
        def summed_logits(self, *arguments):
            raise NotImplementedError("aten::max_pool3d")

    monkeypatch.setattr("nnunet_pancreas.inference.backends.choose_device", lambda requested: "mps")
    monkeypatch.setattr("nnunet_pancreas.inference.torch_backend.TorchBackend", lambda *arguments: LacksLayer())
    model, scan = load_model(threshold_model(tmp_path)), block_scan((np.s_[5:20, 9:30, 20:40], 100))
    assert np.array_equal(Predictor(model)(scan).labels, scan.hu > 50)
    with pytest.raises(PancreasError, match="max_pool3d"):
        Predictor(model, device="mps")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """A results folder with its locator beside it, and the pair as the command exports it."""
    root = tmp_path_factory.mktemp("pair")
    threshold_model(root, 100, "3d_locate", spacing=(5.0, 4.0, 4.0))
    settings = configuration(architecture=compact_architecture(np.array([5.0, 4.0, 4.0])), **BOXED)
    refiner = write_model(root, settings, "3d_refine", dataset={"dataset": {"Jane_Doe": {"images": []}}})
    app(["export", str(refiner), "-o", str(root / "exported"), "--name", "Our model"], result_action="return_value")
    return refiner, root / "exported"


def test_exported_model_gives_the_same_mask_and_holds_no_pickle_or_source(pair):
    scan, _ = abdomen_phantom(2)
    before, after = (Predictor(load_model(path), exact=True, device="cpu")(scan).labels for path in pair)
    assert before.any() and dice(before, after) > 0.995
    assert load_model(pair[1]).name == "Our model fold 0"
    files = [file for file in pair[1].rglob("*") if file.is_file()]
    assert {file.suffix for file in files} == {".json", ".safetensors", ".xml", ".bin"}
    assert not any(text in file.read_bytes() for file in files for text in (b"Jane_Doe", os.fsencode(pair[0].parent)))


def test_exported_model_runs_without_torch_or_telemetry(pair, tmp_path):
    script = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and sys.exit(event))\n"
        "from nnunet_pancreas.inference.models import load_model\n"
        "from nnunet_pancreas.inference.predict import Predictor\n"
        "from nnunet_pancreas.phantoms import abdomen_phantom\n"
        "assert Predictor(load_model(sys.argv[1]), device='cpu')(abdomen_phantom()[0]).labels.any()\n"
        "assert not {'torch', 'nnunetv2'} & set(sys.modules)\n"
    )
    environment = {key: value for key, value in os.environ.items() if key not in ("CI", "OPENVINO_TELEMETRY_OPTOUT")}
    subprocess.run([sys.executable, "-c", script, pair[1]], env=environment | {"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []  # OpenVINO's telemetry would keep a client ID here


def test_exported_model_becomes_a_results_folder_again(pair, tmp_path):
    model = load_model(export_results_folder(load_model(pair[1]), tmp_path / "results", stock=False))
    assert model.first_stage.plans.configuration_name == "3d_locate"
    before, after = (
        torch.load(file, weights_only=False)["network_weights"]
        for file in (pair[0] / "fold_0" / "checkpoint_final.pth", model.weights_files[0])
    )
    torch.testing.assert_close(after, dict(before), rtol=1e-3, atol=1e-6)


def test_changed_or_newer_export_is_refused(pair, tmp_path):
    copy = shutil.copytree(pair[1], tmp_path / "copy")
    (copy / "fold_0" / "network.bin").write_bytes(b"cut short")
    with pytest.raises(PancreasError, match=r"network\.bin is missing or has changed"):
        load_model(copy)
    edit(copy / "model.json", "format_version", 2)
    with pytest.raises(PancreasError, match="format version 2"):
        load_model(copy)


def test_exported_ensemble_runs_with_all_its_folds_or_not_at_all(run, tmp_path):
    exported = export_model(load_model(run, folds=[0, "all"]), tmp_path / "out")
    assert load_model(exported).name.endswith("folds 0+all")
    shutil.rmtree(exported / "fold_all")
    with pytest.raises(PancreasError, match="no finished fold all"):
        load_model(exported)
    assert load_model(exported, folds=[0]).name.endswith("fold 0")


@pytest.mark.parametrize("form", ["portable", "stock", "results"])
def test_no_export_names_the_training_cases(form, tmp_path):
    cases = {"dataset": {"Jane_Doe": {"images": []}}, "training": ["Jane_Doe"]}
    run = write_model(tmp_path, configuration(training_patch_size=[8, 16, 16], **OURS), dataset=cases)
    edit_checkpoint(run, lambda file: file["init_args"].update(pancreas_trained_on=["Jane_Doe"], dataset_json=cases))
    assert b"Jane_Doe" in (run / "fold_0" / "checkpoint_final.pth").read_bytes()
    app(["export", str(run), "-o", str(tmp_path / "out"), "--format", form], result_action="return_value")
    assert load_model(tmp_path / "out").plans.patch == (16, 32, 32)
    assert not any(b"Jane_Doe" in file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file())


def test_export_keeps_the_chosen_labels_and_orientation(tmp_path):
    run = write_model(tmp_path, configuration(), labels={"background": 0, "a": 1, "b": 2}, reader="SimpleITKIO")
    model = load_model(export_model(load_model(run, labels=["b"], orientation="las"), tmp_path / "out", half=False))
    assert (model.pancreas_labels, model.orientation) == ((2,), "LAS")


def test_export_replaces_nothing_and_leaves_nothing_when_refused(pair, tmp_path):
    with pytest.raises(PancreasError, match="already exists"):
        export_model(load_model(pair[0]), pair[1])
    with pytest.raises(PancreasError, match="has no CompactUNet"):
        export_results_folder(load_model(pair[0]), tmp_path / "out")
    boxed = write_model(pair[0].parent, configuration(architecture=stock_network(3), **BOXED), "3d_lim")
    with pytest.raises(PancreasError, match="cuts out a box"):
        export_results_folder(load_model(boxed), tmp_path / "out")
    edit(boxed / "plans.json", "dataset_name", "../elsewhere")
    with pytest.raises(PancreasError, match="cannot be a folder's"):
        export_results_folder(load_model(boxed), tmp_path / "out", stock=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("export", [export_model, partial(export_results_folder, stock=False)])
def test_export_to_a_full_disk_says_so_and_leaves_nothing(export, pair, tmp_path, files_limited_to):
    model = load_model(pair[1])
    with files_limited_to(10**6), pytest.raises(OSError, match="too large"):
        export(model, tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_openvinos_failure_to_write_is_explained(pair, tmp_path, files_limited_to):
    graph = openvino_backend.openvino.Core().read_model(pair[1] / "fold_0/network.xml")
    with files_limited_to(10**6), pytest.raises(PancreasError, match="disk full"):
        openvino_backend.save(graph, tmp_path, half=True)
