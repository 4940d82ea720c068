"""What all our networks do at their input and output."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import pad

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.networks.blocks import CONV


class SegmentationNetwork(nn.Module):
    """Takes a patch of any size and returns logits of that size."""

    def __init__(
        self,
        input_channels: int,
        head: tuple[int, int],
        strides: Sequence[Sequence[int]],
        deep_supervision: bool = False,
    ) -> None:
        """`head` holds the numbers of channels into and out of the last convolution."""
        if deep_supervision:  # a stock trainer would fail on a bare assertion at its first step
            raise PancreasError(
                f"This trainer needs deep supervision, which {type(self).__name__} lacks. Use one that "
                "`nnunet-pancreas info` lists, such as -tr nnUNetTrainerPancreas."
            )
        super().__init__()
        self.input_channels = input_channels
        self.size_multiple: list[int] = np.prod(strides, axis=0).tolist()
        # nnU-Net's -pretrained_weights skips keys with ".seg_layers.", so the number of classes may change.
        self.output = nn.ModuleDict({"seg_layers": CONV[len(strides[0])](*head, 1)})

    def logits(self, x: Tensor) -> Tensor:
        """For a patch whose sides are multiples of `size_multiple`."""
        raise NotImplementedError

    def forward(self, x: Tensor) -> Tensor:
        # nnUNetv2_predict appends the mask that gave the box as further channels. It is not an input.
        x = x[:, : self.input_channels]
        size = x.shape[2:]
        missing = [-length % multiple for length, multiple in zip(size, self.size_multiple, strict=True)]
        if not any(missing):
            return self.logits(x)
        margins = [side for after in reversed(missing) for side in (0, after)]
        return self.logits(pad(x, margins))[(slice(None), slice(None), *map(slice, size))]
