"""The recipes of docs/reference/architecture.md, followed to the letter in a copy."""

import os
import re
import sys

import pandas as pd
import pytest

from taskgeom.io.results import read_table
from taskgeom.resources import ROOT
from tests.workflow.running import jobs, run, snakemake, text_of

MEASURED = """
import numpy as np
from taskgeom import measure_geometry, plot_geometry

trial = np.arange(60)
patterns = np.random.default_rng(0).normal(size=(60, 4)) + 20 * np.eye(4)[trial % 3]
labels = {"colour": trial % 3, "run": trial // 12}
table = measure_geometry(patterns, labels, "colour", "run", permutations=19, intervals=True)
table.to_csv("table.csv")
print([ax.get_title("left") for ax in plot_geometry(table).axes])
"""


def blocks(heading):
    section = (ROOT / "docs/reference/architecture.md").read_text().split(f"## {heading}\n")[1]
    return re.findall(r"(?s)```\w+\n(.*?)```", section.split("\n## ")[0])


def insert_before(file, mark, text):
    before, found, after = file.read_text().partition(mark)
    assert found
    file.write_text(before + text + found + after)


@pytest.mark.slow
def test_a_measure_takes_two_files(project, tmp_path):
    function, record = blocks("Add a measure")
    library = project / "workflow/taskgeom"
    (library / "geometry/neighbours.py").write_text(function)
    records = library / "analysis/measures.py"
    insert_before(records, "ACCURACY =", "from taskgeom.geometry.neighbours import neighbours\n")
    insert_before(records, "]\nMEASURES =", f"{record},")
    environment = os.environ | {"PYTHONPATH": str(library.parent)}
    assert "Neighbourhood" in run([sys.executable, "-c", MEASURED], tmp_path, env=environment)
    row = pd.read_csv(tmp_path / "table.csv", index_col="measure").loc["neighbours"]
    assert [*row[["value", "chance", "p", "high"]]] == pytest.approx([100, 100 / 3, 0.05, 100])


@pytest.mark.slow
def test_a_target_takes_new_files_and_one_line_of_the_snakefile(project, copy):
    for block in blocks("Add a target"):
        file = project / block.splitlines()[0].removeprefix("# ")
        file.parent.mkdir(exist_ok=True)
        file.write_text(block)
    include = 'include: "rules/{}.smk"\n    '.format
    insert_before(project / "workflow/Snakefile", include("fits"), include("rewards"))
    planned = jobs(snakemake(copy, "all", "rewards", root=project))
    assert planned.keys() - {"claims", "report_page", "all"} == {
        "rewards_table",
        "figure",
        "rewards",
    }
    means = read_table(copy / "results/pfc/trials.tsv").groupby("subject")["reward"].mean()
    assert [*read_table(copy / "results/tables/rewards.tsv")["mean"]] == pytest.approx([*means])
    assert "simulated participants" in text_of(copy, "rewards")
    assert "What each participant earned" in (copy / "results/report.html").read_text()
