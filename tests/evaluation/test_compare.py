import pytest
from evaluation.kit import block, read_csv, write_masks
from pytest import approx
from scipy import stats

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.api import evaluate
from nnunet_pancreas.evaluation.comparison import compare
from nnunet_pancreas.files import read_json, write_json

pytestmark = pytest.mark.usefixtures("no_figures")
GOOD, POOR = [0, 1, 0, 2, 1, 0, 1, 3], [3, 2, 5, 4, 7, 4, 9, 10]


@pytest.fixture
def scored(tmp_path):
    def scored(name, shifts, columns=10, **options):
        predictions = write_masks(tmp_path / name / "p", {f"c{i}": block(shift) for i, shift in enumerate(shifts)})
        references = write_masks(tmp_path / name / "r", {f"c{i}": block(columns=columns) for i in range(len(shifts))})
        return evaluate(predictions, references, tmp_path / name / "out", **options).folder

    return scored


def test_all_pairs_are_matched_by_name_and_corrected(scored, tmp_path):
    runs = {"poor": scored("poor", POOR), "good": scored("good", GOOD)}
    summary = read_json(runs["good"] / "summary.json")
    runs["same"] = tmp_path / "same"
    write_json(runs["same"] / "summary.json", summary | {"per_case": summary["per_case"][::-1]})
    found = compare(runs, tmp_path / "out")
    first, _, last = found.summary["pairs"]
    assert (found.summary["best"], first["significant"], last["significant"]) == ("good", True, False)
    assert first["mean_difference"] == approx(-0.45)
    assert first["wilcoxon_p_bonferroni"] == approx(3 * 2 / 2**8)
    assert first["t_p"] == approx(stats.ttest_rel(GOOD, POOR).pvalue)
    assert found.summary["by_volume"]["under 30 mL"]["poor"]["t_p"] == approx(first["t_p"])
    assert [float(row["wilcoxon_p"]) for row in read_csv(found.folder / "pairs.csv")] == approx([2**-7, 2**-7, 1])
    assert compare(runs, tmp_path / "out", metric="hd95_mm").summary["best"] == "good"


def test_different_cases_are_refused_unless_asked(scored, tmp_path):
    runs = {"all": scored("all", GOOD), "some": scored("some", POOR[:3])}
    with pytest.raises(PancreasError, match="some lacks 5 cases"):
        compare(runs, tmp_path / "out")
    summary = compare(runs, tmp_path / "out", common_cases=True).summary
    assert summary["runs"]["all"]["metrics"]["dice"]["mean"] == approx(2.9 / 3)
    assert "5 are left out" in summary["notices"][0]


@pytest.mark.parametrize(("change", "message"), [({"columns": 9}, "references"), ({"tolerance_mm": 1}, "tolerance")])
def test_runs_scored_differently_are_refused(scored, tmp_path, change, message):
    with pytest.raises(PancreasError, match=f"different.*{message}"):
        compare({"a": scored("a", [0]), "b": scored("b", [0], **change)}, tmp_path / "out")


def test_a_figure_of_fewer_cases_gives_its_own_count(score, tmp_path):
    partial = block()
    partial[8:] = 9
    folder = score(dict.fromkeys("abc", block(columns=5)), {"a": block(), "b": block(), "c": partial}, ignore=9).folder
    found = compare({"A": folder, "B": folder}, tmp_path / "compared", metric="absolute_volume_error_ml")
    tables = (found.folder / "tables.md").read_text(encoding="utf-8")
    assert "| 8.0 ± 0.0 (n = 2) |" in tables and "| A | B | 0.0 (n = 2) |" in tables and "0.667 ± 0.000 |" in tables


def test_nnunets_own_summary_is_not_taken_for_ours(tmp_path):
    write_json(tmp_path / "run" / "summary.json", {"metric_per_case": []})
    with pytest.raises(PancreasError, match="no finished results"):
        compare({"a": tmp_path / "run"}, tmp_path / "out")


def test_damaged_results_and_names_that_cannot_be_drawn_are_refused(scored, tmp_path):
    folder = scored("a", [0])
    for name in ("", "x" * 121, "\udcb1"):
        with pytest.raises(PancreasError, match="cannot be called"):
            compare({name: folder}, tmp_path / "out")
    summary = read_json(folder / "summary.json")
    for cases in (5, [], [summary["per_case"][0] | {"dice": "high"}]):
        write_json(folder / "summary.json", summary | {"per_case": cases})
        with pytest.raises(PancreasError, match="no finished results"):
            compare({"a": folder}, tmp_path / "out")
