"""Jobs that misbehave. Workers import them, so this module stays light."""

import os
import time

from nnunet_pancreas.errors import PancreasError


def act(what):
    if what == "crash":
        os.abort()
    if what == "hang":
        time.sleep(600)
    if what == "refuse":
        raise PancreasError("a.dcm is cut short.")
    return 12 // what


def reader_on_a_full_disk(path, scan, choice):
    import resource

    from nnunet_pancreas.imaging.labels import read_label

    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    return read_label(path, scan, choice)


def crashing_reader(path, scan, choice):
    os.abort()
