"""Fails when an internal of nnU-Net that we lean on has changed, and names our files that do."""

import json
from importlib.metadata import version

import pytest
from nnunet_internals import survey

RECORDED = json.loads(survey.RECORD.read_bytes())
RECORD_AGAIN = "run: python tests/nnunet_internals/survey.py"
TRAINER = "nnunetv2.training.nnUNetTrainer.nnUNetTrainer"


def test_nothing_that_we_lean_on_has_changed():
    now = {module: survey.describe(survey.source_of(module) or "") for module in RECORDED["modules"]}
    if changes := survey.changes(RECORDED["modules"], now):
        title = f"nnU-Net {version('nnunetv2')} differs from {RECORDED['version']} where this project leans on it:"
        pytest.fail("\n".join([title, *changes, f"Check those files against it, then {RECORD_AGAIN}"]), pytrace=False)


def test_every_module_that_we_use_is_recorded():
    assert not survey.installed().keys() - RECORDED["modules"].keys(), f"To watch these too, {RECORD_AGAIN}"


def changes_after(module, old, new):
    source = survey.source_of(module)
    assert old in source
    return survey.changes({module: survey.describe(source)}, {module: survey.describe(source.replace(old, new))})


@pytest.mark.parametrize(
    ("module", "old", "new", "change", "file"),
    [
        (TRAINER, "def _build_loss", "def _make_loss", "nnUNetTrainer._build_loss is gone", "trainers/steps.py"),
        (TRAINER, "def plot_network_architecture", "def forward", "nnUNetTrainer.forward is new", "trainers/steps.py"),
        (TRAINER, "self.my_init_kwargs", "self.arguments", ".my_init_kwargs is gone", "trainers/safe_run.py"),
        (TRAINER, "'network_weights'", "'weights'", "'network_weights' is gone", "inference/checkpoints.py"),
        (TRAINER, "self.save_every = 50", "self.save_every = 5", "__init__ has changed", "trainers/checked.py"),
        ("nnunetv2.run.run_training", "'--c'", "'--resume'", "'--c' is gone", "study/training.py"),
        ("nnunetv2.utilities.find_class_by_name", "class_name", "name", "python_class has changed", "discovery.py"),
        (
            "nnunetv2.experiment_planning.experiment_planners.default_experiment_planner",
            "'transpose_forward'",
            "'axes'",
            "'transpose_forward' is gone",
            "inference/plans.py",
        ),
    ],
)
def test_a_change_is_named_with_our_file(module, old, new, change, file):
    assert [line for line in changes_after(module, old, new) if change in line and file in line]


@pytest.mark.parametrize(("old", "new"), [("This function is stupid", "It is fine"), ("hiddenlayer", "another")])
def test_comments_and_code_that_we_do_not_use_may_change(old, new):
    assert changes_after(TRAINER, old, new) == []
