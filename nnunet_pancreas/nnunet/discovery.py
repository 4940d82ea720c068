"""Adds our classes to nnU-Net's search by name. nnU-Net's own and the user's always come first."""

import os
import sys
from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from pathlib import Path
from typing import Any

TRAINER_PACKAGE = "nnunetv2.training.nnUNetTrainer"
TRAINER_MODULES = [f"nnunet_pancreas.trainers.{name}" for name in ("pancreas", "mixing", "nishio", "lim")]
PLANNER = "PancreasPlanner"
_OTHERS = {
    PLANNER: "nnunet_pancreas.nnunet.planner",
    "PancreasFingerprintExtractor": "nnunet_pancreas.nnunet.fingerprint",
    "PancreasPreprocessor": "nnunet_pancreas.nnunet.preprocessor",
    "resample_linearly": "nnunet_pancreas.nnunet.preprocessor",
}


def trainers() -> dict[str, type]:
    """Our trainers by name."""
    members = (item for module in TRAINER_MODULES for item in vars(import_module(module)).items())
    return {name: member for name, member in members if name.startswith("nnUNetTrainer")}


def extend_search(module: Any) -> None:
    search = module.recursive_find_python_class

    @wraps(search)
    def search_ours_too(folder: str, class_name: str, current_module: str | None, *args: Any, **kwargs: Any) -> Any:
        # The fingerprint is taken before the planner is built, and the stock one costs more than all our planning.
        if class_name == "DatasetFingerprintExtractor" and PLANNER in sys.argv:
            class_name = "PancreasFingerprintExtractor"
        stock = partial(search, folder, class_name, current_module, *args, **kwargs)
        if class_name not in _OTHERS and current_module != TRAINER_PACKAGE:
            return stock()
        if _is_mentioned(class_name, folder) and (found := stock()):
            return found
        if class_name in _OTHERS:
            return getattr(import_module(_OTHERS[class_name]), class_name)
        if class_name in trainers():
            return _users_trainer(search, class_name) or trainers()[class_name]
        return stock()

    module.recursive_find_python_class = search_ours_too


def _is_mentioned(name: str, folder: str) -> bool:
    """A search in vain imports every module there, and with them timm and torchvision, which takes seconds."""
    return any(name.encode() in file.read_bytes() for file in Path(folder).rglob("*.py"))


def _users_trainer(search: Callable[..., type | None], name: str) -> type | None:
    from nnunetv2.paths import nnUNet_extTrainer

    folders = [folder for folder in (nnUNet_extTrainer.get() or "").split(os.pathsep) if folder.strip()]
    found = (search(path, name, None, cleanup_imports_from_base_folder=True) for path in folders if Path(path).exists())
    return next(filter(None, found), None)
