"""What `taskgeom run` prints."""

import os
import sys

import pytest

from tests.workflow.running import TINY, append, run

TABLES = ["results/tables/pfc_dichotomies.tsv", "results/tables/cpro_trials.tsv"]


def taskgeom_run(project, folder, *arguments, status=0):
    program = "from taskgeom.cli import main; main()"
    command = [sys.executable, "-c", program, "run", *TABLES, *arguments, "--configfile", TINY]
    return run(command, folder, status, env=os.environ | {"PYTHONPATH": str(project / "workflow")})


@pytest.mark.slow
def test_a_job_gets_a_line_and_a_failure_its_cause_and_the_log_the_rest(project, tmp_path):
    fault = "from taskgeom.errors import InputError\nraise InputError('a planted fault')"
    append(project / "workflow/scripts/cpro/task.py", fault)
    output = taskgeom_run(project, tmp_path, "--keep-going", status=1)
    assert f"[1/2] pfc_dichotomies {TABLES[0]}\n" in output
    assert "taskgeom: a planted fault" in output
    assert "Traceback" not in output
    assert "reason:" not in output
    (log,) = (tmp_path / ".snakemake/log").iterdir()
    assert "reason:" in log.read_text()


def test_a_dry_run_says_why_each_job_would_run(project, tmp_path):
    assert taskgeom_run(project, tmp_path, "--dry-run").count("reason: Missing output") == 2
