"""The targets `controls` and `calibration`, at the smallest size that they allow."""

import numpy as np
import pytest

from taskgeom.io.results import read_table
from taskgeom.pfc.records import write_simulated_record
from taskgeom.pfc.simulated_people import simulate_participant
from tests.workflow.running import built_once, jobs, snakemake, text_of

COHORTS = ["no-trade-off-cohorts", "uncertainty-optimality"]  # simulated transitions never stick
SMALLER = (
    "behaviour=records",
    "cpro={seeds: 2, contexts_analysed: held_out}",
    "fmri={omit_rois: [vlPFC, dlPFC, preSMA, ACC, V1, HPC, vStr]}",
)


@pytest.fixture(scope="module")
def beyond(tmp_path_factory):
    def build(folder):
        (folder / "records").mkdir(exist_ok=True)
        for n in (1, 2, 3):  # two sessions of the five
            trials = simulate_participant(np.random.default_rng(n)).query("session < 3")
            write_simulated_record(trials, folder / f"records/sub-0{n}.mat")
        snakemake(folder, "controls", "calibration", "--config", *SMALLER)

    return built_once(tmp_path_factory, "beyond", build)


def test_the_calibration_builds_on_the_records_alone(copy):
    planned = jobs(snakemake(copy, "-n", "calibration"))
    assert planned == {"calibration_pool": 3, "calibration_rates": 1, "figure": 1, "calibration": 1}


def test_the_calibration_has_a_figure_and_a_table(beyond):
    text = text_of(beyond, "calibration")
    assert set("abcde") <= set(text.split())
    assert text.count("simulated participants and BOLD") == 5
    table = read_table(beyond / "results/tables/calibration.tsv")
    assert set(table["part"]) == {"regimes", "false positives", "power"}


def test_the_controls_give_a_verdict_on_each_conclusion(beyond):
    found = read_table(beyond / "results/controls.tsv").set_index("id")
    assert not found["ours"].str.contains("was not measured").drop(COHORTS).any()
    study2 = found[found["study"] == "pfc"]
    assert study2["ours"].str.startswith("simulated").all()
    assert set(study2["verdict"]) == {"undecided"}
    assert found.at["early-contingency", "verdict"] == "weakens"  # by the task's logic alone
    page = (beyond / "results/controls_report.html").read_text()
    assert page.count("<figure ") == 7
    assert all(text in page for text in found["conclusion"][:5])
