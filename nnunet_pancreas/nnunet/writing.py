"""Writing what nnU-Net writes in place, so that a kill or a full disk leaves nothing that passes for finished."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nnunet_pancreas.errors import PancreasError


@contextmanager
def built_aside(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` once the block has succeeded. Hold a lock round it."""
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        yield partial
        if folder.exists():  # moved first, since removing it takes a while
            shutil.rmtree(folder.rename(partial / ".earlier"))
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def failed_write(path: Path, error: Exception, advice: str) -> PancreasError:
    """torch and blosc2 say neither which file they could not write nor why."""
    free_mb = shutil.disk_usage(path.parent).free // 10**6
    cause = str(error).partition("\n")[0]
    return PancreasError(f"{path} could not be written ({cause}). Its drive has {free_mb:,} MB free. {advice}")
