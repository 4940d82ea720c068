from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nnunet_pancreas.dataset_conversion.splits import assign_folds, nnunet_splits

from nnunet_pancreas.patients import PatientClues, group_by_patient, is_placeholder


def split(groups, settled=None, folds=5, seed=1):
    return assign_folds(groups, {case: case for group in groups for case in group}, settled or {}, folds, seed)


@given(sizes=st.lists(st.integers(1, 4), min_size=6, max_size=40), folds=st.integers(2, 6), first=st.integers(1, 6))
def test_patients_stay_whole_and_earlier_cases_stay_put(sizes, folds, first):
    groups = [[f"{patient}-{scan}" for scan in range(size)] for patient, size in enumerate(sizes)]
    earlier = split([group[:1] for group in groups[:first]], folds=folds)
    fold_of = split(groups, earlier, folds)
    assert earlier.items() <= fold_of.items()
    assert all(len({fold_of[case] for case in group}) == 1 for group in groups)
    splits = nnunet_splits(fold_of)
    assert len(splits) == folds
    assert sorted(case for one in splits for case in one["val"]) == sorted(fold_of)
    assert all(sorted(one["train"] + one["val"]) == sorted(fold_of) for one in splits)


def test_the_seed_alone_decides_and_folds_are_even():
    groups = [[f"c{number}"] for number in range(23)]
    assert split(groups) == split(groups[::-1]) != split(groups, seed=2)
    assert sorted(Counter(split(groups).values()).values()) == [4, 4, 5, 5, 5]


def test_cases_that_turn_out_to_be_one_patient_join_the_majority():
    assert split([["a", "b", "c"]], {"a": 1, "b": 3, "c": 3}) == {"a": 3, "b": 3, "c": 3}


def test_an_empty_fold_keeps_the_numbers_of_later_ones():
    assert [one["val"] for one in nnunet_splits({"a": 0, "b": 2})] == [["a"], [], ["b"]]
    assert nnunet_splits({"a": 2, "b": 2}) == []


@pytest.mark.parametrize("text", ["", " ", "-", "?", "N/A", "#N/A", "Anonymous", "ANON_ID", "000000", "XXXX", "익명"])
def test_placeholders_never_group(text):
    scans = dict.fromkeys("ab", PatientClues(given=text, header_id=text))
    assert group_by_patient(scans) == [["a"], ["b"]]


@pytest.mark.parametrize("text", ["007", "ANON17", "Patient 3", "10", "Nana1", "홍길동"])
def test_real_ids_are_no_placeholders(text):
    assert not is_placeholder(text)


@pytest.mark.parametrize(
    ("clues", "groups"),
    [
        ([("P1",), ("p1 ",), ("P2",)], ["ab", "c"]),
        ([("0",), ("0",), ("1",)], ["ab", "c"]),
        ([("patient_000",), ("patient_000",), ("patient_001",)], ["ab", "c"]),
        ([("000",), ("000",), ("123",)], ["a", "b", "c"]),
        ([("", "7"), ("", "7"), ("", "007")], ["ab", "c"]),
        ([("P1", "7"), ("", "7"), ("P1", "8")], ["abc"]),
        ([("P1", "7"), ("P2", "7"), ("", "7")], ["a", "b", "c"]),
        ([("", "7", "", "19500304"), ("", "7", "", "19610506"), ("", "7", "", "19500304")], ["ac", "b"]),
        ([("", "7", "Kim^A"), ("", "7", "Lee^B"), ("", "7", "a kim")], ["ac", "b"]),
        ([("", "7", "Kim^A", "19500304"), ("", "7", "Lee^A", "19500304"), ("", "8")], ["ab", "c"]),
        ([("", "7", "Kim^A", "19000101"), ("", "7", "Lee^A", "19000101"), ("", "8")], ["a", "b", "c"]),
    ],
)
def test_who_is_one_patient(clues, groups):
    scans = {name: PatientClues(*fields) for name, fields in zip("abc", clues, strict=True)}
    assert group_by_patient(scans) == list(map(list, groups))
