import pytest
from evaluation.kit import block
from pytest import approx

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.groups import groups_of, volume_band

pytestmark = pytest.mark.usefixtures("no_figures")
MASKS = {f"00{i}": block(i) for i in range(7)}, {f"00{i}": block() for i in range(7)}
ROWS = [f"00{i};{'GE' if i < 3 else 'Siemens' if i < 5 else 'SIEMENS'};{['Kim', 'Lee'][i % 2]}" for i in range(6)]


@pytest.fixture
def cohort(tmp_path):
    (tmp_path / "cohort.csv").write_text(
        "\n".join(["My study", "", "Case ID;Scanner;Patient name", *ROWS]), "utf-8-sig"
    )
    return tmp_path / "cohort.csv"


def test_groups_by_default_show_no_identifiers(score, cohort):
    found = score(*MASKS, cohort=cohort)
    means = {name: group["mean"] for name, group in found.summary["dice_by_column"]["Scanner"].items()}
    assert means == approx({"GE": 0.9, "SIEMENS": 0.6, "not given": 0.4})
    assert list(found.summary["dice_by_column"]) == ["Scanner"]


def test_chosen_columns_and_cases(score, cohort):
    found = score(*MASKS, cohort=cohort, by=["patient name"], only_cohort=True)
    assert found.summary["cases"] == 6
    assert found.summary["dice_by_column"]["patient name"]["Kim"]["mean"] == approx(0.8)
    with pytest.raises(PancreasError, match="sex"):
        score(*MASKS, cohort=cohort, by=["sex"])


def test_cases_named_by_their_label_file(score, cohort):
    cohort.write_text("label,site\nC:\\labels\\001.nii.gz,x\nlabels/002.nii.gz,y")
    assert score(*MASKS, cohort=cohort, by=["site"]).summary["dice_by_column"]["site"]["y"]["mean"] == approx(0.8)


@pytest.mark.parametrize(("text", "message"), [("case,a\n1,x", "none of the cases"), ("case,a\n001,x\n001,y", "both")])
def test_tables_that_do_not_fit(score, cohort, text, message):
    cohort.write_text(text)
    with pytest.raises(PancreasError, match=message):
        score(*MASKS, cohort=cohort)


def test_numbers_are_divided_at_their_quartiles():
    groups = groups_of({f"c{i}": f"{i},5" for i in range(12)} | {"other": "NA"})
    sizes = {name: len(cases) for name, cases in groups.items()}
    assert sizes == {"under 3.5": 3, "3.5 to under 6.5": 3, "6.5 to under 9.5": 3, "9.5 and over": 3, "not given": 1}
    with pytest.raises(PancreasError, match="thousands"):
        groups_of({f"c{i}": f"1,00{i}" for i in range(10)})


def test_long_numbers_keep_their_digits():
    groups = groups_of({f"c{day}": str(20200110 + day) for day in range(12)})
    assert [len(cases) for cases in groups.values()] == [3] * 4
    assert groups["20200113 to under 20200116"] == ["c3", "c4", "c5"]


def test_a_border_belongs_to_the_higher_band():
    bands = [volume_band({"reference_ml": volume_ml}) for volume_ml in (29.99, 30 - 1e-12, 60, 90)]
    assert bands == ["under 30 mL", "30 to under 60 mL", "60 to under 90 mL", "90 mL and over"]


def test_other_spellings_of_a_value():
    spellings = {"a": "GE", "b": "ge.", "c": "\uff27\uff25", "d": "#DIV/0!"}
    assert groups_of(spellings) == {"GE": ["a", "b", "c"], "not given": ["d"]}
    assert groups_of({str(i): f"{i:.2E}" for i in range(12)}) == groups_of({str(i): str(i) for i in range(12)})


def test_a_slash_in_a_case_means_what_it_does_to_convert(score, cohort):
    cohort.write_text("case,site\n2021/07,x\n../a,y")
    masks = {"2021_07": block(1), "_._a": block(2), "07": block(3)}
    groups = score(masks, dict.fromkeys(masks, block()), cohort=cohort, by=["site"]).summary["dice_by_column"]["site"]
    assert {name: group["mean"] for name, group in groups.items()} == approx({"x": 0.9, "y": 0.8, "not given": 0.7})
