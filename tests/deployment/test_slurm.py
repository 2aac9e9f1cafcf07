"""The shipped profile on a real Slurm."""

import pytest

from tests.deployment.cluster import ACCOUNT, DAEMONS, PARTITION, ask, find, reason_to_skip, slurm
from tests.workflow.running import receipts, smaller, snakemake

pytestmark = pytest.mark.slow


def test_the_tiny_workflow_runs_in_a_few_grouped_jobs(request, tmp_path):
    if reason := reason_to_skip():
        pytest.skip(reason)
    if not all(map(find, (*DAEMONS, "sbatch"))):
        pytest.fail("This test needs munge, slurmctld, slurmd and slurm-client.", pytrace=False)
    folder = tmp_path / "my results"
    folder.mkdir()
    arguments = (
        *("all", "--workflow-profile", "slurm", *request.getfixturevalue("conda_prefix")),
        *("--default-resources", f"slurm_account={ACCOUNT}", f"slurm_partition={PARTITION}"),
        *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
        *smaller(folder),
    )
    with slurm() as environment:
        snakemake(folder, *arguments, env=environment, cores=())
        listing = ask(
            environment, "squeue", "--noheader", "--states=all", "--format=%T %a %P %C %l"
        )
        assert "Nothing to be done" in snakemake(folder, *arguments, env=environment, cores=())
    assert reason_to_skip() is None  # no daemon is left

    submitted = [line.split() for line in listing.splitlines()]
    assert {tuple(job[:4]) for job in submitted} == {("COMPLETED", ACCOUNT, PARTITION, "1")}
    assert "UNLIMITED" not in listing
    assert len(submitted) < 20 < 100 < len({receipt["job"] for receipt in receipts(folder)})
    assert (folder / "results/report.html").read_text().count("<figure ") == 19


def test_a_machine_with_its_own_slurm_is_left_alone(monkeypatch):
    monkeypatch.setenv("SLURM_CONF", "slurm.conf")
    assert "has a Slurm (SLURM_CONF" in reason_to_skip()
