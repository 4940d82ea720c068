"""Takes the place of nnUNetv2_train and nnUNetv2_predict: it leaves the same files, at once.

STAND_IN is a folder. Calls are noted in it, and a file TRAINER.FOLD in it makes that run "fail", "crash" or "hang".
"""

import json
import multiprocessing
import os
import shutil
import sys
import time
import uuid
import zipfile
from pathlib import Path


def option(name):
    return sys.argv[sys.argv.index(name) + 1]


def note_call():
    call = {"arguments": sys.argv, "cores": multiprocessing.cpu_count(), "pid": os.getpid()}
    call["environment"] = {name.lower(): value for name, value in os.environ.items() if "nnunet" in name.lower()}
    with Path(os.environ["STAND_IN"], "calls").open("a") as calls:
        calls.write(json.dumps(call) + "\n")


def train():
    dataset, configuration, number = sys.argv[1:4]
    run = Path(os.environ["nnUNet_results"], dataset, f"{option('-tr')}__{option('-p')}__{configuration}")  # noqa: SIM112
    (fold := run / f"fold_{number}").mkdir(parents=True, exist_ok=True)
    if "--val" not in sys.argv:
        zipfile.ZipFile(fold / "checkpoint_latest.pth", "w").close()  # as PyTorch's files are
        (fold / "run_length.json").write_text(json.dumps({"steps_done": 5, "seconds_done": time.time()}))
    note_call()
    script = Path(os.environ["STAND_IN"], f"{option('-tr')}.{number}")
    if script.exists() and script.read_text() == "fail":
        raise RuntimeError("CUDA out of memory")
    if script.exists() and script.read_text() == "crash":
        os._exit(7)
    while script.exists():
        time.sleep(0.05)
    if "--val" not in sys.argv:
        (fold / "checkpoint_latest.pth").replace(fold / "checkpoint_final.pth")
    (fold / "validation").mkdir(exist_ok=True)
    (fold / "validation" / "summary.json").write_text(json.dumps({"made": uuid.uuid4().hex}))


def predict():
    note_call()
    shutil.copytree(Path(option("-i")).with_name("labelsTr"), option("-o"), dirs_exist_ok=True)
