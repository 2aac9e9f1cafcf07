"""The shipped profiles on a real Slurm."""

import platform
import re
from contextlib import contextmanager

import pytest

from taskgeom.resources import ROOT
from tests.deployment.cluster import ACCOUNT, DAEMONS, PARTITION, ask, find, reason_to_skip, slurm
from tests.workflow.running import pythons, run, smaller, snakemake
from tests.workflow.test_experiment import write_task

pytestmark = pytest.mark.slow

OPTIONS = (
    *("--default-resources", f"slurm_account={ACCOUNT}", f"slurm_partition={PARTITION}"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
)


@contextmanager
def cluster(home):
    """Yield the environment of a user who has taken the docs' step for SLURM_CONF."""
    if reason := reason_to_skip():
        pytest.skip(reason)
    if not all(map(find, (*DAEMONS, "sbatch"))):
        pytest.fail("This test needs munge, slurmctld, slurmd and slurm-client.", pytrace=False)
    step = re.search(
        r"(?s)```sh\n(mkdir -p ~/slurm-bin.*?)```", (ROOT / "docs/guide/cluster.md").read_text()
    )[1]
    with slurm() as environment:
        path = run(
            ["sh", "-c", f'{step}printf %s "$PATH"'], home, env=environment | {"HOME": str(home)}
        )
        yield environment | {"PATH": path}
    assert reason_to_skip() is None  # no daemon is left


def test_the_tiny_workflow_runs_in_a_few_grouped_jobs(conda_prefix, tmp_path):
    folder = tmp_path / "my results"
    folder.mkdir()
    arguments = ("all", "--workflow-profile", "slurm", *conda_prefix, *OPTIONS, *smaller(folder))
    with cluster(tmp_path) as environment:
        snakemake(folder, *arguments, env=environment, cores=())
        listing = ask(
            environment, "squeue", "--noheader", "--states=all", "--format=%T %a %P %C %l"
        )
        assert "Nothing to be done" in snakemake(folder, *arguments, env=environment, cores=())

    submitted = [line.split() for line in listing.splitlines()]
    assert {tuple(job[:4]) for job in submitted} == {("COMPLETED", ACCOUNT, PARTITION, "1")}
    assert "UNLIMITED" not in listing
    assert len(submitted) < 20 < 100 < len(pythons(folder))
    assert (folder / "results/report.html").read_text().count("<figure ") == 20


def test_without_conda_the_jobs_use_this_python(tmp_path):
    target = "results/figures/fig1.pdf"
    settings = ("--config", "cpro={seeds: 1}")
    with cluster(tmp_path) as environment:
        arguments = (target, "--workflow-profile", "slurm-venv", *OPTIONS, *settings)
        snakemake(tmp_path, *arguments, env=environment, cores=())
        states = ask(environment, "squeue", "--noheader", "--states=all", "--format=%T")
    assert set(states.split()) == {"COMPLETED"}
    assert (tmp_path / target).exists()
    assert not [*tmp_path.glob(".snakemake/conda/*")]
    assert set(pythons(tmp_path)) == {platform.python_version()}


def test_an_experiment_runs_on_a_cluster(tmp_path):
    arguments, options = (
        ("--workflow-profile", "slurm-venv", *OPTIONS),
        write_task(tmp_path, seeds=1),
    )
    with cluster(tmp_path) as environment:
        snakemake(tmp_path, "experiment", *arguments, env=environment, cores=(), **options)
        states = ask(environment, "squeue", "--noheader", "--states=all", "--format=%T")
    assert set(states.split()) == {"COMPLETED"}
    assert (tmp_path / "results/experiment/report.html").exists()


def test_a_machine_with_its_own_slurm_is_left_alone(monkeypatch):
    monkeypatch.setenv("SLURM_CONF", "slurm.conf")
    assert "has a Slurm (SLURM_CONF" in reason_to_skip()
