import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.anova import AnovaRM

from taskgeom.imaging.series import RoiSeries
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.pfc.bold.rank import (
    CONDITIONS,
    condition_ranks,
    participant_ranks,
    rank_anova,
    rank_effects,
)
from taskgeom.pfc.bold.scans import Scan, event_volumes


@pytest.fixture
def scan():
    """White noise, on two sessions whose non-specific trials are halved."""
    rng = np.random.default_rng(0)
    trials = simulate_participant(rng).assign(subject="01", behaviour="simulated")
    trials = trials.query("session < 3 and (goal > 0 or index % 2 == 0)")
    return Scan(RoiSeries({"V1_L": rng.normal(size=(800, 200))}, [400, 400], True), trials, 2.78, 6)


def ranks(scan, equalise="all_conditions"):
    return participant_ranks(condition_ranks(scan, equalise, np.random.default_rng(0)))


def test_trial_counts_show_as_rank_unless_all_conditions_are_equalised(scan):
    assert rank_effects(ranks(scan)).abs().max(axis=None) < 0.1
    assert rank_effects(ranks(scan, "per_goal_type"))["goal_type"].item() > 5


def test_a_planted_loss_of_dimensions_is_found_in_its_condition(scan):
    flat = scan.trials.query("goal > 0 and uncertainty == 'high'").index
    volumes = event_volumes(scan.trials, [400, 400], 2.78, 6).loc[flat, "S2"]
    scan.series.rois["V1_L"][volumes, 2:] = 0
    table = condition_ranks(scan, "all_conditions", np.random.default_rng(0)).query("event == 'S2'")
    table = table.set_index(["goal_type", "uncertainty"])
    assert 1.5 < table.loc[("specific", "high"), "value"] <= 2
    others = table.drop(("specific", "high"))
    assert table.loc[("specific", "high"), "excess"] < -1
    assert others["value"].tolist() == pytest.approx((others["trials"] - 1).tolist(), rel=0.05)


def test_the_excess_is_free_of_when_in_a_session_a_condition_falls():
    rng = np.random.default_rng(0)
    trials = simulate_participant(rng).assign(subject="01", behaviour="simulated")
    early = trials.groupby("session").cumcount() < 25
    trials["goal"] = np.where(early, -1, 6)
    trials["uncertainty"] = np.where(trials.index % 2, "low", "high")
    lengths = [400] * trials["session"].nunique()
    # One direction varies most at the start of each session.
    settling = np.tile(np.exp(-np.arange(400) / 50), len(lengths))[:, None]
    shared = 2 * settling * rng.normal(size=settling.shape)
    bold = rng.normal(size=(sum(lengths), 100)) + shared

    found = ranks(Scan(RoiSeries({"V1_L": bold}, lengths, True), trials, 2.78, 6))
    plain, excess = (
        rank_effects(found, column)["goal_type"].item() for column in ("value", "excess")
    )
    assert plain > 2 > 0.3 > abs(excess)


def test_a_session_without_a_condition_is_left_out_and_logged(scan, caplog):
    trials = scan.trials.query("not (session == 2 and goal < 0 and uncertainty == 'low')")
    first = Scan(scan.series, trials.query("session == 1"), 2.78, 6)
    both, one = ranks(Scan(scan.series, trials, 2.78, 6)), ranks(first)
    pd.testing.assert_frame_equal(both.drop(columns="excess"), one.drop(columns="excess"))
    assert one["excess"].isna().all()  # there is no other session to compare with
    assert "Session 2 lacks a condition" in caplog.text


def test_the_anova_matches_statsmodels_and_leaves_out_an_incomplete_participant():
    rng = np.random.default_rng(0)
    rows = [(f"{n:02d}", "V1", *cell) for n in range(9) for cell in CONDITIONS]
    table = pd.DataFrame(rows, columns=["subject", "roi", "goal_type", "uncertainty"])
    table["value"] = rng.normal(size=len(table)) + 2 * (table["goal_type"] == "specific")
    table.loc[len(table) - 1, "value"] = np.nan
    ours, complete = rank_anova(table.assign(excess=-table["value"])), table[:-4]
    theirs = AnovaRM(complete, "value", "subject", ["goal_type", "uncertainty"]).fit().anova_table
    f = theirs["F Value"].to_numpy()
    np.testing.assert_allclose(
        ours[["F", "p", "partial_eta2", "n"]].T, [f, theirs["Pr > F"], f / (f + 7), [8] * 3]
    )
    # The calibration tests the same effects as contrasts.
    effects = rank_effects(complete)
    np.testing.assert_allclose((effects.mean() / effects.sem()) ** 2, f)
    np.testing.assert_allclose(
        ours[["excess_p", "excess_difference"]], ours[["p", "difference"]] * [1, -1]
    )
    assert ours["difference"][0] == pytest.approx(2, abs=0.7)
