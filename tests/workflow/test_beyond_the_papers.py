"""The targets outside `all`, at the smallest size that they allow."""

import shutil

import pytest
import yaml

from taskgeom.fingerprint import PACKAGE
from taskgeom.io.results import read_table
from taskgeom.report.checks import by_value
from taskgeom.report.claims import in_scope, tables_read
from taskgeom.resources import RESOURCES, read_yaml
from tests.cpro.events import write_events
from tests.workflow.running import TINY, built_once, jobs, smaller, snakemake, text_of

COHORTS = ["no-trade-off-cohorts", "uncertainty-optimality"]  # simulated transitions never stick


@pytest.fixture(scope="module")
def beyond(tmp_path_factory):
    def build(folder):
        snakemake(folder, "controls", "calibration", *smaller(folder))

    return built_once(tmp_path_factory, "beyond", build)


@pytest.fixture(scope="module")
def further(tmp_path_factory):
    write_events((folder := tmp_path_factory.mktemp("further")) / "events")
    targets = ("readings", "people", "replication", "fits", "policies")
    data = ("people={data: events}", "replication={data: records}")
    snakemake(folder, *targets, *smaller(folder), *data)
    return folder


def test_the_calibration_builds_on_the_records_alone(copy):
    planned = jobs(snakemake(copy, "-n", "calibration"))
    once = dict.fromkeys(
        ["calibration_rates", "calibration_matrix", "calibration_bias", "figure", "calibration"], 1
    )
    assert planned == {"calibration_pool": 3, "calibration_world": 7, **once}


@pytest.mark.slow
def test_the_calibration_has_a_figure_and_a_table(beyond):
    text = text_of(beyond, "calibration")
    assert set("abcde") <= set(text.split())
    assert text.count("simulated participants and BOLD") == 5
    table = read_table(beyond / "results/tables/calibration.tsv")
    assert set(table["part"]) == {"regimes", "false positives", "power"}
    matrix = read_table(beyond / "results/tables/calibration_matrix.tsv")
    assert set(matrix["analysis"]) == {
        "measure_geometry",
        "study2",
        "over_time",
        "sessions",
        "maps",
        "beyond_factors",
        "populations",
    }
    assert matrix.query("test == 'group'")["rate"].isna().all()  # one dataset is no group
    assert len(read_table(beyond / "results/tables/calibration_bias.tsv")) > 40


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_search_has_every_analysis_of_each_set_of_networks(further):
    """The short run is the main one but for significance, and so cannot hold fewer claims."""
    readings = read_table(further / "results/tables/readings.tsv")
    main, short = (readings[readings["run"] == run] for run in ("main", "short 1"))
    assert len(main) == len(short) == 4096
    assert (short["choosing"].to_numpy() >= main["choosing"].to_numpy()).all()
    assert set("abc") <= set(text_of(further, "readings").split())


@pytest.mark.slow
def test_people_and_networks_are_judged_by_the_same_statements(further):
    found = read_table(further / "results/people.tsv").set_index(["id", "who"])
    assert found["verdict"]["closure", "people"] == "holds"
    assert found["verdict"]["practice", "rich"] != "holds"  # after two epochs
    assert set(found["verdict"]["learning"].index) == {"rich", "lazy"}
    assert "epochs 2 (full: 1000)" in found["protocol"]["closure", "lazy"]
    assert set("abcdef") <= set(text_of(further, "people").split())


@pytest.mark.slow
def test_simulated_cohorts_replicate_nothing(further):
    found = read_table(further / "results/replication.tsv")
    assert set(found["verdict"]) == {"simulated"}
    assert found.groupby("cohort").size()[["first", "second", "pooled"]].tolist() == [6, 6, 6]
    assert text_of(further, "replication").count("simulated participants") == 4


@pytest.mark.slow
def test_both_cohorts_are_fitted(further):
    fits = read_table(further / "results/tables/fits_participants.tsv")
    assert fits.groupby("cohort")["best"].agg(["size", "sum"]).to_numpy().tolist() == [[9, 3]] * 2
    assert "simulated participants" in text_of(further, "fits")


@pytest.mark.slow
def test_every_prediction_about_the_policies_is_judged(further):
    found = read_table(further / "results/policies.tsv")
    stated = read_yaml(PACKAGE / "pfc/policies/predictions.yaml")["statements"]
    assert [*found["id"].unique()] == [statement["id"] for statement in stated]
    assert not found["ours"].str.contains("was not measured").any()
    assert found["protocol"].str.startswith("networks, not brains").all()
    assert "networks, not brains" in text_of(further, "policies")


@pytest.mark.parametrize("target", ["people", "replication"])
def test_a_target_without_its_data_says_how_to_get_it(tmp_path, target):
    output = snakemake(tmp_path, target, status=2)
    assert f"--config '{target}={{data: published}}'" in output
    assert "Traceback" not in output
    planned = jobs(snakemake(tmp_path, "-n", target, "--config", f"{target}={{data: published}}"))
    assert planned[f"{target}_download"] == 1


@pytest.mark.slow
def test_the_search_agrees_with_the_ordinary_route_under_its_closest_reading(further, tmp_path):
    folder = shutil.copytree(further, tmp_path / "copy")
    closest = yaml.safe_load((folder / "results/closest.yaml").read_text())
    assert (closest["results"], closest["seed"]) == ("results/closest", 1)
    (folder / "same.yaml").write_text(yaml.safe_dump({"cpro": closest["cpro"] | {"seeds": 2}}))
    data = ("--config", "behaviour=records")
    snakemake(folder, "results/networks_claims.tsv", "--configfile", TINY, "same.yaml", *data)

    claims = in_scope(read_yaml(RESOURCES / "claims.yaml"), "networks")
    tables = {
        name: read_table(folder / f"results/tables/{name}.tsv") for name in tables_read(claims)
    }
    main = read_table(folder / "results/tables/readings.tsv").query("run == 'main'")
    for key in read_yaml(RESOURCES / "readings.yaml")["analysis"]:
        main = main[main[key] == closest["cpro"][key]]
    for claim in claims:
        met = [by_value(check, tables)[1] == "passed" for check in claim["checks"]]
        assert main[claim["id"]].item() == pytest.approx(sum(met) / len(met)), claim["id"]
