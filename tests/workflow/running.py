"""Run the workflow as a user does, and read what it leaves."""

import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from filelock import FileLock
from pypdf import PdfReader

from taskgeom.imaging.series import RoiSeries
from taskgeom.io.results import read_table
from taskgeom.pfc.behaviour.records import write_simulated_record
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.resources import ROOT
from tests.workflow import forked

TINY = Path(__file__).with_name("tiny.yaml")
PRELOADED = ["snakemake.cli", "snakemake.scheduling.job_scheduler", "jsonschema", "pytest"]
NETWORKS = "results/cpro/networks/units-16_sgd-0.01_epochs-2"


def command(*arguments, configfile=TINY, root=ROOT, cores=("--cores", "2")):
    start = [sys.executable, "-m", "snakemake", "--configfile", configfile, *cores]
    # Snakemake waits out one timespan as it ends.
    start += ["--max-jobs-per-timespan", "100/1s"]
    return [*start, "--snakefile", root / "workflow/Snakefile", *arguments]


def run(arguments, folder, status=0, **options):
    output = {"text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.run(arguments, cwd=folder, **output, **options)
    assert process.returncode == status, process.stdout[-5000:]
    return process.stdout


def snakemake(folder, *arguments, status=0, env=None, **options):
    """Run `command` in a process that has Snakemake imported already, and none of our code."""
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(PRELOADED)
    screen, terminal = forks.Pipe(duplex=False)
    words = [*map(str, command(*arguments, **options)[2:])]
    process = forks.Process(
        target=forked.main, args=(words, folder, dict(env or os.environ), terminal)
    )
    process.start()
    terminal.close()
    with screen, open(screen.fileno(), closefd=False) as file:
        output = file.read()
    process.join()
    assert process.exitcode == status, output[-5000:]
    return output


def shared_folder(tmp_path_factory):
    """Return the temporary folder that all of pytest's workers have in common."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


def built_once(tmp_path_factory, name, build):
    """Return a folder that the first worker to ask fills, by calling ``build`` on it.

    In TASKGEOM_TEST_RUNS, it also serves the slow tests after the quick ones.
    """
    folder = Path(os.getenv("TASKGEOM_TEST_RUNS") or shared_folder(tmp_path_factory)) / name
    with FileLock(folder.with_suffix(".lock")):
        if not (done := folder.with_suffix(".done")).exists():
            folder.mkdir(exist_ok=True)
            build(folder)
            done.touch()
    return folder


def smaller(folder):
    """Return settings for less than the tiny run: one ROI, and records of two sessions."""
    (folder / "records").mkdir(exist_ok=True)
    for n in (1, 2, 3):
        trials = simulate_participant(np.random.default_rng(n)).query("session < 3")
        write_simulated_record(trials, folder / f"records/sub-0{n}.mat")
    return (
        *("--config", "behaviour=records", "cpro={seeds: 2, contexts_analysed: held_out}"),
        "fmri={omit_rois: [vlPFC, dlPFC, preSMA, ACC, V1, HPC, vStr]}",
    )


def copy_project(root):
    """Return a copy of the workflow that a test may edit."""
    unwanted = shutil.ignore_patterns("downloads", "*.egg-info")
    for part in ("workflow", "config", "envs", "resources"):
        shutil.copytree(ROOT / part, root / part, ignore=unwanted)
    return root


def append(path, code):
    path.write_text(f"{path.read_text()}\n{code}\n")


def jobs(output):
    """Read the job counts of a run's first summary."""
    table = output.split("Job stats:")[1].split("total")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


def pythons(folder):
    """Return the version of Python that each job's log begins with."""
    logs = (folder / "results").rglob("*.log")
    return [log.read_text().split()[1] for log in logs]


def text_of(folder, figure, sweep=""):
    return PdfReader(folder / f"results/{sweep}figures/{figure}.pdf").pages[0].extract_text()


def verdicts(folder):
    return read_table(folder / "results/claims.tsv").set_index("id")


def series_of(finished, subject, masks):
    whole = RoiSeries.load(finished / f"results/pfc/participants/sub-{subject}/series.npz")
    return RoiSeries({mask: whole.rois[mask] for mask in masks}, whole.lengths, whole.simulated)
