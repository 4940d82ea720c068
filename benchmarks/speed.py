"""Time every command and the Python API at a usual size and at ten times it, beside its peer, with peak memory.

Rows are printed as Markdown as soon as they are measured. A part that fails stops no other. The exit status is 1 if one
failed, or if a peer gave another answer.
"""

import argparse
import contextlib
import inspect
import io
import multiprocessing
import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from nnunet_pancreas.machine import usable_cores

PARTS = {  # and their modules, the most important first
    "segment": "segmenting",
    "predict": "segmenting",
    "convert": "converting",
    "evaluate": "scoring",
    "preprocess": "training",
    "measure": "converting",
    "start": "starting",
    "api": "python_api",
    "train": "training",
    "feeding": "feeding",
    "compare": "scoring",
    "review": "scoring",
    "export": "segmenting",
    "collections": "converting",
    "demo": "training",
    "study": "training",
    "self-train": "training",
}


def run_part(name: str, arguments: argparse.Namespace) -> None:
    from parts import phantom_inputs, real_inputs
    from parts.bench import Bench, read_into_cache
    from parts.rows import TABLE_HEAD

    part = getattr(import_module(f"parts.{PARTS[name]}"), name.replace("-", "_"))
    makers, table, all_agree = vars(phantom_inputs) | vars(real_inputs), sys.stdout, True
    options = {key: value for key, value in vars(arguments).items() if key not in ("only", "prepare")}
    with tempfile.TemporaryDirectory(dir=arguments.folder) as work, contextlib.redirect_stdout(io.StringIO()):
        bench = Bench(work=Path(work), **options)
        inputs = [makers[parameter](bench) for parameter in list(inspect.signature(part).parameters)[1:]]
        if arguments.prepare:
            return
        read_into_cache(inputs)
        print(f"\n### {name}\n\n{TABLE_HEAD}", file=table, flush=True)
        for row in part(bench, *inputs):
            print(row, file=table, flush=True)
            all_agree &= row.agrees
    if not all_agree:
        sys.exit("A peer gave another answer.")


def succeeds(name: str, arguments: argparse.Namespace) -> bool:
    """In a process of its own, so that no part inherits another's memory, imports or crash."""
    started = time.perf_counter()
    process = multiprocessing.get_context("spawn").Process(target=run_part, args=(name, arguments))
    process.start()
    process.join()
    outcome = "failed after" if process.exitcode else "took"
    print(f"{name} {outcome} {time.perf_counter() - started:.0f} s", file=sys.stderr, flush=True)
    return not process.exitcode


def parse_arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=path, help="the folder of public test data")
    add("folder", type=path, help="keeps the inputs (3 GB) between runs, and needs several GB more during one")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=f"of {', '.join(PARTS)}")
    add("--prepare", action="store_true", help="only make the inputs, which needs no quiet machine")
    add("--smoke", action="store_true", help="one tiny size, to see that the parts run")
    add("--slow", action="store_true", help="also all that is left out for its time, such as peers at the large size")
    add("--model", type=path, help="for `predict`: an nnU-Net results folder, in place of the included model")
    add("--scan", type=path, help="for `predict`: a file or DICOM folder, in place of Pancreas-CT case 1")
    add("--device", choices=["cpu", "cuda", "mps"], default="cpu", help="for segmenting, `train` and `study`")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in [name for name in os.environ if name.lower().startswith("nnunet_")]:
        del os.environ[name]  # every program runs with its defaults
    if not arguments.prepare:
        print(f"Cores: {usable_cores()}. OMP_NUM_THREADS: {os.environ.get('OMP_NUM_THREADS', 'unset')}.", flush=True)
    if failed := [name for name in arguments.only if not succeeds(name, arguments)]:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
