from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from taskgeom.pfc.bold.statistics import behaviour_correlations, group_tests, per_participant
from taskgeom.pfc.task import EVENTS

SUBJECTS = [f"{n:02d}" for n in range(2, 10)]


@pytest.fixture
def measure():
    rows = product(SUBJECTS, ["V1", "ACC"], "LR", EVENTS, ["ccgp", "within"])
    table = pd.DataFrame(rows, columns=["subject", "roi", "hemisphere", "event", "target"])
    value, shuffled = np.random.default_rng(0).random((2, len(table)))
    return table.assign(chance=0.5, value=value, shuffled=shuffled)


def cube(measure):
    """Axes: subject, ROI, event, target."""
    return measure["value"].to_numpy().reshape(8, 2, 2, 8, 2).mean(axis=2)


def test_group_tests_average_hemispheres_and_the_six_events(measure):
    table = group_tests(per_participant(measure)).query("roi == 'ACC' and event == 'mean'")
    table = table.set_index("target")[["t", "p"]]
    ccgp, within = cube(measure)[:, 1, 1:7].mean(axis=1).T
    assert table.loc["ccgp"].tolist() == pytest.approx(list(stats.ttest_1samp(ccgp, 0.5)))
    assert table.loc["ccgp - within"].tolist() == pytest.approx(list(stats.ttest_rel(ccgp, within)))


def test_accuracy_below_chance_is_significant_but_no_sign_of_a_code(measure):
    shifted = measure.assign(value=measure["value"] + np.where(measure["roi"] == "V1", 1, -1))
    table = group_tests(per_participant(shifted)).query("target == 'ccgp' and event == 'mean'")
    assert table["p"].max() < 0.001
    assert table["p_above"].tolist() == [table["p"].iloc[0], 1]


def test_shuffled_labels_get_the_same_tests_and_a_q(measure):
    table = group_tests(per_participant(measure)).query("event == 'mean'")
    alone = group_tests(per_participant(measure.assign(value=measure["shuffled"])))
    p = alone.query("event == 'mean'")["p"]
    assert table["shuffled_p"].tolist() == p.tolist() != table["p"].tolist()
    assert table["shuffled_q"].tolist() == pytest.approx(stats.false_discovery_control(p))


def test_correlations_take_four_events_and_correct_across_rois(measure):
    ccgp = cube(measure)[:, :, 1:5, 0].mean(axis=2)
    scores = pd.DataFrame({"subject": SUBJECTS, "goal_type": "specific", "uncertainty": "all"})
    scores = scores.assign(optimality=ccgp[:, 0], versatility=range(8), consistency=-ccgp[:, 1])
    table = behaviour_correlations(measure, scores[::-1]).set_index(["measure", "roi"])
    assert table.loc[("optimality", "V1"), "r"] == pytest.approx(1)
    assert table.loc[("consistency", "ACC"), "r"] == pytest.approx(-1)
    p = [stats.pearsonr(column, range(8)).pvalue for column in ccgp.T]
    assert table.xs("versatility")["q"].tolist() == pytest.approx(stats.false_discovery_control(p))
