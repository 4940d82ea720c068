"""The network, its precision and its loss, and one step of training or validation with them."""

import math
from typing import Any

import numpy as np
import torch
from nnunetv2.training.nnUNetTrainer.nnUNetTrainer import nnUNetTrainer
from nnunetv2.utilities.plans_handling.plans_handler import ConfigurationManager, PlansManager
from torch import Tensor, nn

from nnunet_pancreas.augmentation.targets import TargetLayout
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.networks.base import SegmentationNetwork
from nnunet_pancreas.nnunet.configurations import TRAINING_PATCH_KEY
from nnunet_pancreas.nnunet.device import has_fast_bfloat16, reuse_freed_memory

from .loss import SoftTargetLoss
from .safe_run import SafeRunTrainer

# oneDNN's bfloat16 convolution gives wrong or NaN kernel gradients on a feature map that is two slices deep.
MIN_BFLOAT16_SIDE = 4
MAX_GRADIENT_NORM = 12  # as in nnU-Net


class SoftTargetTrainer(SafeRunTrainer):
    cross_entropy_weight: float = 1
    # About a third of a second of work for two cores. More, smaller steps learn faster there than nnU-Net's batches.
    cpu_batch_voxels = 100_000

    @property
    def bare_network(self) -> nn.Module:
        network = self.network.module if self.is_ddp else self.network
        return getattr(network, "_orig_mod", network)

    @property
    def training_patch_size(self) -> list[int]:
        return self.configuration_manager.configuration.get(TRAINING_PATCH_KEY, self.configuration_manager.patch_size)

    @property
    def layout(self) -> TargetLayout:
        labels = self.label_manager
        if labels.has_regions:
            return TargetLayout(labels.foreground_regions, labels.ignore_label)
        return TargetLayout(list(map(int, labels.foreground_labels)), labels.ignore_label)

    def initialize(self) -> None:
        if self.configuration_manager.network_arch_class_name.startswith("nnunet_pancreas."):
            self.enable_deep_supervision = False
        self.precision = self._mixed_precision()
        if self.device.type == "cpu":
            reuse_freed_memory()
        super().initialize()

    def _mixed_precision(self) -> torch.dtype | None:
        if self.device.type != "cpu":
            return torch.float16 if self.device.type == "cuda" else None
        smallest_map = self.training_patch_size / np.prod(self.configuration_manager.pool_op_kernel_sizes, axis=0)
        return torch.bfloat16 if has_fast_bfloat16() and smallest_map.min() >= MIN_BFLOAT16_SIDE else None

    @staticmethod
    def build_network_architecture(
        plans_manager: PlansManager,
        configuration_manager: ConfigurationManager,
        num_input_channels: int,
        num_output_channels: int,
        enable_deep_supervision: bool = True,
    ) -> nn.Module:
        network = nnUNetTrainer.build_network_architecture(
            plans_manager, configuration_manager, num_input_channels, num_output_channels, enable_deep_supervision
        )
        if not isinstance(network, SegmentationNetwork):  # instance norm has no channels-last kernel
            return network
        is_2d = len(configuration_manager.patch_size) == 2
        return network.to(memory_format=torch.channels_last if is_2d else torch.channels_last_3d)

    def set_deep_supervision_enabled(self, enabled: bool) -> None:
        if not isinstance(self.bare_network, SegmentationNetwork):
            super().set_deep_supervision_enabled(enabled)

    def _set_batch_size_and_oversample(self) -> None:
        super()._set_batch_size_and_oversample()
        if self.device.type == "cpu":
            fitting = self.cpu_batch_voxels // math.prod(self.training_patch_size)
            self.batch_size: int = min(self.batch_size, max(2, fitting))

    def _build_loss(self) -> SoftTargetLoss:
        weights: np.ndarray = np.ones(1)
        if self.enable_deep_supervision:
            weights = 0.5 ** np.arange(len(self._get_deep_supervision_scales()))
            if len(weights) > 1:  # nnU-Net drops the coarsest scale, but DDP wants a gradient for every parameter
                weights[-1] = 1e-6 if self.is_ddp else 0
        return SoftTargetLoss(
            self.layout,
            self.label_manager.has_regions,
            self.configuration_manager.batch_dice,
            self.is_ddp,
            self.cross_entropy_weight,
            (weights / weights.sum()).tolist(),
        )

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The full-size logits and the loss."""
        with torch.autocast(self.device.type, self.precision, enabled=self.precision is not None):
            outputs = self.network(batch["data"])
        return outputs if isinstance(outputs, Tensor) else outputs[0], self.loss(outputs, batch["target"])

    def train_step(self, batch: dict[str, Tensor]) -> dict[str, Any]:
        self.optimizer.zero_grad()
        _, loss = self.forward(batch)
        scaler = self.grad_scaler or torch.GradScaler(enabled=False)
        scaler.scale(loss).backward()
        scaler.unscale_(self.optimizer)
        norm = nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
        self._require_finite("loss", loss)
        if self.grad_scaler is None:  # a scaler expects overflows, and skips those steps
            self._require_finite("gradient", norm)
        scaler.step(self.optimizer)
        scaler.update()
        return {"loss": loss.detach().cpu().numpy()}

    def _require_finite(self, name: str, value: Tensor) -> None:
        if not value.isfinite():
            raise PancreasError(
                f"The {name} is {value.item()} at step {self.run_length.steps_done}, so training has stopped. Earlier "
                "checkpoints are untouched. Check the data for values that are not finite, or lower the learning rate."
            )

    def validation_step(self, batch: dict[str, Tensor]) -> dict[str, Any]:
        logits, loss = self.forward(batch)
        self._require_finite("validation loss", loss)
        values = loss, *self.loss.hard_counts(logits, batch["target"])
        return {
            key: value.cpu().numpy()
            for key, value in zip(("loss", "tp_hard", "fp_hard", "fn_hard"), values, strict=True)
        }
