"""The CPU. This is the only module that imports OpenVINO."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.inference import folders
from nnunet_pancreas.inference.backends import Flips, sum_over_flips
from nnunet_pancreas.inference.models import Model
from nnunet_pancreas.inference.plans import Plans
from nnunet_pancreas.machine import usable_cores

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # otherwise importing it reports to a third party

import openvino


class OpenVinoBackend:
    """In bfloat16 where the processor has it. With `exact`, float32 is then at hand as well."""

    def __init__(self, model: Model, exact: bool, threads: int | None = None) -> None:
        core = openvino.Core()
        self._usual = "bf16" if "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"
        precisions = {self._usual, "f32"} if exact else {self._usual}
        self.has_finer_precision = len(precisions) > 1
        settings = {
            "INFERENCE_NUM_THREADS": threads or usable_cores(),
            "NUM_STREAMS": "1",
            "ENABLE_HYPER_THREADING": True,
            "ENABLE_CPU_PINNING": False,  # scans are read and written at the same time
        }
        self._networks: dict[tuple[int, str], openvino.CompiledModel] = {}
        for fold, file in enumerate(model.weights_files):
            graph = _graph(core, model, file)
            for precision in precisions:
                options = settings | {"INFERENCE_PRECISION_HINT": precision}
                self._networks[fold, precision] = core.compile_model(graph, "CPU", options)
                self._networks[fold, precision].release_memory()
        self._last_used = self._networks[0, self._usual]

    def summed_logits(self, batch: NDArray[np.float32], folds: int, flips: Flips, finer: bool) -> NDArray[np.float32]:
        networks = (self._networks[fold, "f32" if finer else self._usual] for fold in range(folds))
        return sum_over_flips((partial(self._infer, network) for network in networks), batch, flips, np.flip)

    def _infer(self, network: openvino.CompiledModel, batch: NDArray[np.float32]) -> NDArray[np.float32]:
        if network is not self._last_used:  # each would keep its own gigabyte of activations
            self._last_used.release_memory()
            self._last_used = network
        return network([np.ascontiguousarray(batch)], share_outputs=True)[0]


def convert(network: Any, plans: Plans) -> openvino.Model:
    """The graph of a torch network for one patch."""
    import torch

    shape = [1, plans.input_channels, *plans.patch]
    return openvino.convert_model(torch.export.export(network, (torch.zeros(shape),)), input=shape)


def save(graph: openvino.Model, fold: Path, half: bool) -> None:
    try:
        openvino.save_model(graph, fold / folders.GRAPH, compress_to_fp16=half)
    except RuntimeError as error:  # it does not say why
        raise PancreasError(f"OpenVINO could not write {fold / folders.GRAPH}. Is the disk full?") from error


def _graph(core: openvino.Core, model: Model, weights_file: Path) -> openvino.Model:
    if not model.is_exported:
        from nnunet_pancreas.inference.checkpoints import load_network

        return convert(load_network(model.plans, weights_file), model.plans)
    file = weights_file.with_name(folders.GRAPH)
    try:
        graph = core.read_model(file)
    except RuntimeError as error:
        raise PancreasError(f"OpenVINO cannot read {file}. Upgrade OpenVINO, or export the model again.") from error
    if list(graph.input().shape)[1:] != [model.plans.input_channels, *model.plans.patch]:
        raise PancreasError(f"{file} was exported for another patch size than the plans give. Export the model again.")
    return graph
