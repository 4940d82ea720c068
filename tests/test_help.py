import subprocess
import sys

EVERY_HELP = """
import sys
from nnunet_pancreas.cli import app

def show(command, words):
    app([*words, "--help"], result_action="return_value")
    for name in command:
        if not name.startswith("-"):
            show(command[name], [*words, name])

show(app, [])
sys.exit(", ".join({"numpy", "torch"} & set(sys.modules)) or 0)
"""


def test_no_help_waits_for_a_heavy_library():
    done = subprocess.run([sys.executable, "-PX", "utf8", "-c", EVERY_HELP], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert "convert tcia" in done.stdout
