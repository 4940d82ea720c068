import pickle

import numpy as np
import pytest

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.labels import ChoiceNeededError, LabelChoice, StructureNotFoundError
from nnunet_pancreas.imaging.labels.choice import select
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure


def chosen(structures, choice=None):
    """Names are numbered from 1; returns the label that each value gets."""
    made = [Structure(number, entry) if isinstance(entry, str) else entry for number, entry in enumerate(structures, 1)]
    selection = select(Outlines(made, lambda _: np.ones(1)), choice or LabelChoice())
    return {structure.value: label for structure, label in selection.targets.items()}


@pytest.mark.parametrize(
    ("structures", "taken"),
    [
        ([Structure(255)], [255]),
        (["", ""], [1, 2]),
        (["Segment_1"], [1]),
        (["ROI 1"], [1]),
        (["PANCREAS"], [1]),
        (["Pancreas_JK"], [1]),
        (["Páncreas"], [1]),
        (["췌장"], [1]),
        (["Tumour", "pancreas"], [1, 2]),
        (["pancreas", "Pancreatic cancer"], [1, 2]),
        ([Structure(7, "Segment_2", ("15776009",), "Pancreas")], [7]),
        ([Structure(1, "Segment_1", ("85756007",), "Tissue")], [1]),
    ],
)
def test_default_takes_the_pancreas(structures, taken):
    assert chosen(structures) == dict.fromkeys(taken, 1)


@pytest.mark.parametrize(
    "structures",
    [
        ["Liver"],
        ["GTV-1"],
        ["Tumor"],
        ["Nebenniere"],
        ["PancreasHead"],
        ["pancreatic duct"],
        ["Pancreas_PRV"],
        ["Pancreas+5mm"],
        ["Pancreas tumour"],
        ["peripancreatic"],
        [Structure(1, "Segment_1", ("10200004",), "Liver")],
        [Structure(1, "Liver", ("15776009",), "Pancreas")],
        ["Liver", "Spleen"],
        ["Pancreas", "Liver"],
        ["Body", "Liver", "Pancreas", "Kidney_L"],
        ["Liver", Structure(2, "Segment_2", ("15776009",), "Pancreas")],
        ["Pancreas", "Tumour", "Cyst"],
        [Structure(3, "Pancreas"), Structure(7, "Tumour")],
        ["Liver", "Tumor"],
        ["Pancreas", "Pancreas"],
        ["Pancreas", "Pancreas 2"],
        ["Pancreas", "Segment_2"],
        ["Pancreas", "Duct"],
        ["Pancreas_old", "Liver"],
        ["Pancreas", "Tumor", "Liver"],
        ["Pancreas", "Pancreatic duct"],
        ["Pancreas", "GTV-1", "Liver"],
        ["Pancreas", "Tail"],
        ["Pancreas", "NET", "Liver"],
        ["Pancreas", "Tumor at SMA"],
        ["Pancreas lesions"],
        ["Pancreas_Ca"],
        ["", "", ""],
        [Structure(1), Structure(7)],
        [Structure(value) for value in range(1, 14)],
        [Structure(1), Structure(255)],
    ],
)
def test_default_refuses_what_is_in_doubt(structures):
    with pytest.raises(ChoiceNeededError):
        chosen(structures)


ORGANS = ["Liver", "Pancreas_Head", "Tumör", Structure(9, "gland", ("T-65000",), "Pancreas")]


@pytest.mark.parametrize(
    ("wanted", "value"),
    [
        ("LIVER", 1),
        ("pancreas head", 2),
        ("TUMÖR", 3),
        ("t-65000", 9),
        ("SRT:T-65000", 9),
        ("pancreas", 9),
        (9, 9),
        ("3", 3),
    ],
)
def test_choosing_by_name_code_or_value(wanted, value):
    assert chosen(ORGANS, LabelChoice(wanted)) == {value: 1}


def test_keeping_and_mapping():
    assert chosen(ORGANS, LabelChoice(keep_all=True)) == {1: 1, 2: 2, 3: 3, 9: 9}
    assert chosen(ORGANS, LabelChoice(mapping={"gland": 1, 3: 2, "liver": 0, "cyst": 2})) == {9: 1, 3: 2}


def test_choosing_pancreas_also_takes_a_plain_mask_but_not_another_organ():
    assert chosen([Structure(255)], LabelChoice("Pancreas")) == {255: 1}
    with pytest.raises(StructureNotFoundError, match=r"no structure 'Pancreas'\. It holds: 1 'Liver'"):
        chosen(["Liver"], LabelChoice("Pancreas"))


@pytest.mark.parametrize(
    ("structures", "fields", "message"),
    [
        (["a"], {"structures": ("a",), "keep_all": True}, "only one of the three"),
        (["a"], {"mapping": {"a": 256}}, "from 0 to 255"),
        (["a"], {"mapping": {"a": 1, 1: 2}}, "mapped to both"),
        ([Structure(300)], {"keep_all": True}, "Map them instead"),
        ([Structure(1, "a"), Structure(1, "b")], {"keep_all": True}, "share a value"),
    ],
)
def test_impossible_choices(structures, fields, message):
    with pytest.raises(PancreasError, match=message):
        chosen(structures, LabelChoice(**fields))


def test_a_choice_reaches_worker_processes():
    choice = LabelChoice(mapping={"tumour": 2})
    assert pickle.loads(pickle.dumps(choice)) == choice
