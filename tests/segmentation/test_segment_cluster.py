import errno

import pytest
from segmentation.kit import phantom, save, volume_ml
from slurm_stand_in import fake_slurm, needs_posix

from nnunet_pancreas.cli import app
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.segmentation import cluster
from nnunet_pancreas.segmentation.cluster import Cluster

pytestmark = needs_posix


@pytest.fixture(autouse=True)
def quick_polling(monkeypatch):
    monkeypatch.setattr(cluster, "POLL_S", 0.2)


def test_tasks_share_the_cases_and_leave_nothing_private(tmp_path, run, out):
    paths = [save(tmp_path / "in" / f"{seed}.nii", phantom(seed)[0]) for seed in range(4)]
    paths[2].write_bytes(paths[2].read_bytes()[:-100])
    run(paths[0])
    results, table = run(*paths, cluster=Cluster(2, executor="local"), workers=1)
    assert results.reused == 1
    assert [row["status"] for row in table.values()] == ["ok", "ok", "unreadable", "ok"]
    assert float(table["3"]["volume_ml"]) == pytest.approx(volume_ml(phantom(3)[1]), abs=1e-3)
    assert "truncated" in results.failures["2"]
    assert [path.name for path in out.iterdir() if path.is_dir()] == [".segment"]


def test_sbatch_gets_the_options_and_its_refusal_is_passed_on(tmp_path, out, band_model, monkeypatch):
    fake_slurm(tmp_path, monkeypatch, sbatch='cp "$1" script; echo "invalid partition" >&2; exit 1')
    paths = [str(save(tmp_path / f"{seed}.nii", phantom()[0])) for seed in range(3)]
    slurm = ["--slurm-jobs", "2", "--sbatch", "partition=gpu", "mem-per-cpu=4G", "time=30", "exclusive"]
    with pytest.raises(PancreasError, match="invalid partition"):
        app(["segment", *paths, "-o", str(out), "--model", str(band_model), "--workers", "0", *slurm])
    options = [line.split()[1] for line in (tmp_path / "script").read_text().splitlines() if line.startswith("#SBATCH")]
    assert {"--partition=gpu", "--mem-per-cpu=4G", "--time=30", "--exclusive", "--array=0-1%2"} <= set(options)
    assert not any(option.startswith(("--mem=", "--time=240")) for option in options)


def test_cases_of_a_task_that_slurm_ended_fail_and_say_so(tmp_path, run, monkeypatch):
    monkeypatch.setattr("submitit.Job._results_timeout_s", 0)
    fake_slurm(
        tmp_path,
        monkeypatch,
        sbatch="echo Submitted batch job 77",
        sacct="printf 'JobID|State|NodeList\\n77|TIMEOUT|n1\\n'",
    )
    results, table = run(save(tmp_path / "ct.nii", phantom()[0]), cluster=Cluster(1))
    assert table["ct"]["status"] == "failed"
    assert "TIMEOUT" in results.failures["ct"]


def test_the_jobs_of_a_killed_run_are_cancelled_and_their_files_removed(tmp_path, run, out, monkeypatch):
    fake_slurm(tmp_path, monkeypatch, sbatch='cp "$1" script; exit 1', scancel='echo "$2" > cancelled')
    path = save(tmp_path / "ct.nii", phantom()[0])
    with pytest.raises(PancreasError, match="refused"):
        run(path, cluster=Cluster(1))
    (out / "key.csv.slurm").mkdir()
    (out / "key.csv.slurm" / "77_submitted.pkl").write_text("Zyxwort")
    run(path)
    name = (tmp_path / "cancelled").read_text().removeprefix("--name=")
    assert f"--job-name={name}" in (tmp_path / "script").read_text()
    assert not (out / "key.csv.slurm").exists()


def test_a_full_disk_on_a_node_fails_no_case(tmp_path, run, monkeypatch):
    def full(*arguments):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    monkeypatch.setattr(cluster, "run_jobs", full)
    with pytest.raises(OSError, match="quota"):
        run(save(tmp_path / "ct.nii", phantom()[0]), cluster=Cluster(1, executor="debug"))
