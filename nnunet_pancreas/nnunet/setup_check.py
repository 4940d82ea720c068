"""Whether this installation can convert, plan, train and predict."""

import os
from dataclasses import dataclass
from importlib.metadata import version

from nnunet_pancreas.machine import usable_cores
from nnunet_pancreas.nnunet import discovery, hook
from nnunet_pancreas.nnunet.settings import NNUNET_ROOTS


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    is_fault: bool = False


def check_setup() -> list[Finding]:
    """Versions, the hook, the device, nnU-Net's folders and the trainers that nnU-Net finds."""
    findings = [Finding(name, version(name)) for name in ("nnunet-pancreas", "nnunetv2", "torch")]
    findings += [Finding(name, os.environ.get(name) or "not set, but needed for training") for name in NNUNET_ROOTS]
    if not hook.is_installed():
        return [*findings, Finding("hook", "missing, so nnU-Net cannot find this plugin. Install it with pip.", True)]
    try:
        return [*findings, _device(), *_trainers()]
    except (ImportError, RuntimeError) as error:  # most often a torchvision that was built for another torch
        return [*findings, Finding("nnU-Net", f"cannot be loaded: {error}", True)]


def _device() -> Finding:
    import torch

    name = torch.cuda.get_device_name() if torch.cuda.is_available() else f"CPU, {usable_cores()} cores"
    return Finding("device", name + ", or Apple's GPU with -device mps" * torch.backends.mps.is_available())


def _trainers() -> list[Finding]:
    from nnunetv2.utilities.find_objects import recursive_find_trainer_class_by_name

    findings = []
    for name, ours in discovery.trainers().items():
        found = recursive_find_trainer_class_by_name(name)
        findings.append(Finding("trainer", name if found is ours else f"{name} (replaced by {found.__module__})"))
    return findings
