"""Labels as soft targets, which can be interpolated, mixed and pooled like an image."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class TargetLayout:
    """One channel for each foreground class or region, then one for the ignore label if there is one.

    Background has no channel, so padding with zeros pads with background. A voxel that is partly ignored keeps
    the known part of its target, and counts by that part.
    """

    foreground: Sequence[int | Sequence[int]]
    ignore_label: int | None = None

    @property
    def channels(self) -> int:
        return len(self.foreground) + (self.ignore_label is not None)

    @property
    def highest_label(self) -> int:
        return int(np.hstack([*self.foreground, self.ignore_label or 0]).max())

    def encode(self, labels: Tensor) -> Tensor:
        """(batch, 1, ...) whole numbers to (batch, channels, ...) zeros and ones."""
        groups = [*self.foreground, *([] if self.ignore_label is None else [self.ignore_label])]
        masks = [
            torch.isin(labels, labels.new_tensor(group)) if isinstance(group, Sequence) else labels == group
            for group in groups
        ]
        return torch.cat(masks, dim=1).float()

    def split(self, targets: Tensor) -> tuple[Tensor, Tensor]:
        """The foreground channels, and the share of each voxel that is labelled."""
        if self.ignore_label is None:
            return targets, targets.new_ones([1] * targets.ndim).expand_as(targets[:, :1])
        return targets[:, :-1], 1 - targets[:, -1:]
