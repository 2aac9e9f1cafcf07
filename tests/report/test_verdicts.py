import numpy as np
import pandas as pd
import pytest

from taskgeom.report.claims import tables_read
from taskgeom.report.verdicts import judge
from taskgeom.resources import RESOURCES, ROOT, read_yaml

PUBLISHED = pd.DataFrame({"included": [True] * 20, "published": True, "behaviour": "real"})
TABLE = pd.DataFrame({"roi": ["a", "b", "c"], "mean": [0.6, 0.4, np.nan]})


def verdict(check, table=TABLE, participants=PUBLISHED, agents=1000):
    claim = {
        "study": "pfc",
        "rests_on": ["behaviour"],
        "checks": [{"label": "x", "table": "t", "column": "mean", **check}],
    }
    rows = judge(
        [claim, {"id": "idle"}],
        {"t": table, "pfc_participants": participants},
        {"behaviour": {"twostage.agents": 1000}},
        {"twostage": {"agents": agents}},
    )
    assert rows["verdict"][1] == "not run"
    return rows.iloc[0]


@pytest.mark.parametrize(
    ("check", "expected", "ours"),
    [
        ({"where": {"roi": "a"}, "above": 0.5}, "reproduced", "x 0.600"),
        ({"where": {"roi": "a"}, "above": 0.6}, "differs", "x 0.600"),
        ({"where": {"roi": "a"}, "at_least": 0.6}, "reproduced", "x 0.600"),
        ({"where": {"roi": "b"}, "near": [0.45, 0.06]}, "reproduced", "x 0.400"),
        ({"where": {"roi": "b"}, "near": [0.45, 0.04]}, "differs", "x 0.400"),
        (
            {"where": {"roi": ["a", "b"]}, "below": 0.55},
            "differs",
            "x 0.400 to 0.600 (1 of 2 meet it)",
        ),
        (
            {"where": [{"roi": "a"}, {"roi": "b"}], "average": True, "below": 0.55},
            "reproduced",
            "x 0.500",
        ),
        ({"where": {"roi": "c"}, "below": 1}, "inconclusive", "x undefined"),
        ({"where": {"roi": ["a", "c"]}, "below": 0.5}, "differs", "x 0.600 (0 of 2 meet it)"),
        ({"where": {"roi": "a"}}, "reproduced", "x 0.600"),
    ],
)
def test_verdicts(check, expected, ours):
    assert verdict(check)[["verdict", "ours", "protocol"]].tolist() == [expected, ours, "full"]


@pytest.mark.parametrize("column", ["behaviour", "bold"])
@pytest.mark.parametrize("bound", [0.5, 0.9])
def test_simulated_data_is_evidence_neither_way(column, bound):
    row = verdict({"where": {"roi": "a"}, "above": bound}, TABLE.assign(**{column: "simulated"}))
    assert row[["verdict", "ours"]].tolist() == ["simulated", "simulated: x 0.600"]


def test_a_reduced_protocol_is_spelt_out():
    row = verdict({"where": {"roi": "a"}, "above": 0}, participants=PUBLISHED[:5], agents=150)
    assert (
        row["protocol"]
        == "twostage.agents 150 (full: 1000); 5 participants, not the paper's cohort"
    )


def test_a_claim_names_the_sweeps_that_were_reduced():
    check = {"label": "x", "table": "t", "column": "mean", "where": {"roi": "a"}, "above": 0}
    claim = {"study": "cpro", "rests_on": ["main", "adam"], "checks": [check]}
    tables = {
        "t": TABLE,
        "cpro_accuracy": pd.DataFrame({"protocol": ["full"]}),
        "adam/cpro_accuracy": pd.DataFrame({"protocol": ["seeds 2 (full: 10)"]}),
    }
    assert tables_read([claim]) == sorted(tables)
    assert judge([claim], tables, {}, {})["protocol"].item() == "adam: seeds 2 (full: 10)"


def test_a_check_cannot_pass_on_no_rows():
    assert verdict({"where": {"roi": "z"}, "above": 0})["verdict"] == "not run"


def test_a_claim_on_several_rois_is_not_judged_by_some_of_them():
    row = verdict({"where": {"roi": ["a", "z"]}, "above": 0})
    assert row[["verdict", "ours"]].tolist() == ["not run", "the run lacks z"]


def test_the_default_config_is_the_papers_protocol():
    claims = read_yaml(RESOURCES / "claims.yaml")
    config = pd.json_normalize(read_yaml(ROOT / "config/config.yaml"), max_level=1).iloc[0]
    for settings in claims["protocol"].values():
        assert {key: config[key] for key in settings} == settings
