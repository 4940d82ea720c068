"""A folder with nnU-Net's three folders of its own, in which the commands that users type are run."""

import logging
import os
import shlex
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.nnunet.settings import PREFIX

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workspace:
    """The user's own nnU-Net folders and settings do not reach these commands."""

    folder: Path
    compile: bool = True

    @property
    def log(self) -> Path:
        return self.folder / "commands.log"

    def nnunet_folder(self, kind: str) -> Path:
        return self.folder / f"nnUNet_{kind}"

    def run(self, *command: object, **settings: object) -> None:
        """`settings` are the `nnUNet_pancreas_*` variables, without that prefix."""
        program, *arguments = words = list(map(str, command))
        logger.info("$ %s", shlex.join(words))
        program = shutil.which(program, path=sysconfig.get_path("scripts")) or program
        environment = {name: value for name, value in os.environ.items() if not name.lower().startswith("nnunet_")}
        environment |= {f"nnUNet_{kind}": str(self.nnunet_folder(kind)) for kind in ("raw", "preprocessed", "results")}
        environment |= {PREFIX + name: str(value) for name, value in settings.items()}
        environment["PYTHONUTF8"] = "1"  # nnU-Net prints paths, and the log has to take any letter
        if not self.compile:
            environment["nnUNet_compile"] = "false"
        with self.log.open("ab") as log:
            done = subprocess.run([program, *arguments], cwd=self.folder, env=environment, stdout=log, stderr=log)
        if done.returncode:
            last_line = self.log.read_bytes().rstrip().rpartition(b"\n")[2].decode(errors="replace")
            raise PancreasError(f"`{shlex.join(words)}` failed. {self.log} ends with: {last_line}")
