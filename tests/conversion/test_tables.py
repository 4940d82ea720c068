import datetime
import io
import unicodedata
import zipfile

import openpyxl
import pytest

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.pseudonyms import PseudonymKey
from nnunet_pancreas.tables import read_table, write_csv

CLEAN = "case,image,label,patient\n007,ct/a.nii,roi/a.zip,홍길동\nNA,ct/b.nii,roi/b.zip,김철수\n"
CELLS = [("007", "ct/a.nii", "roi/a.zip", "홍길동"), ("NA", "ct/b.nii", "roi/b.zip", "김철수")]


def read(path):
    files = ["image", "label"]
    return read_table(path, files, ["case", "patient", "date"], path_columns=files, id_columns=["case", "patient"])


def saved(folder, content):
    (folder / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / "t.csv"


def cells(table):
    return [tuple(row.cells.get(name) for name in ("case", "image", "label", "patient")) for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp949"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Pancreas study, March;;;\n\n" + CLEAN.replace(",", ";") + ";;;\n\nTotal: 2\n",
        CLEAN.replace("\n", ",,\n,,,,,\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("case,image,label,patient", "Case No.,IMAGE_PATH,Label file,Patient ID"),
        CLEAN.replace("007", '"=""007"""').replace("ct/a.nii", '"""\u202act/a.nii"""'),
        CLEAN.replace("\nNA", "\nCase,Image,Label,Patient\nNA"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.rstrip(),
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert cells(read(saved(tmp_path, content))) == CELLS


def test_a_no_break_space_is_a_space(tmp_path):
    (tmp_path / "a\xa01").touch()
    (row,) = read(saved(tmp_path, "image,label,patient\na\xa01,b,Kim\xa0J\n")).rows
    assert (row.cells["patient"], row.paths["image"].exists()) == ("Kim J", True)


def test_western_windows_text_is_read_and_the_guess_is_told(tmp_path):
    table = read(saved(tmp_path, "image;label;patient\na;b;José Müller\n".encode("cp1252")))
    assert table.rows[0].cells["patient"] == "José Müller"
    assert "cp1252" in table.remarks[0]


def test_what_is_not_used_is_told(tmp_path):
    table = read(saved(tmp_path, "case,image,label,pateint\n1,a,b,p\n2,,,p\n"))
    assert [row.number for row in table.rows] == [2]
    assert table.remarks == [
        "Columns of t.csv that are not used: pateint.",
        "Rows of t.csv that name no file were skipped: 3.",
    ]


def test_an_id_column_wins_over_a_name_column(tmp_path):
    table = read(saved(tmp_path, "patient name,image,label,patient id\nKim,image,label,17\n"))
    assert table.rows[0].cells["patient"] == "17"


def test_workbook_cells_are_read_as_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this study"])
    sheet = book.create_sheet("Cases")
    for row in [["Title"], [], ["Case", "Image", "Label", "Patient", "Date"]]:
        sheet.append(row)
    sheet.append([7, "a", "b", 123456789012, datetime.datetime(2021, 3, 4)])
    sheet.append([8.0, "c", "d"])
    sheet["A4"].number_format, sheet["A5"].number_format = "000", '"P"00'
    sheet["XFD1048576"].number_format = "0"
    sheet.merge_cells("D4:D5")
    book.save(tmp_path / "t.xlsx")
    table = read(tmp_path / "t.xlsx")
    assert cells(table) == [("007", "a", "b", "123456789012"), ("P08", "c", "d", "123456789012")]
    assert (table.rows[0].number, table.rows[0].cells["date"]) == (4, "2021-03-04")

    book.copy_worksheet(book.active).append(["image", "label"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(PancreasError, match="several sheets: 'Cases', 'Sheet Copy'"):
        read(tmp_path / "t.xlsx")


def test_values_that_resemble_headings_are_values(tmp_path):
    path = saved(tmp_path, "#,case,group,smoker,%\n1,p1,case,smoker,5\n-,p2,case,never,?\n3,p3,control,smoker,7\n")
    rows = read_table(path, ["case"], ["#", "group", "smoker", "%"]).rows
    assert [list(row.cells.values()) for row in rows] == [line.split(",") for line in path.read_text().split()[1:]]
    with pytest.raises(PancreasError, match="both hold headings"):
        read_table(saved(tmp_path, "case,age,smoker\nage,case,smoker\n"), ["case"], ["smoker"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "It is empty"),
        ("case,scan,label\n1,a,b\n", "needs a header row.*case, scan, label"),
        ("image,label,Image\na,b,c\n", "columns 1 and 3"),
        ("case,patient,image,label\npatient,case,image,label\n", "rows 1 and 2 both hold headings"),
        ("image,label\nKim, J/ct,b\n", "row 2 has 3 cells under 2"),
        ('image,label,note\na,b,"5 mm\nc,d,\n', "row 2: a quotation mark is never closed"),
        ("image,label,patient\na,b,1.23457E+11\n", "row 2: a spreadsheet has turned the patient into"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls file or has a password"),
        ("case,image,label\n??01,a,b\n", r"row 2: the case '\?\?01' has lost letters"),
        ("case,image,label\nŁ1,a,b\n".encode("utf-16-le"), "not text in a known encoding"),
        (b"PK\x03\x04 cut short", "not a readable XLSX"),
    ],
)
def test_faults_are_named(tmp_path, content, cause):
    with pytest.raises(PancreasError, match=cause):
        read(saved(tmp_path, content))


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * (2**26 + 1))
    with pytest.raises(PancreasError, match="may hold 64 MB"):
        read(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("filler", "count", "limit"),
    [
        ("\n", 2**21, "2,097,152 lines"),
        ("a,b\n", 200_000, "200,000 filled rows"),
        ("a" + "," * 9999 + "\n", 1000, "cells"),
    ],
    ids=["lines", "rows", "cells"],
)
def test_text_past_a_limit_is_refused(tmp_path, filler, count, limit):
    with pytest.raises(PancreasError, match=f"may hold .*{limit}"):
        read(saved(tmp_path, "image,label\n" + filler * count))


def workbook(folder, rows, old=b"", new=b""):
    """With `new` in place of `old` in the sheet's XML."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    with zipfile.ZipFile(content) as plain, zipfile.ZipFile(folder / "t.xlsx", "w") as edited:
        assert old in plain.read("xl/worksheets/sheet1.xml")
        for name in plain.namelist():
            edited.writestr(name, plain.read(name).replace(old, new) if "sheet1" in name else plain.read(name))
    return folder / "t.xlsx"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"A1:B2"', b'"A1:XFD1048576"'),
        (b'"A1:B2"', b'"A1:A1"'),
        (b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="C3:XFD1048576"/></mergeCells>'),
        (b"</sheetData>", b'</sheetData><hyperlinks><hyperlink ref="C3:XFD1048576" location="A1"/></hyperlinks>'),
    ],
    ids=["large", "small", "merge", "hyperlink"],
)
def test_the_extent_that_a_sheet_claims_does_not_matter(tmp_path, old, new):
    assert cells(read(workbook(tmp_path, [["image", "label"], ["a", "b"]], old, new))) == [(None, "a", "b", None)]


@pytest.mark.parametrize(
    ("patient", "cause"),
    [("=A2", "the patient is a formula that has never"), (1.23456789012346e17, "turned the patient into 1.23457E")],
)
def test_an_id_that_a_workbook_has_lost_is_refused(tmp_path, patient, cause):
    with pytest.raises(PancreasError, match=f"row 2: .*{cause}"):
        read(workbook(tmp_path, [["image", "label", "patient"], ["a", "b", patient]]))


@pytest.mark.parametrize(("result", "shown"), [(b"", ""), (b"P1_x000D_", "P1")])
def test_a_formula_gives_its_saved_result(tmp_path, result, shown):
    saved_by_excel = b'"C2" t="str"><f>A2</f><v>' + result + b"</v>"
    rows = [["image", "label", "patient"], ["a", "b", "=A2"]]
    path = workbook(tmp_path, rows, b'"C2"><f>A2</f>', saved_by_excel)
    assert read(path).rows[0].cells["patient"] == shown


def test_a_title_or_an_unsplit_row_is_not_taken_for_the_one_required_heading(tmp_path):
    def image_cells(path):
        return [dict(row.cells) for row in read_table(path, ["image"], ["case"]).rows]

    expected = [{"image": "a.nii", "case": "7"}]
    assert image_cells(workbook(tmp_path, [["Images"], [], ["case", "image"], [7, "a.nii"]])) == expected
    assert image_cells(saved(tmp_path, "Images\ncase;image\n7;a.nii\n")) == expected
    assert image_cells(saved(tmp_path, "image;ID\na.nii;7\n")) == [{"image": "a.nii"}]
    assert image_cells(saved(tmp_path, "image\nimages\n")) == [{"image": "images"}]


@pytest.mark.parametrize("prefix", ["", ".\\", "D:\\Study\\", "d:/old/study/", "\\\\server\\share\\study\\"])
def test_paths_typed_on_windows_are_found_beside_the_table(tmp_path, prefix):
    folder = tmp_path / unicodedata.normalize("NFD", "환자1")
    (folder / "CT").mkdir(parents=True)
    for decoy in (folder, tmp_path):
        (decoy / "RoiSet.zip").touch()
    rows = "".join(f"{prefix}환자{n}\\ct,{prefix}환자{n}\\roiset.ZIP\n" for n in (1, 2))
    first, second = read(saved(tmp_path, "image,label\n" + rows)).rows
    assert first.paths["image"].samefile(folder / "CT")
    assert first.paths["label"].samefile(folder / "RoiSet.zip")
    assert not second.paths["label"].exists()


def test_a_path_that_the_locale_cannot_spell_is_named(tmp_path, monkeypatch):
    path = saved(tmp_path, "image,label\n환자,b\n")
    monkeypatch.setattr("os.fsencode", lambda text: str(text).encode("latin-1"))
    with pytest.raises(PancreasError, match="cannot spell the path 환자"):
        read(path)


def test_text_never_becomes_a_formula(tmp_path):
    write_csv(tmp_path / "t.csv", ["a", "b"], [{"a": "=1+1", "b": -1.5}, {"a": "@홍"}])
    assert (tmp_path / "t.csv").read_bytes().decode() == "\ufeffa,b\r\n'=1+1,-1.5\r\n'@홍,\r\n"


def test_a_pseudonym_lasts_and_is_never_given_twice(tmp_path):
    key = PseudonymKey(tmp_path / "key.csv")
    key.reserve("CASE_0002")
    assert [key.pseudonym(source) for source in "aba"] == ["case_0003", "case_0004", "case_0003"]
    key.describe("case_0003", {"patient": '홍; "길동", 1.2E+11', "dicom_patient_id": "#REF!"})
    key.save()
    again = PseudonymKey(key.path)
    assert [again.pseudonym(source) for source in "cb"] == ["case_0005", "case_0004"]


def test_a_column_that_is_added_to_the_key_is_kept(tmp_path):
    path = saved(tmp_path, "case;Consent;source_id\ncase_0001;withdrawn;v1-0\n")
    PseudonymKey(path).save()
    assert [row.cells for row in read_table(path, ["case", "consent"]).rows] == [
        {"case": "case_0001", "consent": "withdrawn"}
    ]


def test_the_key_keeps_any_name_through_reruns(tmp_path):
    key = PseudonymKey(tmp_path / "key.csv")
    for name in ("what?", "=1+1"):
        key.describe(name, {"patient": "-7"})
    key.save()
    again = PseudonymKey(key.path)
    again.describe("=1+1", {"date": "2021"})
    again.save()
    rows = read_table(key.path, ["case", "patient", "date"]).rows
    assert [tuple(row.cells.values()) for row in rows] == [("what?", "-7", ""), ("=1+1", "-7", "2021")]


@pytest.mark.parametrize("name", ["Duë Gömö-Soçbégî", "Müller", "홍길동"])
def test_utf_8_without_a_mark_is_never_taken_for_another_encoding(tmp_path, name):
    table = read(saved(tmp_path, f"image,label,patient\na,b,{name}\n"))
    assert (table.rows[0].cells["patient"], table.remarks) == (name, [])


@pytest.mark.parametrize(("name", "encoding"), [("환자", "cp949"), ("김", "cp949"), ("Müller", "cp1252")])
def test_a_case_name_in_a_code_page_needs_a_path_that_confirms_it(tmp_path, name, encoding):
    path = saved(tmp_path, f"case,image,label\n{name},{name}\\ct,b\n".encode(encoding))
    with pytest.raises(PancreasError, match=f"row 2: the case may be '{name}'.*{encoding} is a guess.*CSV UTF-8"):
        read(path)
    (tmp_path / unicodedata.normalize("NFD", name) / "ct").mkdir(parents=True)
    assert read(path).rows[0].cells["case"] == name


@pytest.mark.parametrize(
    ("name", "encoding"), [("Ángel", "cp1252"), ("Müller", "mac_roman"), ("Dvořák", "cp1250"), ("患者", "gbk")]
)
def test_a_misread_case_name_is_never_used(tmp_path, name, encoding):
    (tmp_path / name).mkdir()
    (tmp_path / "ct").mkdir()
    with pytest.raises(PancreasError, match="is a guess"):
        read(saved(tmp_path, f"case,image,label\n{name},{name},D:\\{name}\\ct\n".encode(encoding)))
