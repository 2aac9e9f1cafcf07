import numpy as np
import pandas as pd
import pytest

from taskgeom.errors import InputError
from taskgeom.report.claims import tables_read
from taskgeom.report.page import in_words
from taskgeom.report.verdicts import judge
from taskgeom.resources import RESOURCES, ROOT, read_yaml

PUBLISHED = pd.DataFrame({"included": [True] * 20, "published": True, "behaviour": "real"})
TABLE = pd.DataFrame({"roi": ["a", "b", "c"], "mean": [0.6, 0.4, np.nan]})
SPEC = read_yaml(RESOURCES / "claims.yaml")


def sweep(scales=5, **changes):
    full = {"scale": range(scales), "epoch": 1000, "n": 10, "protocol": "full"}
    return pd.DataFrame(full | changes)


def of_networks(checks, rows, direction=None, **changes):
    """Judge checks on all rows of (low, mean, high, p)."""
    table = pd.DataFrame(rows, columns=["low", "mean", "high", "p"]).assign(all=True)
    whole = {"label": "x", "table": "t", "column": "mean", "where": {"all": True}}
    claim = {"study": "cpro", "rests_on": ["main"], "checks": [whole | check for check in checks]}
    claim |= {} if direction is None else {"direction": [whole | check for check in direction]}
    tables = {"t": table.reset_index(), "cpro_accuracy": sweep(**changes)}
    return judge([claim], tables, SPEC, {}).iloc[0]


def verdict(check, table=TABLE, participants=PUBLISHED, agents=1000):
    claim = {
        "study": "pfc",
        "rests_on": ["behaviour"],
        "checks": [{"label": "x", "table": "t", "column": "mean", **check}],
    }
    rows = judge(
        [claim, {"id": "idle"}],
        {"t": table, "pfc_participants": participants},
        {"protocol": {"behaviour": {"twostage.agents": 1000}}},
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
            "x 0.400 to 0.600 (1 of 2 below 0.55)",
        ),
        (
            {"where": [{"roi": "a"}, {"roi": "b"}], "average": True, "below": 0.55},
            "reproduced",
            "x 0.500",
        ),
        ({"where": {"roi": "c"}, "below": 1}, "inconclusive", "x undefined"),
        ({"where": {"roi": ["a", "c"]}, "below": 0.5}, "differs", "x 0.600 (0 of 2 below 0.5)"),
        ({"where": {"roi": "a"}, "only_shown": True}, "reproduced", "x 0.600"),
    ],
)
def test_verdicts(check, expected, ours):
    assert verdict(check)[["verdict", "ours", "protocol"]].tolist() == [expected, ours, "full"]


@pytest.mark.parametrize("column", ["behaviour", "bold"])
@pytest.mark.parametrize("bound", [0.5, 0.9])
def test_simulated_data_is_evidence_neither_way(column, bound):
    row = verdict({"where": {"roi": "a"}, "above": bound}, TABLE.assign(**{column: "simulated"}))
    assert row[["verdict", "ours"]].tolist() == ["simulated", "simulated: x 0.600"]
    assert pd.isna(row["direction"])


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
        "cpro_accuracy": sweep(),
        "adam/cpro_accuracy": sweep(protocol="seeds 2 (full: 10)"),
    }
    assert tables_read([claim]) == sorted(tables)
    assert judge([claim], tables, SPEC, {})["protocol"].item() == "adam: seeds 2 (full: 10)"


@pytest.mark.parametrize("bound", [{"above": 0}, {"below": 0}])
@pytest.mark.parametrize("changes", [{"epoch": 999}, {"scales": 4}])
def test_fewer_epochs_or_scales_decide_nothing_but_still_have_a_direction(bound, changes):
    row = of_networks([bound], [(1, 2, 3, 0.01)], **changes)
    expected = [
        "inconclusive",
        "same" if "above" in bound else "opposite",
        "x 2.000 [1.000, 3.000]",
    ]
    assert row[["verdict", "direction", "ours"]].tolist() == expected


