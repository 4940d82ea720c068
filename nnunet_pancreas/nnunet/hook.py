"""Extends a few of nnU-Net's modules as they are imported; `nnunet_pancreas_hook.pth` routes imports here.

nnU-Net looks for planners and preprocessors only inside its own package, and its files are not ours to change.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

FINDER_NAME = "NnunetPancreasFinder"

# nnU-Net's module, and the functions of ours that receive it.
EXTENSIONS = {
    "nnunetv2.utilities.find_class_by_name": ["discovery.extend_search", "messages.shorten_errors"],
    "nnunetv2.experiment_planning.experiment_planners.default_experiment_planner": ["record.mark_after_stock_planning"],
    "nnunetv2.inference.data_iterators": ["prediction.pass_on_refusals"],
    "nnunetv2.inference.predict_from_raw_data": ["device.predict_on_available_device", "prediction.report_refusals"],
    "nnunetv2.evaluation.accumulate_cv_results": ["reference_box.mark_merged_folds"],
    "nnunetv2.evaluation.find_best_configuration": ["reference_box.mark_best_configuration"],
}


def is_installed() -> bool:
    return any(type(finder).__name__ == FINDER_NAME for finder in sys.meta_path)


def find_spec(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    if name not in EXTENSIONS:
        return None
    others = (finder for finder in sys.meta_path if type(finder).__name__ != FINDER_NAME)
    spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
    if spec is None or spec.loader is None:
        return None
    execute = spec.loader.exec_module

    def execute_and_extend(module: ModuleType) -> None:
        execute(module)
        for ours, function in (extension.split(".") for extension in EXTENSIONS[name]):
            getattr(import_module(f"{__package__}.{ours}"), function)(module)

    spec.loader.exec_module = execute_and_extend  # type: ignore[method-assign]
    return spec
