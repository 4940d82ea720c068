import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import nnunetv2
import pytest
from nnunetv2.utilities.find_objects import recursive_find_trainer_class_by_name

from nnunet_pancreas.demo import run_demo
from nnunet_pancreas.nnunet.setup_check import check_setup

PROJECT = Path(__file__).parents[2]
FIND = """
import sys
assert not [name for name in sys.modules if name.startswith(("nnunet", "torch"))], "Python starts no slower"
from nnunetv2.preprocessing.resampling.utils import recursive_find_resampling_fn_by_name as find
print(find("resample_linearly").__code__.co_filename, sys.modules["nnunetv2"].__file__)
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.mark.skipif(os.name == "nt", reason="uses a POSIX environment layout")
def test_a_wheel_beside_an_editable_nnunet_and_its_removal(tmp_path):
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(PROJECT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "tests", "__pycache__"))
    run(sys.executable, "-c", "from setuptools import build_meta; build_meta.build_wheel('..')", cwd=source)
    venv.create(environment)
    python, packages = environment / "bin/python", next(environment.glob("lib/*/site-packages"))
    shutil.copytree(nnunetv2.__path__[0], tmp_path / "checkout/nnunetv2")
    before = set(environment.rglob("*")) | {packages / "borrowed.pth"}
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", "--no-deps", "--no-index", next(tmp_path.glob("*.whl")), cwd=tmp_path)
    # Folders on the path, as an editable install adds them. Python does not run the .pth files inside them.
    (packages / "borrowed.pth").write_text(f"{tmp_path / 'checkout'}\n{sysconfig.get_path('purelib')}\n")
    ours, theirs = run(python, "-c", FIND, cwd=tmp_path).split()
    assert Path(ours).is_relative_to(packages)
    assert Path(theirs).is_relative_to(tmp_path / "checkout")
    assert {path.name.split("-")[0] for path in packages.iterdir() if path.is_dir()} == {"nnunet_pancreas"}
    run(*pip, "uninstall", "-y", "nnunet-pancreas", cwd=tmp_path)
    assert set(environment.rglob("*")) == before


@pytest.mark.parametrize("name", ["nnUNetTrainerMine", "nnUNetTrainerMixup"])
def test_a_users_own_trainer_is_found_first(tmp_path, monkeypatch, name):
    stock = "from nnunetv2.training.nnUNetTrainer.nnUNetTrainer import nnUNetTrainer"
    (tmp_path / "my_trainers.py").write_text(f"{stock}\nclass {name}(nnUNetTrainer): pass\n")
    monkeypatch.setenv("nnUNet_extTrainer", str(tmp_path))
    assert recursive_find_trainer_class_by_name(name).__module__ == "my_trainers"
    assert recursive_find_trainer_class_by_name("nnUNetTrainerRICAP").__module__ == "nnunet_pancreas.trainers.mixing"


def test_finding_our_trainer_imports_no_other():
    find = "from nnunetv2.utilities.find_objects import recursive_find_trainer_class_by_name as find"
    script = f"import sys; {find}; find('nnUNetTrainerPancreas'); sys.exit('timm' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


def test_info_lists_the_trainers():
    findings = check_setup()
    assert not any(finding.is_fault for finding in findings)
    assert "nnUNetTrainerDeepUNetRICAPMixup" in [finding.text for finding in findings]


def test_the_demo_learns(tmp_path):
    for result in run_demo(tmp_path / "a demo 췌장"):
        assert result.dice > 0.85
        assert result.volume_ml == pytest.approx(result.true_volume_ml, rel=0.1)
