"""A fault ends in a right result or a clear error, and never in a stale or partial one."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from taskgeom.pfc.behaviour.records import write_simulated_record
from taskgeom.pfc.behaviour.simulated import simulate_participant
from tests.workflow.running import NETWORKS, append, command, run, snakemake

DICHOTOMIES, SCRIPT = "results/tables/pfc_dichotomies.tsv", "workflow/scripts/pfc/dichotomies.py"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("behavior=simulated", "The nearest is behaviour."),
        ("cpro={epochs: many}", "cpro.epochs must be a whole number"),
        ("behaviour=nowhere", "behaviour: nowhere does not exist"),
    ],
)
def test_a_bad_config_stops_before_any_job(tmp_path, setting, message):
    output = snakemake(tmp_path, "all", "--config", setting, status=2)
    assert message in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_a_damaged_record_stops_the_run_and_is_named(tmp_path):
    (tmp_path / "records").mkdir()
    record = tmp_path / "records/sub-03_Secretname.mat"
    write_simulated_record(simulate_participant(np.random.default_rng(0)), record)
    record.write_bytes(record.read_bytes()[:5000])
    output = snakemake(
        tmp_path, "results/tables/pfc_scores.tsv", "--config", "behaviour=records", status=1
    )
    assert "sub-03 in records: the file is damaged" in output
    assert "Secretname" not in output
    assert "Traceback" not in (tmp_path / "results/logs/pfc_records.log").read_text()
    assert list(tmp_path.rglob("*.tsv")) == []


@pytest.mark.slow
def test_a_job_that_fails_between_its_outputs_leaves_none(copy):
    # Without the column of trials, this job writes two tables and then fails on the third.
    for table in (copy / NETWORKS).glob("*/dimensionality.tsv"):
        table.write_text(table.read_text().replace("\ttrials\t", "\tbroken\t"))
    snakemake(copy, "results/tables/cpro_dimensionality_tests.tsv", status=1)
    assert list((copy / "results/tables").glob("cpro_dimensionality*")) == [
        copy / "results/tables/cpro_dimensionality_changes.tsv"  # another job's
    ]
    assert "Traceback" in (copy / "results/logs/cpro_compare/dimensionality.log").read_text()


@pytest.mark.parametrize(("victim", "status"), [("os.getpid()", 1), ("0", -9)])
@pytest.mark.slow
def test_a_kill_while_a_table_is_half_written(finished, project, tmp_path, victim, status):
    """The victim is the job, or its whole process group with Snakemake in it."""
    append(
        project / SCRIPT,
        f"""import os
if not os.path.exists("killed"):
    os.mkdir("killed")
    os.truncate(snakemake.output[0], 100)
    os.kill({victim}, 9)""",
    )
    arguments = command(DICHOTOMIES, root=project)
    run(arguments, tmp_path, status, start_new_session=True)
    if status == -9:
        assert (tmp_path / DICHOTOMIES).stat().st_size == 100
        assert "--unlock" in run(arguments, tmp_path, 1)
        run([*arguments, "--unlock"], tmp_path)
    else:
        assert not (tmp_path / DICHOTOMIES).exists()
    run(arguments, tmp_path)
    assert (tmp_path / DICHOTOMIES).read_bytes() == (finished / DICHOTOMIES).read_bytes()


@pytest.mark.slow
def test_a_write_that_finds_no_room_leaves_nothing_and_says_what_to_do(project, tmp_path):
    script = project / SCRIPT
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))\nwrite_table("
    script.write_text(script.read_text().replace("\nwrite_table(", f"\n{limit}"))
    output = snakemake(tmp_path, DICHOTOMIES, root=project, status=1)
    assert "There is no room on the disk. Free some space" in output
    assert not (tmp_path / DICHOTOMIES).exists()


@pytest.mark.slow
def test_a_crash_leaves_its_traceback_in_the_log(project, tmp_path):
    append(project / SCRIPT, "import os; os.abort()")
    snakemake(tmp_path, DICHOTOMIES, root=project, status=1)
    log = (tmp_path / "results/logs/pfc_dichotomies.log").read_text()
    assert "Aborted" in log
    assert "dichotomies.py" in log
    assert not (tmp_path / DICHOTOMIES).exists()


@pytest.mark.slow
def test_a_failed_import_is_shown(project, tmp_path):
    append(project / "workflow/taskgeom/pfc/bold/measures.py", "import absent")
    assert "No module named 'absent'" in snakemake(tmp_path, DICHOTOMIES, root=project, status=1)


def test_a_storage_provider_is_refused_in_plain_words(tmp_path):
    plugin = tmp_path / "snakemake_storage_plugin_mock"
    plugin.mkdir()
    shutil.copy(Path(__file__).with_name("mock_storage.py"), plugin / "__init__.py")
    flags = ("--default-storage-provider", "mock", "--default-storage-prefix", "bucket")
    output = run(command("-n", *flags), tmp_path, status=2)
    assert "Leave out --default-storage-provider" in output
