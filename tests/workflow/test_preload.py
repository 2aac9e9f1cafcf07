"""A job that is forked from the preloading server behaves as one that starts by itself."""

import pytest

from tests.workflow.running import append, command, run

pytestmark = pytest.mark.slow

SCRIPT = "workflow/scripts/cpro/task.py"
SWEEPS = ("units_64", "units_256", "adam", "brief")
TABLES = [f"results/sweeps/{sweep}/tables/cpro_trials.tsv" for sweep in SWEEPS]


@pytest.fixture
def edited(project, tmp_path):
    """Add code to the job, and build some of its tables."""

    def build(code, tables=TABLES, status=0):
        append(project / SCRIPT, code)
        return run(
            command(*tables, "--keep-going", root=project, cores=("-c", "4")), tmp_path, status
        )

    return build


@pytest.mark.parametrize(("tables", "forked"), [(TABLES, True), (TABLES[:1], False)])
def test_only_many_jobs_are_forked_and_each_has_one_thread(
    edited, finished, tmp_path, tables, forked
):
    output = edited(
        """import multiprocessing, threadpoolctl
threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
print(f"forked: {multiprocessing.parent_process() is not None} {threads}")""",
        tables,
    )
    assert output.count(f"forked: {forked} {{1}}") == len(tables)
    expected = (finished / "results/tables/cpro_trials.tsv").read_bytes()
    assert all((tmp_path / table).read_bytes() == expected for table in tables)


def test_each_kind_of_failure_is_its_own_jobs_alone(edited, tmp_path):
    edited(
        """import os
from taskgeom.errors import InputError
if "units_64" in snakemake.log[0]:
    raise InputError("a bad file")
if "units_256" in snakemake.log[0]:
    1 / 0
if "adam" in snakemake.log[0]:
    os.kill(os.getpid(), 9)""",
        status=1,
    )
    assert [(tmp_path / table).exists() for table in TABLES] == [False, False, False, True]
    logs = [(tmp_path / f"results/sweeps/{s}/logs/cpro_task.log").read_text() for s in SWEEPS]
    assert logs[0] == "taskgeom: a bad file\n"
    assert logs[1].count("Traceback") == 1
    assert "ZeroDivisionError" in logs[1]
