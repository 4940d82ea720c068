"""The U-Net of Nishio et al. 2020 and Lim et al. 2022. docs/papers.md lists the departures."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from nnunet_pancreas.networks.base import SegmentationNetwork
from nnunet_pancreas.networks.blocks import BLOCKS, MAX_POOL, TRANSPOSED_CONV


class PaperUNet(SegmentationNetwork):
    """One block at each resolution, max pooling and concatenated skips.

    `strides` has one entry for each resolution, starting with ones, as in nnU-Net's plans.
    """

    def __init__(
        self,
        input_channels: int,
        num_classes: int,
        features_per_stage: Sequence[int],
        strides: Sequence[Sequence[int]],
        block: str,
        transposed_convolutions: bool,
        dropout: float,
        deep_supervision: bool = False,  # nnU-Net passes it to every network
    ) -> None:
        super().__init__(input_channels, (features_per_stage[0], num_classes), strides, deep_supervision)
        dims = len(strides[0])

        def stage(inputs: int, outputs: int) -> nn.Module:
            return nn.Sequential(BLOCKS[block](dims, inputs, outputs), nn.Dropout(dropout))

        self.encoder = nn.ModuleList(stage(*pair) for pair in pairwise([input_channels, *features_per_stage]))
        self.pools = nn.ModuleList(MAX_POOL[dims](tuple(stride)) for stride in strides[1:])
        self.upsamplers, self.decoder = nn.ModuleList(), nn.ModuleList()
        for (fine, coarse), stride in zip(pairwise(features_per_stage), strides[1:], strict=True):
            if transposed_convolutions:
                self.upsamplers.append(TRANSPOSED_CONV[dims](coarse, fine, stride, stride))
                self.decoder.append(stage(2 * fine, fine))
            else:
                self.upsamplers.append(nn.Upsample(scale_factor=tuple(stride)))
                self.decoder.append(stage(coarse + fine, fine))

    def logits(self, x: Tensor) -> Tensor:
        skips = []
        for stage, pool in zip(self.encoder, self.pools, strict=False):
            skips.append(stage(x))
            x = pool(skips[-1])
        x = self.encoder[-1](x)
        for level in reversed(range(len(skips))):
            x = self.decoder[level](torch.cat([self.upsamplers[level](x), skips[level]], dim=1))
        return self.output["seg_layers"](x)
