import csv
import json
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score

from nnunet_pancreas.cli.review import app
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.review.agreement import agreement
from nnunet_pancreas.review.key import Key
from nnunet_pancreas.review.tally import tally_review

# Nishio et al. 2020 give each radiologist's counts (Table 1), not the pairs. These pairs of scores have those counts,
# and were chosen to have the kappas of his text too.
PAIRS = {
    "manual": {(4, 4): 3, (4, 5): 1, (5, 4): 5, (5, 5): 73},
    "automatic": {(2, 2): 2, (2, 3): 1, (3, 3): 3, (4, 3): 2, (4, 4): 25, (4, 5): 4, (5, 4): 17, (5, 5): 28},
}
BY_CASE = {origin: [pair for pair, count in pairs.items() for _ in range(count)] for origin, pairs in PAIRS.items()}


def reference_kappa(first, second):
    return cohen_kappa_score(first, second, labels=[1, 2, 3, 4, 5], weights="quadratic")


@pytest.fixture
def files(tmp_path):
    key = Key.draw([f"{number:03}" for number in range(82)], Random(0))
    key.write(tmp_path / "key.json")
    paths = [tmp_path / "first.json", tmp_path / "second.json"]
    for index, path in enumerate(paths):
        scores = [BY_CASE[item.origin][int(item.case)][index] for item in key.items]
        content = {"format": "nnunet-pancreas review ratings", "version": 1, "review": key.review, "saved": "2027"}
        path.write_text(json.dumps(content | {"reader": f"Radiologist {index + 1}", "scores": scores}))
    return paths


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_nishios_table_1(tmp_path, files):
    tally = tally_review(tmp_path, files)
    assert [(list(row.counts.values()), round(row.mean, 3), row.good_or_perfect) for row in tally.table] == [
        ([0, 0, 0, 4, 78], 4.951, 82),
        ([0, 3, 3, 31, 45], 4.439, 76),
        ([0, 0, 0, 8, 74], 4.902, 82),
        ([0, 2, 6, 42, 32], 4.268, 74),
    ]
    assert {pair.origin: round(pair.agreement.kappa, 3) for pair in tally.pairs} == {
        "manual": 0.465,
        "automatic": 0.723,
    }
    assert not tally.notes


@given(st.lists(st.tuples(*[st.sampled_from([1, 2, 4, 5])] * 2), min_size=2).filter(lambda pairs: np.ptp(pairs) > 0))
def test_kappa_is_scikit_learns_also_where_a_score_is_never_given(pairs):
    first, second = zip(*pairs, strict=True)
    assert agreement(first, second).kappa == pytest.approx(reference_kappa(first, second), abs=1e-12)


def test_the_interval_is_scipys_bootstrap_over_cases():
    def concordance(first, second, axis):  # Lin's coefficient, which equals kappa with squared weights
        spread = first.var(axis) + second.var(axis) + (first.mean(axis) - second.mean(axis)) ** 2
        return 1 - ((first - second) ** 2).mean(axis) / spread

    scores = tuple(np.transpose(BY_CASE["automatic"]))
    expected = bootstrap(scores, concordance, paired=True, method="percentile", rng=1).confidence_interval
    assert agreement(*scores).kappa_ci95 == pytest.approx(tuple(expected), abs=0.015)


def test_no_figure_is_made_up_where_scores_do_not_vary():
    assert agreement([5] * 9, [5] * 9).kappa is None
    one_sided = agreement([5] * 40, [4, 5] * 20)
    assert (one_sided.kappa, one_sided.kappa_ci95) == (0, None)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"review": "0123"}, "belongs to review 0123"),
        ({"version": 2}, "format version 2"),
        ({"format": "nnunet-pancreas review key"}, "no ratings file"),
        ({"reader": " radiologist  1"}, r"first.json \(164 scores.*second.json \(164 scores.*both by"),
        ({"reader": ""}, "names no reader"),
        ({"scores": [5] * 163}, "lists 163 outlines"),
        ({"scores": None}, "damaged"),
        *(({"scores": [5] * 163 + [bad]}, "outline 164 has the score") for bad in (0, 6, 4.5, "4", True, [4])),
        ({"scores": [5, None] + [5] * 162}, r"Radiologist 2 has not scored 1 of 164 outlines \(2\)"),
    ],
)
def test_files_that_would_give_a_wrong_table_are_refused(tmp_path, files, fields, message):
    edit(files[1], **fields)
    with pytest.raises(PancreasError, match=message):
        tally_review(tmp_path, files)


def test_files_cut_short_or_given_twice_are_refused_and_those_saved_by_notepad_are_read(tmp_path, files):
    with pytest.raises(PancreasError, match="both by"):
        tally_review(tmp_path, [files[0], files[0]])
    text, expected = files[1].read_text(), tally_review(tmp_path, files).table
    for encoding in ("utf-8-sig", "utf-16"):
        files[1].write_text(text, encoding=encoding)
        assert tally_review(tmp_path / "key.json", files).table == expected
    files[1].write_text(text[:-20])
    with pytest.raises(PancreasError, match=r"second\.json is damaged"):
        tally_review(tmp_path, files)


def test_an_incomplete_case_is_left_out_for_every_reader_and_origin(tmp_path, files):
    edit(files[1], scores=[None, *json.loads(files[1].read_text())["scores"][1:]])
    tally = tally_review(tmp_path, files, allow_incomplete=True)
    assert tally.left_out == [tally.key.items[0].case]
    assert [sum(row.counts.values()) for row in tally.table] == [81] * 4
    assert "1 of 82 cases are left out" in tally.notes[0]
    edit(files[1], scores=[None] * 164)
    with pytest.raises(PancreasError, match="No case"):
        tally_review(tmp_path, files, allow_incomplete=True)


def test_a_renamed_copy_is_pointed_out_and_three_readers_give_three_pairs(tmp_path, files):
    third = tmp_path / "third.json"
    third.write_text(files[0].read_text().replace("Radiologist 1", "Resident"))
    tally = tally_review(tmp_path, [*files, third])
    assert len({pair.readers for pair in tally.pairs}) == 3
    assert [note[:26] for note in tally.notes] == ["Radiologist 1 and Resident"]


def run(*arguments):
    app([str(argument) for argument in arguments], result_action="return_value")


def test_tally_command(tmp_path, files, capsys):
    edit(files[1], reader="=A_1 & B|C")
    run("tally", tmp_path, *files, "-o", tmp_path / "results")
    printed = capsys.readouterr().out
    for text in (printed, *((tmp_path / "results" / name).read_text() for name in ("tables.md", "tables.tex"))):
        assert all(figure in text for figure in ("4.951", "4.902", "4.439", "4.268", "0.465", "0.723"))
    with (tmp_path / "results" / "ratings.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["origin"] == "automatic"]
    first, second = (
        [int(row["score"]) for row in rows if row["reader"] == r] for r in ("Radiologist 1", "'=A_1 & B|C")
    )
    summary = json.loads((tmp_path / "results" / "summary.json").read_text())
    assert summary["agreement"][1]["kappa"] == pytest.approx(reference_kappa(first, second))


def test_make_command(study, capsys):
    run("make", study.root / "masks", study.root / "labels", "-o", study.root / "new", "--labels", 1, "--workers", 1)
    assert "8 outlines" in capsys.readouterr().out
    assert sorted(path.name for path in (study.root / "new").glob("[!.]*")) == ["for-readers", "key.json"]
