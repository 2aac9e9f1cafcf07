"""Run the workflow as a user does, and read what it leaves."""

import re
import subprocess
import sys
from pathlib import Path

from pypdf import PdfReader

from taskgeom.resources import ROOT
from taskgeom.tables import read_table

TINY = Path(__file__).with_name("tiny.yaml")
NETWORKS = "results/cpro/networks/units-16_sgd-0.01_epochs-2"


def command(*arguments, configfile=TINY, root=ROOT):
    start = [sys.executable, "-m", "snakemake", "--configfile", configfile, "--cores", "2"]
    return [*start, "--snakefile", root / "workflow/Snakefile", *arguments]


def snakemake(folder, *arguments, status=0, **options):
    output = {"text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    run = subprocess.run(command(*arguments, **options), cwd=folder, **output)
    assert run.returncode == status, run.stdout[-5000:]
    return run.stdout


def jobs(output):
    """Read the job counts of a run's first summary."""
    table = output.split("Job stats:")[1].split("total")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


def text_of(folder, figure, sweep=""):
    return PdfReader(folder / f"results/{sweep}figures/{figure}.pdf").pages[0].extract_text()


def verdicts(folder):
    return read_table(folder / "results/claims.tsv").set_index("id")
