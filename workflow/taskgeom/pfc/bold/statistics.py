"""Group statistics of the ROI measures. Hemispheres, and dichotomies of one type, are averaged."""

from collections.abc import Callable, Sequence

import pandas as pd

from taskgeom.pfc.behaviour.scores import MEASURES, under_specific_goals
from taskgeom.pfc.task import CARRIERS, CHOICE_EVENTS, SUMMARY_EVENTS
from taskgeom.stats.correlation import correlate
from taskgeom.stats.group import describe, difference, fdr, t_test, with_differences, with_interval

CONTRASTS = (("linear", "nonlinear"), ("ccgp", "within"))
BEHAVIOURAL_TARGETS = ("goal", "ccgp")
KEYS = ["subject", "roi", "target", "event", "chance"]


def _means(measure: pd.DataFrame) -> pd.DataFrame:
    values = measure.columns.intersection(["value", "shuffled"])
    return measure.groupby(KEYS, sort=False)[values].mean().reset_index()


def _average(measure: pd.DataFrame, events: Sequence[str]) -> pd.DataFrame:
    return _means(measure[measure["event"].isin(events)].assign(event="mean"))


def per_participant(measure: pd.DataFrame) -> pd.DataFrame:
    """Return a value per event, their ``mean`` from S1 to fix', and the planned contrasts."""
    table = pd.concat([_means(measure), _average(measure, SUMMARY_EVENTS)])
    values = [*table.columns.intersection(["chance", "value", "shuffled"])]
    contrasts = [
        difference(table, "target", pair, values)
        for pair in CONTRASTS
        if {*pair} <= set(table["target"])
    ]
    return pd.concat([table, *contrasts], ignore_index=True)


def group_tests(participants: pd.DataFrame) -> pd.DataFrame:
    """Test each mean of `per_participant` against chance, without correction.

    ``p_above`` is the same two-tailed p, or 1 below chance. The shuffled labels are tested alike.
    As they should pass all tests at once, they also get a q over the ROIs and targets of an event.
    """
    actual, shuffled = (
        t_test(summary, summary["chance"])
        for summary in (describe(participants, KEYS[1:], name) for name in ("value", "shuffled"))
    )
    actual["p_above"] = actual["p"].mask(actual["t"] < 0, 1.0)
    shuffled["q"] = shuffled.groupby("event")["p"].transform(fdr)
    return actual.join(shuffled[["mean", "sem", "p", "q"]].add_prefix("shuffled_"))


def carriers_against_the_rest(participants: pd.DataFrame) -> pd.DataFrame:
    """Test each ROI's mean from S1 to fix' against chance, and CARRIERS' against the others'."""
    means = participants.query("event == 'mean'")
    pairs = zip(means["target"], means["roi"], strict=True)
    kinds = ["carriers" if roi in CARRIERS[target] else "others" for target, roi in pairs]
    grouped = means.assign(roi=kinds).groupby(["subject", "roi", "target"])["value"].mean()
    gaps = with_differences(grouped.reset_index(), "roi", ("carriers", "others"))
    gaps = gaps[gaps["roi"] == "carriers - others"]
    summary = describe(pd.concat([means, gaps.assign(chance=0.0)]), ["roi", "target", "chance"])
    return with_interval(t_test(summary, summary["chance"]))


def behaviour_correlations(
    measure: pd.DataFrame,
    scores: pd.DataFrame,
    statistic: Callable[[pd.Series, pd.Series], dict[str, float]] = correlate,
) -> pd.DataFrame:
    """Correlate the goal's SD or CCGP from S1 to A2 with each behavioural measure; q over ROIs."""
    neural = _average(measure[measure["target"].isin(BEHAVIOURAL_TARGETS)], CHOICE_EVENTS)
    behaviour = under_specific_goals(scores).set_index("subject")
    table = pd.DataFrame(
        {"roi": roi, "target": target, "measure": name, **statistic(rows["value"], behaviour[name])}
        for (roi, target), rows in neural.set_index("subject").groupby(
            ["roi", "target"], sort=False
        )
        for name in MEASURES
    )
    return table.assign(q=table.groupby(["target", "measure"])["p"].transform(fdr))
