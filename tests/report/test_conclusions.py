import numpy as np
import pandas as pd
import pytest

from taskgeom.report.verdicts import CONCLUSIONS, judge


def weighed(bounds, *intervals, **columns):
    table = pd.DataFrame(intervals, columns=["low", "mean", "high"]).assign(roi="A", **columns)
    check = {"label": "effect", "table": "t", "where": {"roi": "A"}, **bounds}
    conclusion = {"study": "pfc", "rests_on": [], "settings": {"rounds": 5}, "checks": [check]}
    return judge([conclusion], {"t": table}, {}, {"rounds": 1}, CONCLUSIONS).iloc[0]


@pytest.mark.parametrize(
    ("bounds", "intervals", "verdict"),
    [
        ({"above": 0}, [(1, 2, 3)], "holds"),
        ({"above": 0}, [(1, 2, 3), (-1, 2, 5)], "undecided"),
        ({"above": 0}, [(1, 2, 3), (-3, -2, -1)], "weakens"),
        ({"above": 0}, [(np.nan, 2, np.nan)], "undecided"),
        ({"below": 0}, [(-3, -2, -1)], "holds"),
        ({"below": 0}, [(1, 2, 3)], "weakens"),
        ({"above": 0, "below": 4}, [(1, 2, 3)], "holds"),
        ({"above": 0, "below": 4}, [(1, 3, 5)], "undecided"),
        ({"not_below": 2}, [(2, 2, 3)], "holds"),
        ({"not_below": 0.8}, [(0.2, 0.5, 0.85)], "undecided"),
        ({"not_below": 0.8}, [(np.nan, np.nan, np.nan)], "undecided"),
        ({"not_below": 2}, [(0, 1, 1.5)], "weakens"),
        ({"not_above": 0}, [(-1, 1, 3)], "undecided"),
        ({"not_above": 0, "below": 4}, [(-1, 1, 3)], "holds"),
        ({"not_above": 0, "below": 4}, [(1, 2, 3)], "weakens"),
        ({"not_above": 0}, [(1, 2, 3)], "weakens"),
    ],
)
def test_the_interval_decides_and_not_the_estimate(bounds, intervals, verdict):
    assert weighed(bounds, *intervals)["verdict"] == verdict


def test_simulated_data_decides_nothing_and_a_reduced_run_says_so():
    row = weighed({"above": 0}, (1, 2, 3), bold="simulated")
    assert row[["verdict", "ours", "protocol"]].tolist() == [
        "undecided",
        "simulated: effect 2.000 [1.000, 3.000]",
        "rounds 1 (full: 5)",
    ]
