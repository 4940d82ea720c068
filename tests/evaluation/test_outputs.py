import base64
import errno
import io
import shutil
import string
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import openpyxl
import pytest
from bs4 import BeautifulSoup
from evaluation.kit import GRID, block, read_csv, write_masks
from markdown_it import MarkdownIt
from PIL import Image

from nnunet_pancreas.cli import app
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series
from nnunet_pancreas.reports.manuscript import Table, latex, markdown, write_tables

ODD_NAME = "<i>$a_1$ & 50%|{x}"


def page(folder):
    return BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")


def picture(folder):
    source = page(folder).select_one(".case img")["src"]
    return np.array(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))), float)


def test_both_commands_write_everything_and_keep_text_as_text(tmp_path):
    write_masks(tmp_path / "p", {f"c{i}": block(i, columns=8 + i) for i in range(5)})
    write_masks(tmp_path / "r", {f"c{i}": block(columns=9 + i) for i in range(5)})
    (tmp_path / "cohort.csv").write_text(f"case,site\nc0,=1+1\nc1,{ODD_NAME}")
    arguments = ["evaluate", "p", "r", "-o", "out", "--cohort", "cohort.csv", "--by", "site"]
    script = (
        f"import sys; from nnunet_pancreas.cli import app; app({arguments}, result_action='return_value'); "
        "assert not {'torch', 'scipy.stats', 'pandas', 'SimpleITK'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    out, compared = tmp_path / "out", tmp_path / "compared"
    app(["compare", str(out), f"{ODD_NAME}={out}", "-o", str(compared)], result_action="return_value")

    assert [row["dice"] for row in read_csv(out / "cases.csv")][:2] == ["0.941176", "0.947368"]
    assert len(read_csv(out / "slices.csv")) == 5 * 4
    assert [title.text for title in page(out).select(".case h2")] == ["Best: c1", "Median: c2", "Worst: c4"]
    cell = openpyxl.load_workbook(out / "tables.xlsx")["By site"]["A4"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    for folder in (out, compared):
        html = page(folder)
        assert ODD_NAME in html.text and not html.select("i, script, link") and str(tmp_path) not in str(html)
        assert all(image["src"].startswith("data:") for image in html.select("img"))
        assert sorted(file.suffix for file in (folder / "figures").iterdir()) == [".png"] * 3 + [".svg"] * 3
        assert r"\<i>\$a\_1\$ \& 50%\|{x}" in (folder / "tables.md").read_text(encoding="utf-8")
        assert r"\$a\_1\$ \& 50\%\textbar{}\{x\}" in (folder / "tables.tex").read_text(encoding="utf-8")
    assert "$a_1$" in (compared / "figures" / "scores.svg").read_text(encoding="utf-8").split("<text", 1)[1]


@pytest.mark.parametrize("name", ["# 1", "1. run", "2) run", "- run", "+ run", "> 60", "    run", "run #", "0.5 mm"])
def test_a_name_at_the_start_of_a_markdown_note_stays_text(name):
    text = markdown(Table("", name, ["Run"], [[name]], [name]))
    html = BeautifulSoup(MarkdownIt().enable("table").render(text), "html.parser")
    assert [html.select_one(tag).text for tag in ("h2", "td", "table + p")] == [name.strip()] * 3


def test_signs_that_pdflatex_lacks_become_commands():
    assert r"$\geq$65 & $\leq$5 $\mu$g" in latex(Table("", "", ["≥65", "≤5 \N{GREEK SMALL LETTER MU}g"], [], []))


def test_overlays_from_any_storage_and_without_a_usable_scan(score, tmp_path, no_figures):
    masks, hu = ({"a": block(3)}, {"a": block()}), block().astype(np.int16) * 300 - 100
    blank = picture(score(*masks).folder)
    write_masks(tmp_path / "imagesTs", {"a_0000": hu})
    expected = picture(score(*masks).folder)
    assert expected.mean() > blank.mean() + 10
    write_dicom_series(Scan(*reorient(hu, GRID, "RAI")), tmp_path / "dicom" / "a")
    assert np.abs(picture(score(*masks, scans=tmp_path / "dicom").folder) - expected).mean() < 0.5
    (tmp_path / "imagesTs" / "a_0000.nii.gz").write_text("damaged")
    found = score(*masks)
    assert "without its scan" in found.private_remarks[0]
    assert np.array_equal(picture(found.folder), blank)


def test_a_rerun_keeps_what_the_user_changed_and_no_stale_figure(score, tmp_path):
    out = score(dict.fromkeys("abc", block()), dict.fromkeys("abc", block())).folder
    (out / "tables.md").write_text("edited")
    (out / "figures" / "own.png").write_text("own")
    (tmp_path / "labelsTs" / "c.nii.gz").unlink()
    score({}, {})
    assert [file.read_text() for file in out.glob("set_aside/*/*")] == ["edited"]
    assert {file.stem for file in (out / "figures").iterdir()} == {"own", "dice_by_volume"}


def test_files_of_others_are_never_replaced(score, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "summary.json").write_text("{}")
    with pytest.raises(PancreasError, match="was not written by `evaluate`"):
        score({"a": block()}, {"a": block()})


def test_latex_has_minus_signs_whole_accents_and_every_row_of_a_long_table():
    text = latex(Table("", "", ["-1 to -2", "a-1", "e\N{COMBINING ACUTE ACCENT}"], [["row", "", ""]] * 45, ["note"]))
    assert "$-$1 to $-$2 & a-1 & é" in text
    assert [text.count(part) for part in ("row &", r"\begin{table}", "note\n")] == [45, 2, 2]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_names(tmp_path):
    names = [ODD_NAME, string.punctuation, r"\input{absent}", "[1]", "*", "λ ≥ 2 \N{MINUS SIGN} µ", "a--b ,, ''"]
    write_tables(tmp_path, [Table("", name, [name] * 2, [[name] * 2] * 31, [name]) for name in names])
    document = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{tables}\end{document}"
    subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", document], cwd=tmp_path, check=True, input=b"")
    assert "too large" not in next(tmp_path.glob("*.log")).read_text(errors="replace")


def test_a_full_disk_at_the_last_write_costs_no_earlier_results(score, no_figures, monkeypatch):
    out = score({"a": block()}, {"a": block()}).folder
    before = (out / "summary.json").read_bytes()
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr("nnunet_pancreas.evaluation.output.write_json", Mock(side_effect=OSError(errno.ENOSPC, "full")))
        score({"a": block(1)}, {})
    assert (out / "summary.json").read_bytes() == before
    (out / ".evaluate" / "files.json").write_text("")
    assert score({}, {}).cases[0]["dice"] == 0.9
    assert next(out.glob("set_aside/*/summary.json")).read_bytes() == before