@pytest.mark.parametrize(
    ("check", "rows", "all_seeds", "few_seeds"),
    [
        ({"above": 0}, [(1, 2, 3, 0)], "reproduced", "reproduced"),
        ({"above": 0}, [(-1, 2, 5, 0)], "reproduced", "inconclusive"),
        ({"above": 0}, [(-5, -2, 1, 0)], "differs", "inconclusive"),
        ({"above": 0}, [(-1, 2, 5, 0), (-3, -2, -1, 0)], "differs", "differs"),
        ({"above": 0}, [(np.nan, -2, np.nan, 0)], "differs", "inconclusive"),  # one seed
        ({"near": [2, 1.5]}, [(1, 2, 3, 0)], "reproduced", "reproduced"),
        ({"near": [2, 0.5]}, [(1, 3, 5, 0)], "differs", "inconclusive"),  # both ends are outside
        ({"near": [0, 0.5]}, [(1, 2, 3, 0)], "differs", "differs"),
        ({"column": "p", "below": 0.05}, [(1, 2, 3, 0.01)], "reproduced", "reproduced"),
        ({"column": "p", "below": 0.05}, [(1, 2, 3, 0.2)], "differs", "inconclusive"),
    ],
)
def test_with_fewer_seeds_the_interval_must_decide(check, rows, all_seeds, few_seeds):
    assert [of_networks([check], rows, n=n)["verdict"] for n in (10, 3)] == [all_seeds, few_seeds]


def test_a_difference_of_rows_has_the_widest_interval_that_theirs_allow():
    check = {"where": {"index": [0, 1]}, "minus": {"where": {"index": 2}}, "above": 0}
    row = of_networks([check], [(4, 5, 6, 0), (5, 7, 9, 0), (0, 1, 3, 0)])
    assert row["ours"] == "x 5.000 [1.500, 7.500]"


def test_a_direction_ignores_size_significance_and_single_rows():
    rows, test = [(1, 3, 5, 0.5), (-2, -1, 0, 0.5)], {"column": "p", "below": 0.05}
    assert of_networks([{"above": 0}, test], rows)[["verdict", "direction"]].tolist() == [
        "differs",
        "same",
    ]
    assert of_networks([{"above": 0}, {"below": 0}], rows)["direction"] == "mixed"
    assert of_networks([{"near": [9, 1]}], rows, [{"above": 0}])["direction"] == "same"
    assert pd.isna(of_networks([{"near": [9, 1]}], rows)["direction"])


def test_a_misspelt_bound_is_an_error_and_not_a_pass():
    with pytest.raises(InputError, match="x needs one of above, below, at_least, near"):
        verdict({"where": {"roi": "a"}, "abvoe": 0.9})


def test_a_check_cannot_pass_on_no_rows():
    assert verdict({"where": {"roi": "z"}, "above": 0})["verdict"] == "not run"


def test_a_claim_on_several_rois_is_not_judged_by_some_of_them():
    row = verdict({"where": {"roi": ["a", "z"]}, "above": 0})
    assert row[["verdict", "ours"]].tolist() == ["not run", "the run lacks z"]


def test_the_default_config_is_the_papers_protocol():
    config = pd.json_normalize(read_yaml(ROOT / "config/config.yaml"), max_level=1).iloc[0]
    for settings in SPEC["protocol"].values():
        assert {key: config[key] for key in settings} == settings


def test_shorthand_is_spelt_out():
    ours = (
        "rich - lazy at 0.001 -0.5 to 2.000 [-0.600, 3e-04] (6 of 8 above 0); q 1e-05; R2 undefined"
    )
    assert in_words(ours) == [
        "rich minus lazy at 0.001: -0.5 to 2.000 (interval -0.600 to 3e-04) (6 of 8 values are "
        "above 0)",
        "corrected p: 1e-05",
        "R²: undefined",
    ]
