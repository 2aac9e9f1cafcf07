"""How long Snakemake takes to plan the whole workflow."""

import tempfile

from taskgeom.resources import ROOT
from tests.benchmarks.timing import note, timed
from tests.workflow.running import command, jobs, run


def dry_run(factor):
    """Per job."""
    sizes = f"cpro={{seeds: {10 * factor}}}", f"twostage={{simulated_participants: {20 * factor}}}"
    arguments, full = ("--config", *sizes), {"configfile": ROOT / "config/config.yaml"}
    with tempfile.TemporaryDirectory() as folder:
        took, output = timed(run, command("--dry-run", "all", *arguments, **full), folder)
    count = sum(jobs(output).values())
    note(f"dag: {count:,} jobs in {took / 1000:.1f} s")
    return took / count


def dag():
    """Ten times the seeds and participants, with the default size as the baseline."""
    baseline = dry_run(1)
    yield "dag_tenfold", dry_run(10), baseline
