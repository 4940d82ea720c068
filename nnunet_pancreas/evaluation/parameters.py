"""A network's size, from its weights alone."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError

_BUFFERS = ("running_mean", "running_var", "num_batches_tracked")


def count_parameters(weights: Mapping[str, Any]) -> int:
    """nnU-Net's networks list most layers under several names, which share their memory."""
    sizes = {tensor.data_ptr(): tensor.numel() for name, tensor in weights.items() if not name.endswith(_BUFFERS)}
    return sum(sizes.values())


def count_exported_parameters(file: Path) -> int:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(file, "numpy") as weights:
            names = [name for name in weights.keys() if not name.endswith(_BUFFERS)]  # noqa: SIM118 - no dict
            return sum(math.prod(weights.get_slice(name).get_shape()) for name in names)
    except SafetensorError as error:
        raise PancreasError(f"{file} is damaged ({error}). Copy the model again.") from error
