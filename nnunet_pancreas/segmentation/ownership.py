"""Taking an output folder and its key for one run."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import remove_partials
from nnunet_pancreas.locks import lock_or_refuse
from nnunet_pancreas.names import folded
from nnunet_pancreas.segmentation.folder import OutputFolder
from nnunet_pancreas.segmentation.naming import CaseKey

COMMANDS = ("segment", "measure")


@contextmanager
def owning(folder: OutputFolder) -> Iterator[CaseKey]:
    """Yield the folder's key, while no other run can write to either."""
    _check_is_ours(folder)
    locks = {folder.root: folder.root / ".lock"}
    if is_key_elsewhere := not folder.key.resolve().is_relative_to(folder.root.resolve()):
        locks[folder.key] = folder.key.with_name(f".{folder.key.name}.lock")
    with ExitStack() as stack:
        for locked, file in locks.items():
            stack.enter_context(lock_or_refuse(file, f"Another run is writing to {locked}. Wait for it to end."))
        _check_is_ours(folder)  # the other command may have come and gone meanwhile
        key = CaseKey(folder.key, folder.occupied_names(), may_be_shared=is_key_elsewhere)
        if unknown := sorted(name for name in folder.recorded_names() if not key.knows(name)):
            fault = f"{folder.key} lacks some, such as {unknown[0]}"
            raise PancreasError(
                f"{folder.root} holds results, but {fault if folder.key.exists() else f'there is no {folder.key}'}. "
                "Say where their key is with --key, or choose another folder with -o."
            )
        folder.state.mkdir(exist_ok=True)
        _remove_partials(folder)  # first, since they may be what fills the disk
        stack.callback(_remove_partials, folder)  # of workers that were stopped
        yield key


def check_only_pseudonyms(folder: OutputFolder) -> None:
    """Someone who asks for pseudonyms will share the folder, and with it whatever earlier runs have left there."""
    names = folder.recorded_names() | folder.occupied_names() | folder.occupied_names("set_aside/*/*")
    if named := sorted(name for name in names if not re.fullmatch(r"([0-9]+_)?case_[0-9]+", name)):
        raise PancreasError(
            f"{folder.root} holds files under names that are no pseudonyms, such as {named[0]}. "
            "For --pseudonyms, choose another folder with -o."
        )


def _remove_partials(folder: OutputFolder) -> None:
    for place in (folder.root, folder.state, folder.dicom):
        remove_partials(place)
    remove_partials(folder.key.parent, folder.key.name)


def _check_is_ours(folder: OutputFolder) -> None:
    root, key = folder.root, folder.key
    if root.exists() and not root.is_dir():
        raise PancreasError(f"{root} is a file. Give a folder for the results with -o.")
    taken = [folded(str(path.resolve())) for path in (root, folder.table, folder.report)]
    if key.is_dir() or folded(str(key.resolve())) in taken:
        raise PancreasError(f"{key} cannot be the key. Give a CSV file of its own with --key.")
    for command in COMMANDS:
        if command != folder.command and (root / f".{command}").exists():
            raise PancreasError(f"{root} holds the results of `{command}`. Choose another folder with -o.")
    for file in (folder.table, folder.report):
        if file.exists() and not folder.state.exists():
            raise PancreasError(
                f"{file} was not written by `{folder.command}`, and would be replaced. Choose another folder with -o."
            )
