"""Full disks, runs that get in each other's way, and awkward names."""

import errno
import unicodedata

import pytest
from filelock import FileLock
from segmentation.kit import phantom, resected, rows, save

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.segmentation import methods, seg_nrrd, steps
from nnunet_pancreas.segmentation.batch import ModelChoice, measure_batch, segment_batch
from nnunet_pancreas.segmentation.options import BatchOptions


@pytest.fixture
def ct(tmp_path):
    return save(tmp_path / "ct.nii", phantom()[0])


def raising(error):
    def fail(*arguments):
        raise error

    return fail


def test_a_full_disk_fails_no_case_and_loses_no_mask(ct, run, out, monkeypatch):
    _, first = run(ct)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(seg_nrrd, "_header", raising(OSError(errno.ENOSPC, "No space left on device")))
        run(ct, seg_nrrd=True)
    assert rows(out / "key.csv")["ct"]["problem"] == ""
    assert not (out / "volumes.csv").exists()
    monkeypatch.delattr(methods.Prediction, "__call__")
    assert run(ct, seg_nrrd=True)[1] == first
    assert not (out / "set_aside").exists()


def test_a_format_that_fails_later_costs_no_finished_mask(ct, run, monkeypatch):
    run(ct)
    monkeypatch.setattr(seg_nrrd, "_header", raising(ValueError("no")))
    assert run(ct, seg_nrrd=True)[1]["ct"]["status"] == "failed"
    assert run(ct)[0].reused == 1


def test_nothing_that_is_set_aside_replaces_an_edited_mask(ct, run, out, monkeypatch):
    run(ct)
    edited = save(out / "ct.nii.gz", resected()[1]).read_bytes()
    monkeypatch.setattr(steps, "_overlay", raising(ValueError("no")))
    assert run(ct)[1]["ct"]["status"] == "failed"
    assert edited in [file.read_bytes() for file in out.glob("set_aside/*/*")]
    with pytest.raises(PancreasError, match="no pseudonyms"):
        run(ct, pseudonyms=True)


def test_what_a_kill_leaves_is_cleared_before_the_work_starts(ct, run, out, tmp_path):
    key = tmp_path / "key.csv"
    run(ct, key=key)
    left = [out / ".ct.nii.gz.0123abcd.partial", out / ".segment" / ".ct.jpg.0123abcd.partial"]
    left.append(tmp_path / ".key.csv.0123abcd.partial")
    others = [out / ".download.partial", tmp_path / ".other.csv.0123abcd.partial"]
    for file in left + others:
        file.touch()
    seen = []
    run(ct, key=key, progress=lambda *_: seen.extend(file for file in left if file.exists()))
    assert not seen
    assert all(file.exists() for file in others)


def test_measure_keeps_out_of_the_folder_of_an_unfinished_segment(ct, run, out, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(ct, progress=raising(KeyboardInterrupt()))
    (tmp_path / "t.csv").write_text("image,label\nct.nii,ct.nii\n")
    with pytest.raises(PancreasError, match="results of `segment`"):
        measure_batch(tmp_path / "t.csv", BatchOptions(out))


def test_a_key_that_two_folders_share_stays_true_for_both(ct, run, tmp_path, band_model):
    key, other = tmp_path / "key.csv", save(tmp_path / "other" / "ct.nii", phantom(1)[0])
    run(ct, key=key)
    options = BatchOptions(tmp_path / "second", key, workers=0)
    with FileLock(tmp_path / ".key.csv.lock"), pytest.raises(PancreasError, match=r"Another run .*key\.csv"):
        segment_batch([other], options, ModelChoice(band_model))
    segment_batch([other], options, ModelChoice(band_model))
    assert {name: row["image"] for name, row in rows(key).items()} == {"ct": str(ct), "ct_2": str(other)}


def test_the_key_keeps_added_columns_and_is_refused_once_it_has_lost_a_case(tmp_path, run, out):
    path, key = save(tmp_path / "007.nii", phantom()[0]), out / "key.csv"
    run(path)
    header, row = key.read_text("utf-8-sig").splitlines()
    key.write_text(f"{header},Ward,비고\n{row},5B,재검\n", "utf-8-sig")
    run(path)
    assert (rows(key)["007"]["Ward"], rows(key)["007"]["비고"]) == ("5B", "재검")
    key.write_text(f"{header}\n{row.lstrip('0')}\n", "utf-8")  # as a spreadsheet saves it
    with pytest.raises(PancreasError, match="lacks some, such as 007"):
        run(path)


@pytest.mark.parametrize("pseudonyms", [False, True])
def test_the_key_leads_back_to_the_names_in_the_table(ct, run, out, tmp_path, pseudonyms):
    given = ["S 01", "s_01", "CON"]
    (tmp_path / "t.csv").write_text("case,image\n" + "".join(f"{name},ct.nii\n" for name in given))
    results, table = run(tmp_path / "t.csv", pseudonyms=pseudonyms)
    assert [rows(out / "key.csv")[name]["given_name"] for name in table] == given
    if not pseudonyms:
        assert list(table) == ["S_01", "s_01_2", "_CON"]
        assert any("'S 01' to S_01" in remark for remark in results.remarks)


def test_a_name_that_is_too_long_is_refused_before_the_search(run, tmp_path):
    (tmp_path / "t.csv").write_text(f"case,image\n{'x' * 121},ct.nii\n")
    with pytest.raises(PancreasError, match="Shorten"):
        run(tmp_path / "t.csv", progress=raising(AssertionError()))


def test_a_mask_never_takes_the_name_of_a_scan_that_macos_has_spelled_otherwise(run, out):
    assert list(run(save(out / unicodedata.normalize("NFD", "췌장.nii.gz"), phantom()[0]))[1]) == ["췌장_2"]
