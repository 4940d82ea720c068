"""Ends nnU-Net's commands with one line, not a traceback, when this plugin meets a failure that it expects."""

import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import Any

from nnunet_pancreas.errors import PancreasError

# How one of ours ends the traceback that torch passes on as text, from another rank or from a loading process.
_PASSED_ON = f"\n{PancreasError.__module__}.{PancreasError.__name__}: "


def shorten_errors(module: Any) -> None:
    """Programs that use nnU-Net from Python keep their tracebacks."""
    if not Path(*sys.argv[:1]).name.startswith("nnUNetv2_"):
        return
    show = sys.excepthook

    def show_briefly(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if message := expected_message(error):
            print(f"Error: {message}", file=sys.stderr)
        else:
            show(kind, error, trace)

    sys.excepthook = show_briefly


def expected_message(error: BaseException) -> str | None:
    """None for a fault in the code, and for anything that arose without this plugin."""
    _, was_passed_on, message = str(error).rpartition(_PASSED_ON)
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_ours = isinstance(error, OSError) and any(module.startswith("nnunet_pancreas.") for module in modules)
    return message.strip() if was_passed_on or is_ours or isinstance(error, PancreasError) else None
