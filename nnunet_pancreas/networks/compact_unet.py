"""A 3D U-Net that spends its arithmetic at low resolution, where it is cheap."""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from nnunet_pancreas.networks.base import SegmentationNetwork
from nnunet_pancreas.networks.blocks import TRANSPOSED_CONV, ResidualBlock, conv_norm_relu


class CompactUNet(SegmentationNetwork):
    """Strided convolutions and residual blocks on the way down; added skips and one convolution on the way up.

    No layer runs at full resolution, where a few channels leave most of a processor's vector units idle. Each cell
    of `strides[0]` voxels is folded into channels at the input, and unfolded again at the output.
    """

    def __init__(
        self,
        input_channels: int,
        num_classes: int,
        features_per_stage: Sequence[int],
        strides: Sequence[Sequence[int]],
        blocks_per_stage: Sequence[int],
        foreground_offset: float = 0,  # taken from the background's logit, in prediction only
        deep_supervision: bool = False,  # nnU-Net passes it to every network
    ) -> None:
        cell_voxels = math.prod(strides[0])
        super().__init__(input_channels, (features_per_stage[0], num_classes * cell_voxels), strides, deep_supervision)
        self.cell, self.foreground_offset = tuple(strides[0]), foreground_offset
        widths = pairwise([input_channels * cell_voxels, *features_per_stage])
        self.encoder = nn.ModuleList(
            nn.Sequential(
                conv_norm_relu(3, inputs, outputs, stride=stride),
                *(ResidualBlock(3, outputs, outputs) for _ in range(blocks)),
            )
            for (inputs, outputs), stride, blocks in zip(
                widths, [(1, 1, 1), *strides[1:]], blocks_per_stage, strict=True
            )
        )
        self.upsamplers = nn.ModuleList(
            TRANSPOSED_CONV[3](coarse, fine, stride, stride, bias=False)
            for (fine, coarse), stride in zip(pairwise(features_per_stage), strides[1:], strict=True)
        )
        self.decoder = nn.ModuleList(conv_norm_relu(3, width, width) for width in features_per_stage[:-1])

    def logits(self, x: Tensor) -> Tensor:
        x = _fold(x, self.cell)
        skips = []
        for stage in self.encoder:
            x = stage(x)
            skips.append(x)
        for level in reversed(range(len(self.decoder))):
            x = self.decoder[level](self.upsamplers[level](x) + skips[level])
        x = self.output["seg_layers"](x)
        if self.foreground_offset and not self.training:
            is_background = torch.arange(x.shape[1], device=x.device) < math.prod(self.cell)
            x = x - self.foreground_offset * is_background.view(-1, 1, 1, 1)
        return _unfold(x, self.cell)


def _fold(x: Tensor, cell: Sequence[int]) -> Tensor:
    batch, channels, depth, height, width = x.shape
    cells = x.reshape(batch, channels, depth // cell[0], cell[0], height // cell[1], cell[1], width // cell[2], cell[2])
    return cells.permute(0, 2, 4, 6, 1, 3, 5, 7).flatten(4).movedim(4, 1)


def _unfold(x: Tensor, cell: Sequence[int]) -> Tensor:
    batch, _, depth, height, width = x.shape
    cells = x.reshape(batch, -1, *cell, depth, height, width).permute(0, 1, 5, 2, 6, 3, 7, 4)
    return cells.reshape(batch, -1, depth * cell[0], height * cell[1], width * cell[2])
