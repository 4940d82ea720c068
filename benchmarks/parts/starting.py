"""Commands that have no input, so that their time is their start."""

from collections.abc import Iterator
from functools import partial

from cyclopts import App
from measuring import median_of
from workspace import run

from nnunet_pancreas.cli import app
from parts.bench import Bench
from parts.rows import Peer, Row


def start(bench: Bench) -> Iterator[Row]:
    peer = Peer("`nnUNetv2_predict -h`", run(bench.work, "nnUNetv2_predict", "-h"))
    for words in _commands(app, ()):
        usage = median_of(bench.repeats, partial(bench.run, *words, "--help"))
        yield Row(f"`{' '.join([*words, '--help'])}`", "", usage, peer if words == ("segment",) else None)
    yield Row("`info`", "", bench.run("info"))


def _commands(parent: App, words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    yield words
    for name in parent:
        if not name.startswith("-"):
            yield from _commands(parent[name], (*words, name))
