import os
import shutil
import subprocess
import sys
import time

import nibabel
import pytest
from filelock import FileLock
from segmentation.kit import FragileModel, phantom, resected, rows, save, volume_ml, write_band_model

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import write_dicom_series
from nnunet_pancreas.segmentation import batch, methods


def voxels(path):
    return int(nibabel.load(path).get_fdata().sum())


def test_a_rerun_does_only_what_is_new(tmp_path, run, out):
    write_dicom_series(phantom(0)[0], tmp_path / "tree" / "z", PatientID="Z9")
    _, first = run(tmp_path / "tree")
    written = (out / "case_0001.nii.gz").stat().st_mtime_ns
    write_dicom_series(phantom(1)[0], tmp_path / "tree" / "a", PatientID="A1")
    results, second = run(tmp_path / "tree")
    assert results.reused == 1
    assert (out / "case_0001.nii.gz").stat().st_mtime_ns == written
    assert second["case_0001"]["volume_ml"] == first["case_0001"]["volume_ml"] != second["case_0002"]["volume_ml"]


def test_another_model_or_mode_is_never_taken_for_finished_work(tmp_path, run, out):
    path = save(tmp_path / "ct.nii.gz", phantom()[0])
    model = write_band_model(tmp_path / "model")
    run(path, model=model)
    assert run(path, model=model, exact=True)[0].reused == 0
    shutil.rmtree(model)
    results, table = run(path, model=write_band_model(model, low_hu=115.5), exact=True)
    assert results.reused == 0
    assert (
        int(table["ct"]["voxels"]) == voxels(out / "ct.nii.gz") == ((phantom()[0].hu > 115) & phantom()[1].labels).sum()
    )


