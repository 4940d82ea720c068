import pytest
from slurm_stand_in import fake_slurm, needs_posix

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import write_text
from nnunet_pancreas.study import on_slurm
from nnunet_pancreas.study.api import Slurm, study_status

pytestmark = needs_posix


@pytest.fixture(autouse=True)
def quick_polling(monkeypatch):
    monkeypatch.setattr(on_slurm, "POLL_S", 0.1)


def test_jobs_run_through_submitit(bench):
    write_text(bench.scripts / "A.0", "fail")
    outcome = bench.run(bench.define(folds=(0,)), slurm=Slurm(2, executor="local"))
    assert [(row.state, row.failure) for row in outcome.jobs] == [
        ("failed", "RuntimeError: CUDA out of memory"),
        ("done", ""),
    ]


def test_a_job_that_is_still_queued_is_not_submitted_twice(bench, tmp_path, monkeypatch):
    study = bench.define(folds=(0,))
    queued, new = (on_slurm.slurm_name(job) for job in study.all_trainings)
    # A is in the queue until B has been submitted; then both vanish without a result.
    fake_slurm(
        tmp_path,
        monkeypatch,
        sbatch='cat "$1" >> submitted; echo Submitted batch job 7',
        squeue=f"test -e submitted || echo {queued}",
    )
    (bench.out / "slurm").mkdir(parents=True)
    assert [row.state for row in study_status(study)] == ["queued", "waiting"]
    outcome = bench.run(study, slurm=Slurm(2, {"gres": "gpu:1"}))
    script = (tmp_path / "submitted").read_text()
    assert f"--job-name={new}" in script and queued not in script and "--gres=gpu:1" in script
    assert all("Slurm ended the job" in row.failure for row in outcome.jobs)


def test_an_interrupt_cancels_the_jobs(bench, tmp_path, monkeypatch):
    def interrupt(self):
        raise KeyboardInterrupt

    fake_slurm(tmp_path, monkeypatch, sbatch="echo Submitted batch job 7", scancel='echo "$2" >> cancelled')
    monkeypatch.setattr(on_slurm.SlurmJobs, "wait", interrupt)
    study = bench.define(folds=(0,))
    with pytest.raises(KeyboardInterrupt):
        bench.run(study, slurm=Slurm(1))
    assert (tmp_path / "cancelled").read_text().split() == [f"--name={on_slurm.slurm_name(study.all_trainings[0])}"]


def test_nothing_is_submitted_while_the_queue_is_unknown(bench, tmp_path, monkeypatch):
    fake_slurm(tmp_path, monkeypatch, sbatch="touch submitted", squeue="exit 1")
    with pytest.raises(PancreasError, match="squeue does not answer"):
        bench.run(bench.define(), slurm=Slurm(1))
    assert not (tmp_path / "submitted").exists()
