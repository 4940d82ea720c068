"""The voxels of a volume file as a stream of slices: never more than its header states, and with checksums tested."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from isal import igzip, isal_zlib
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Shape
from nnunet_pancreas.imaging.hounsfield import rescale
from nnunet_pancreas.imaging.limits import check_size

GZIP_MAGIC = b"\x1f\x8b"
MAX_SKIPPED_BYTES = 2**28
_BLOCK_BYTES = 2**16


@dataclass(frozen=True)
class StoredVoxels:
    """Where a header says that its voxels are."""

    path: Path
    dtype: np.dtype[Any]
    shape: Shape
    is_compressed: bool
    start_bytes: int = 0  # of the stream within the file
    skipped_bytes: int = 0  # within the stream, once that is unpacked
    layers: int = 1  # values for each voxel
    scaling: tuple[float, float] = (1, 0)  # slope, intercept

    def slices(self) -> Iterator[NDArray[Any]]:
        """Each as [row, column], or with layers [row, column, layer]. Read them all: damage may show only last."""
        if not 0 <= self.skipped_bytes <= MAX_SKIPPED_BYTES or self.start_bytes < 0:
            raise PancreasError("its header puts the voxels at an impossible place in the file. Export it again.")
        count, *shape = self.shape if self.layers == 1 else (*self.shape, self.layers)
        slice_bytes = math.prod(shape) * self.dtype.itemsize
        with unpacked(self.path, self.is_compressed, self.start_bytes) as file:
            for done in range(0, self.skipped_bytes, _BLOCK_BYTES):
                file.read(min(_BLOCK_BYTES, self.skipped_bytes - done))
            for index in range(count):
                if len(data := file.read(slice_bytes)) < slice_bytes:
                    raise PancreasError(f"it is truncated after {index} of its {count} slices. Copy it again.")
                stored = np.frombuffer(data, self.dtype).astype(self.dtype.newbyteorder("="), copy=False)
                yield rescale(stored.reshape(shape), *self.scaling)
            # A checksum is tested only at the end of the stream, and damage often makes that longer.
            if len(file.read(slice_bytes)) == slice_bytes:
                raise PancreasError("it holds more slices than its header describes. Export it again.")


def volume_shape(sizes: Sequence[int]) -> Shape:
    """From a header's sizes, which list the fastest axis first."""
    if len(sizes) < 3:
        raise PancreasError(f"it is an image of {len(sizes)} dimensions, not a volume.")
    if any(size != 1 for size in sizes[3:]):
        raise PancreasError(f"it holds several volumes (its sizes are {sizes}). Save the one you need on its own.")
    check_size(sizes[2::-1])
    return sizes[2], sizes[1], sizes[0]


@contextmanager
def unpacked(path: Path, is_compressed: bool, start_bytes: int = 0) -> Iterator[IO[bytes]]:
    """The file from `start_bytes` on. A compressed one may be in gzip's or in zlib's form."""
    try:
        with path.open("rb") as raw:
            raw.seek(start_bytes)
            if not is_compressed:
                yield raw
            else:
                yield igzip.open(raw) if raw.peek(2).startswith(GZIP_MAGIC) else io.BufferedReader(_ZlibStream(raw))
    except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise PancreasError(f"its compressed data are truncated or damaged ({error}). Copy it again.") from error


class _ZlibStream(io.RawIOBase):
    def __init__(self, packed: IO[bytes]) -> None:
        self._packed, self._inflater = packed, isal_zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._inflater.eof:
            block = self._inflater.unconsumed_tail or self._packed.read(_BLOCK_BYTES)
            if data := self._inflater.decompress(block, len(buffer)):
                buffer[: len(data)] = data
                return len(data)
            if not block and not self._inflater.eof:
                raise EOFError("the stream ends early")
        return 0
