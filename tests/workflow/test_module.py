"""Another workflow that uses ours as a module, as docs/guide/cluster.md shows."""

import re
import sys

import pytest
import yaml

from taskgeom.resources import ROOT
from tests.workflow.running import TINY, jobs, run

EXAMPLE = re.search(
    r"(?s)```python\n(from taskgeom.resources .*?)```", (ROOT / "docs/guide/cluster.md").read_text()
)[1]
THEIR_RULE = """
rule theirs:
    input:
        "theirs/tables/pfc_scores.tsv",
        "theirs/figures/pfc_fig7.pdf",
    output:
        "copy.tsv",
    shell:
        "cp {input[0]} {output}"
"""


@pytest.fixture
def theirs(tmp_path):
    settings = yaml.safe_load(TINY.read_text()) | {"results": "theirs"}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"their_key": 1, "taskgeom": settings}))
    (tmp_path / "Snakefile").write_text(THEIR_RULE + EXAMPLE)
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--configfile", "config.yaml"]
    return lambda *arguments: run([*command, "--scheduler", "greedy", *arguments], tmp_path)


@pytest.mark.slow
def test_every_target_is_planned_under_its_new_name(theirs):
    planned = jobs(theirs("-n", "taskgeom_all", "taskgeom_controls", "taskgeom_fits"))
    assert planned["taskgeom_report_page"] == planned["taskgeom_conclusions"] == 1
    assert all(rule.startswith("taskgeom_") for rule in planned)


def test_their_first_rule_stays_the_default(theirs):
    assert not any("cpro" in rule for rule in jobs(theirs("-n")))


@pytest.mark.slow
def test_the_report_waits_for_a_further_target(theirs):
    plan = theirs("-n", "theirs/report.html", "taskgeom_fits")
    inputs = plan.partition("rule taskgeom_report_page:")[2].splitlines()[1]
    assert "theirs/figures/fits.png" in inputs


@pytest.mark.slow
def test_their_rule_builds_on_our_tables(theirs, finished, tmp_path):
    theirs("theirs")
    ours = finished / "results/tables/pfc_scores.tsv"
    assert (tmp_path / "copy.tsv").read_bytes() == ours.read_bytes()
    assert "Nothing to be done" in theirs("theirs")
