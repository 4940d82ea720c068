"""The sizes past which input is refused, and errors that name their file."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nnunet_pancreas.errors import PancreasError

MAX_VOXELS = 2**32  # 1024 x 1024 x 4096: whole-body photon-counting CT fits
MAX_SLICE_VOXELS = 2**26
MAX_AXIS_VOXELS = 2**15 - 1  # as in NIfTI-1
MAX_EXPANSION = 200  # CT compresses about tenfold at best
FREELY_EXPANDED_BYTES = 2**29  # below this size, any ratio is harmless


def check_size(shape: Sequence[int]) -> None:
    """Refuse a header's (slices, rows, columns) before anything is allocated for it."""
    if max(shape) > MAX_AXIS_VOXELS or math.prod(shape) > MAX_VOXELS or math.prod(shape[1:]) > MAX_SLICE_VOXELS:
        raise PancreasError(
            f"the header claims {' x '.join(map(str, reversed(shape)))} voxels; the limits are {MAX_VOXELS:,} in all, "
            f"{MAX_SLICE_VOXELS:,} in a slice and {MAX_AXIS_VOXELS:,} along an axis. The file is probably damaged."
        )


def check_expansion(packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > max(FREELY_EXPANDED_BYTES, MAX_EXPANSION * packed_bytes):
        raise PancreasError(
            f"it expands to more than {MAX_EXPANSION} times its size, which CT never does. "
            "If you trust it, unpack it first."
        )


def check_scan_expansion(packed_bytes: int, shape: Sequence[int]) -> None:
    """A few megabytes of compressed blank slices would otherwise fill the memory before they are refused."""
    check_expansion(packed_bytes, 2 * math.prod(shape))


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file in front of the message of any PancreasError that lacks it."""
    try:
        yield
    except PancreasError as error:
        if not str(error).startswith(str(source)):
            error.args = (f"{source}: {error}",)
        raise
