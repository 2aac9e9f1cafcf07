"""The targets `controls`, `calibration` and `readings`, at the smallest size that they allow."""

import pytest

from taskgeom.io.results import read_table
from tests.workflow.running import built_once, jobs, smaller, snakemake, text_of

COHORTS = ["no-trade-off-cohorts", "uncertainty-optimality"]  # simulated transitions never stick


@pytest.fixture(scope="module")
def beyond(tmp_path_factory):
    def build(folder):
        snakemake(folder, "controls", "calibration", "readings", *smaller(folder))

    return built_once(tmp_path_factory, "beyond", build)


def test_the_calibration_builds_on_the_records_alone(copy):
    planned = jobs(snakemake(copy, "-n", "calibration"))
    once = dict.fromkeys(["calibration_rates", "calibration_matrix", "figure", "calibration"], 1)
    assert planned == {"calibration_pool": 3, "calibration_world": 2, **once}


def test_the_calibration_has_a_figure_and_a_table(beyond):
    text = text_of(beyond, "calibration")
    assert set("abcde") <= set(text.split())
    assert text.count("simulated participants and BOLD") == 5
    table = read_table(beyond / "results/tables/calibration.tsv")
    assert set(table["part"]) == {"regimes", "false positives", "power"}
    matrix = read_table(beyond / "results/tables/calibration_matrix.tsv")
    assert set(matrix["analysis"]) == {"measure_geometry", "study2"}
    assert matrix["rate"].isna().all()  # one dataset gives no rate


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
