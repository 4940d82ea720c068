"""Which of nnU-Net's internals this project leans on, read from the sources of both. Nothing is imported.

`recorded.json` describes the nnU-Net that our code was last checked against. After checking it against another:

    python tests/nnunet_internals/survey.py
"""

import ast
import hashlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from pathlib import Path

PROJECT = Path(__file__).parents[2]
RECORD = Path(__file__).with_name("recorded.json")
# These handle nnU-Net's objects. Elsewhere, unless a file imports nnU-Net, `.run` or `.spacing` is one of our own.
PLUGIN = "trainers/", "nnunet_pancreas/nnunet/"
# Our code is handed objects of these, or relies on what they do to its networks, without importing them.
UNNAMED = "nnunetv2.training.logging.nnunet_logger", "nnunetv2.run.load_pretrained_weights"
FLAG_OR_FILE = re.compile(r"--?[a-z_]+|\w+\.(json|pth|png)")


@dataclass(frozen=True)
class OurFile:
    name: str
    identifiers: set  # attributes, and names that are imported or defined as methods
    texts: set  # each word of each string
    modules: set


@cache
def our_files():
    roots = "nnunet_pancreas", "trainers", "dataset_conversion"
    return [_read_ours(file) for root in roots for file in sorted((PROJECT / root).rglob("*.py"))]


def _read_ours(file):
    name, identifiers, texts, modules = file.relative_to(PROJECT).as_posix(), set(), set(), set()
    prose = set()
    for node in ast.walk(ast.parse(file.read_bytes())):  # parents come before their children
        if isinstance(node, ast.Expr):
            prose.add(node.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in prose:
            texts.update(node.value.split())
        elif isinstance(node, ast.Attribute):
            identifiers.add(node.attr)
        elif isinstance(node, ast.ClassDef):
            identifiers.update(member.name for member in node.body if isinstance(member, ast.FunctionDef))
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("nnunetv2"):
            identifiers.update(alias.name for alias in node.names)
            modules.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
    modules |= {text for text in texts if text.startswith("nnunetv2.")}  # those that the hook extends
    modules |= {script.module for script in _scripts() if script.name in texts}
    return OurFile(name, identifiers if modules or name.startswith(PLUGIN) else set(), texts, modules)


@cache
def _scripts():
    return [script for script in entry_points(group="console_scripts") if script.module.startswith("nnunetv2.")]


def source_of(module):
    """None for a package, and for what is no module."""
    file = Path(find_spec("nnunetv2").origin).parents[1].joinpath(*module.split(".")).with_suffix(".py")
    return file.read_text(encoding="utf-8") if file.is_file() else None


def describe(source):
    """A module's definitions, each with a digest of its code, and its attributes, keys, flags and file names."""
    tree, lines = ast.parse(source), source.splitlines()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # docstrings
            lines[node.lineno - 1 : node.end_lineno] = [""] * (node.end_lineno - node.lineno + 1)

    def digest(node):  # of the text, since syntax trees differ between versions of Python
        code = [line.strip() for line in lines[node.lineno - 1 : node.end_lineno]]
        return hashlib.sha256(" ".join(line for line in code if line and line[0] != "#").encode()).hexdigest()[:8]

    found = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = digest(node)
        elif isinstance(node, ast.Assign):
            found |= {ast.unparse(target): digest(node) for target in node.targets}
        elif isinstance(node, ast.ClassDef):
            found[node.name] = f"class({', '.join(map(ast.unparse, node.bases))})"
            for part in ast.walk(node):
                if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store) and _is_self(part.value):
                    found[f"{node.name}.{part.attr}"] = ""
            found |= {f"{node.name}.{m.name}": digest(m) for m in node.body if isinstance(m, ast.FunctionDef)}
    return found | {repr(text): "" for text in _keys(tree)}


def _is_self(node):
    return isinstance(node, ast.Name) and node.id == "self"


def _keys(tree):
    for node in ast.walk(tree):
        keys = node.keys if isinstance(node, ast.Dict) else [node.slice] if isinstance(node, ast.Subscript) else []
        if isinstance(node, ast.Constant) and FLAG_OR_FILE.fullmatch(str(node.value)):
            keys = [node]
        yield from (key.value for key in keys if isinstance(key, ast.Constant) and isinstance(key.value, str))


def installed():
    modules = {*UNNAMED, *(module for file in our_files() for module in file.modules)}
    return {module: describe(source) for module in sorted(modules) if (source := source_of(module)) is not None}


def leaning_on(module, internal):
    """Our files that name it. A command leans on the functions of its module, and a class's user on its __init__."""
    if internal.startswith("'"):
        return [file.name for file in our_files() if internal.strip("'") in file.texts]
    name = internal.removesuffix(".__init__").rpartition(".")[2]
    is_function = "." not in internal
    commands = {script.name for script in _scripts() if script.module == module and is_function}
    files = [file.name for file in our_files() if name in file.identifiers or file.texts & {internal, *commands}]
    return files or ["trainers/"] * (module in UNNAMED and is_function)


def changes(recorded, now):
    """One line for each internal that has changed and that we lean on."""
    lines = defaultdict(list)
    for module, before in recorded.items():
        after = now.get(module, {})
        for internal in sorted(before.keys() | after.keys()):
            is_new_key = internal not in before and internal.startswith("'")  # a new member may clash with ours
            if before.get(internal) != after.get(internal) and not is_new_key:
                event = "is gone" if internal not in after else "has changed" if internal in before else "is new"
                lines[f"{module}: {internal} {event}"] += leaning_on(module, internal)
    return [f"{change}; see {', '.join(files)}" for change, files in lines.items() if files]


if __name__ == "__main__":
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(found, sort_keys=True)}" for name, found in installed().items())
    RECORD.write_text(f'{{"version": "{version("nnunetv2")}", "modules": {{\n{rows}\n}}}}\n', encoding="utf-8")
