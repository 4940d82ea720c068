"""What the environment sets: nnU-Net's folders, and the `nnUNet_pancreas_*` variables that it has no flag for."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from nnunet_pancreas.errors import PancreasError

T = TypeVar("T")
PREFIX = "nnUNet_pancreas_"
NNUNET_ROOTS = "nnUNet_raw", "nnUNet_preprocessed", "nnUNet_results"
DEFAULT_WINDOW_HU = (-100.0, 240.0)


def nnunet_root(variable: str) -> Path | None:
    return Path(os.environ[variable]).resolve() if os.environ.get(variable) else None


def window_hu() -> tuple[float, float]:
    def parse(text: str) -> tuple[float, float]:
        low, high = map(float, text.strip("[]() ").replace(",", " ").replace(";", " ").split())
        return low, high

    expected = "the lowest and the highest HU, such as -100,240"
    return _read("window", parse, lambda hu: -math.inf < hu[0] < hu[1] < math.inf, expected) or DEFAULT_WINDOW_HU


def count(name: str) -> int | None:
    return _read(name, int, lambda value: value > 0, "a whole number above 0")


def amount(name: str) -> float | None:
    return _read(name, float, lambda value: 0 < value < math.inf, "a number above 0, such as 0.5")


def seed() -> int | None:
    return _read("seed", int, lambda value: 0 <= value < 10**18, "a whole number of up to 18 digits")


def _read(name: str, parse: Callable[[str], T], is_valid: Callable[[T], bool], expected: str) -> T | None:
    text = os.environ.get(PREFIX + name, "").strip()
    if not text:
        return None
    try:
        if is_valid(value := parse(text)):
            return value
    except ValueError:
        pass
    raise PancreasError(f"{PREFIX}{name} is {text!r}. Set it to {expected}.")
