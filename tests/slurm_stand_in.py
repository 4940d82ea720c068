"""Scripts in the place of Slurm's programs."""

import os
import sys

import pytest

from nnunet_pancreas.files import write_text

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="submitit needs POSIX signals")


def fake_slurm(folder, monkeypatch, **scripts):
    """Each script runs in `folder`. A program that is given none does nothing."""
    for name, script in (dict.fromkeys(["sbatch", "srun", "scancel", "squeue", "sacct"], "") | scripts).items():
        write_text(folder / "bin" / name, f"#!/bin/sh\ncd '{folder}'\n{script}\n")
        (folder / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
