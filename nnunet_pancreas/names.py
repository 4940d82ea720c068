"""Case names that can be file names on every system."""

import re
import unicodedata

from nnunet_pancreas.errors import PancreasError

MAX_NAME_BYTES = 120
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


def folded(name: str) -> str:
    """The same for any two names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def is_portable(name: str) -> bool:
    """Whether Windows, and so a memory stick or a network share, takes it as the start of a file's name."""
    is_device = WINDOWS_DEVICES.fullmatch(name.partition(".")[0].rstrip())
    return name.isprintable() and not is_device and not re.search(r'[<>:"/\\|?*]', name)


def safe_name(text: str) -> str:
    """Letters of any script, digits, - and inner dots stay. All else becomes _."""
    signs = unicodedata.normalize("NFC", text.strip())
    name = "".join(sign if unicodedata.category(sign)[0] in "LMN" or sign in "-." else "_" for sign in signs)
    name = re.sub(r"^[.-]|\.$|\.(?=nii|npz|npy|pkl|b2nd)", "_", name)
    if len(name.encode()) > MAX_NAME_BYTES:
        raise PancreasError(f"The case name {text[:40]!r}... is over {MAX_NAME_BYTES} bytes long. Shorten it.")
    # nnU-Net stores the preprocessed label of X as X_seg.
    if name.casefold().endswith("_seg"):
        name += "_"
    return f"_{name}" if WINDOWS_DEVICES.fullmatch(name.partition(".")[0]) else name