def test_a_replaced_scan_is_done_again_though_its_size_and_time_are_the_same(tmp_path, run):
    path = save(tmp_path / "ct.nii", phantom()[0])
    before = path.stat()
    run(path)
    os.utime(save(path, resected()[0]), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert float(run(path)[1]["ct"]["volume_ml"]) == pytest.approx(volume_ml(resected()[1]), abs=1e-3)


def test_inputs_of_one_name_keep_their_own_masks_in_any_order_and_run(tmp_path, run, out):
    names = ["a/ct.nii.gz", "b/CT_0000.nii", "c/ct_2.nii.gz", "d/ct.nii.gz"]
    paths = [save(tmp_path / name, phantom(seed)[0]) for seed, name in enumerate(names)]
    assert list(run(*paths[:3])[1]) == ["ct", "CT_3", "ct_2"]
    results, table = run(paths[3])
    assert list(table) == ["ct_4"]
    assert any("earlier runs" in remark for remark in results.remarks)
    assert run(*reversed(paths))[0].reused == 4
    for seed, name in enumerate(["ct", "CT_3", "ct_2", "ct_4"]):
        assert voxels(out / f"{name}.nii.gz") == phantom(seed)[1].labels.sum()
        assert rows(out / "key.csv")[name]["image"] == str(paths[seed])


def test_writing_beside_the_inputs_harms_none_of_them(run, out):
    scan = save(out / "ct.nii.gz", phantom()[0]).read_bytes()
    label = save(out / "case_0001.nii.gz", phantom(1)[1]).read_bytes()
    write_dicom_series(phantom()[0], out / "dicom")
    (out / "bad.nii.gz").write_bytes(b"not a volume")
    assert sorted(run(out)[1]) == sorted(run(out)[1]) == ["bad_2", "case_0002", "ct_2"]
    assert [(out / name).read_bytes() for name in ("ct.nii.gz", "case_0001.nii.gz")] == [scan, label]
    assert (out / "bad.nii.gz").exists()


def test_a_changed_mask_is_neither_trusted_nor_lost(tmp_path, run, out):
    path = save(tmp_path / "ct.nii.gz", phantom()[0])
    run(path)
    edited = save(out / "ct.nii.gz", resected()[1]).read_bytes()
    results, _ = run(path)
    assert results.reused == 0
    assert voxels(out / "ct.nii.gz") == phantom()[1].labels.sum()
    assert [file.read_bytes() for file in out.glob("set_aside/*/ct.nii.gz")] == [edited]


@pytest.mark.parametrize("exact", [False, True])
def test_an_edited_table_is_not_lost(tmp_path, run, out, exact):
    path = save(tmp_path / "ct.nii.gz", phantom()[0])
    run(path)
    run(path)
    assert not (out / "set_aside").exists()
    edited = (out / "volumes.csv").read_bytes() + b"checked by two readers"
    (out / "volumes.csv").write_bytes(edited)
    assert list(run(path, exact=exact)[1]) == ["ct"]
    assert [file.read_bytes() for file in out.glob("set_aside/*/volumes.csv")] == [edited]


def test_a_case_that_now_fails_leaves_no_mask_in_its_name(tmp_path, run, out):
    path = save(tmp_path / "ct.nii.gz", phantom()[0])
    run(path)
    path.write_bytes(b"damaged")
    assert run(path)[1]["ct"]["status"] == "unreadable"
    assert not (out / "ct.nii.gz").exists()
    assert len(list(out.glob("set_aside/*/ct.nii.gz"))) == 1
    assert run(save(path, phantom()[0]))[1]["ct"]["status"] == "ok"
    assert rows(out / "key.csv")["ct"]["problem"] == ""


def test_another_format_is_added_without_the_model(tmp_path, run, out, monkeypatch):
    write_dicom_series(phantom()[0], tmp_path / "ct")
    _, first = run(tmp_path / "ct", dicom=True)
    seg = (out / "dicom" / "case_0001.seg.dcm").read_bytes()
    monkeypatch.delattr(methods.Prediction, "__call__")
    assert run(tmp_path / "ct", seg_nrrd=True)[1] == first
    assert (out / "case_0001.seg.nrrd").exists()
    assert (out / "dicom" / "case_0001.seg.dcm").read_bytes() == seg
    assert run(tmp_path / "ct", seg_nrrd=True, dicom=True)[0].reused == 1


def test_folders_that_are_foreign_busy_or_without_their_key_are_refused(tmp_path, run, out):
    path = save(tmp_path / "ct.nii.gz", phantom()[0])
    out.mkdir()
    (out / "volumes.csv").write_text("my own work")
    with pytest.raises(PancreasError, match="would be replaced"):
        run(path)
    (out / "volumes.csv").unlink()
    with pytest.raises(PancreasError):
        run(path, key=path)
    run(path)
    with FileLock(out / ".lock"), pytest.raises(PancreasError, match="Another run"):
        run(path)
    (out / "key.csv").rename(tmp_path / "moved.csv")
    with pytest.raises(PancreasError, match="--key"):
        run(path)
    assert run(path, key=tmp_path / "moved.csv")[0].reused == 1


def test_workers_take_turns_and_a_crash_costs_only_its_own_case(tmp_path, run, monkeypatch):
    monkeypatch.setattr(batch, "Prediction", FragileModel)
    for seed in range(4):
        save(tmp_path / "in" / f"{seed}.nii", phantom(seed)[0])
    scan = phantom()[0]
    save(tmp_path / "in" / "2x.nii", Scan(scan.hu[:31], Geometry.from_affine((31, 80, 96), scan.geometry.affine)))
    calls = []
    results, table = run(tmp_path / "in", model=tmp_path, workers=None, progress=lambda *call: calls.append(call))
    assert [row["status"] for row in table.values()] == ["ok", "ok", "ok", "failed", "ok"]
    assert "crashed" in results.failures["2x"]
    assert calls[-1] == ("Segmenting", 5, 5)


def test_a_killed_command_leaves_whole_files_and_resumes(tmp_path, run, out, band_model):
    paths = [save(tmp_path / "in" / f"{seed}.nii", phantom(seed % 3)[0]) for seed in range(9)]
    command = [sys.executable, "-c", "from nnunet_pancreas.cli import main; main()", "segment", tmp_path / "in"]
    with subprocess.Popen([*command, "-o", out, "--model", band_model, "--device", "cpu", "--workers", "0"]) as process:
        while process.poll() is None and not any(out.glob(".segment/*.json")):
            time.sleep(0.005)
        process.kill()
    for mask in out.glob("*.nii.gz"):
        assert voxels(mask) == phantom(int(mask.name[0]) % 3)[1].labels.sum()
    results, table = run(*paths)
    assert results.reused >= 1
    assert [row["status"] for row in table.values()] == ["ok"] * 9
    assert not list(out.rglob("*.partial"))


def test_an_interrupted_run_leaves_no_table_of_masks_that_it_has_replaced(tmp_path, run, out):
    def interrupt(stage, done, total):
        if (stage, done) == ("Segmenting", 1):
            raise KeyboardInterrupt

    paths = [save(tmp_path / f"{seed}.nii", phantom(seed)[0]) for seed in (0, 1)]
    run(*paths)
    with pytest.raises(KeyboardInterrupt):
        run(*paths, exact=True, progress=interrupt)
    assert not (out / "volumes.csv").exists()
    assert run(*paths, exact=True)[0].reused == 1
