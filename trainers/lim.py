"""The four networks of Lim et al. 2022, Sci. Rep. 12:4075. docs/papers.md states each departure.

The paper gives no widths. Each of these brings the number of parameters within 1.3% of its Table 2.
"""

import torch

from .paper import PaperTrainer


class _Lim(PaperTrainer):
    passes = 500
    poolings = 3
    transposed_convolutions = False

    def _set_batch_size_and_oversample(self) -> None:
        self.configuration_manager.configuration["batch_size"] = max(2, self.ranks)
        super()._set_batch_size_and_oversample()

    def configure_optimizers(self) -> tuple[torch.optim.Optimizer, None]:
        self.initial_lr = 1e-3
        return torch.optim.Adam(self.network.parameters(), self.initial_lr, eps=1e-7), None  # as in Keras


class nnUNetTrainerBasicUNet3D(_Lim):
    block, first_features = "plain", 44


class nnUNetTrainerDenseUNet3D(_Lim):
    block, first_features = "dense", 45


class nnUNetTrainerResidualUNet3D(_Lim):
    block, first_features = "residual", 20


class nnUNetTrainerResidualDenseUNet3D(_Lim):
    block, first_features = "residual_dense", 52
