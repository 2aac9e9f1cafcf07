"""The statistics of study 2's Figure 1, under each way to score and to select participants."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

from taskgeom.controls.scoring import (
    score_each_choice,
    stuck_subjects,
    with_real_transitions,
    without_first_visits,
)
from taskgeom.stats.group import estimate
from taskgeom.stats.ratio import share_of
from taskgeom.stats.robust import robust_correlation
from taskgeom.twostage.measures import MEASURES
from taskgeom.twostage.statistics import PAIRS

Variants = Mapping[str, pd.DataFrame]


def variants(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the scored choices of each variant. Those about transitions need someone affected."""
    choices, stuck = score_each_choice(trials), stuck_subjects(trials)
    found = {"paper": choices, "no first visits": without_first_visits(choices)}
    if stuck:
        real, affected = with_real_transitions(choices, stuck), choices["subject"].isin(stuck)
        found |= {
            "real transitions": real,
            "stuck": choices[affected],
            "stuck, real transitions": real[affected],
            "not stuck": choices[~affected],
        }
    return {name: rows for name, rows in found.items() if len(rows)}


def correlations(variants: Variants, rng: np.random.Generator) -> pd.DataFrame:
    """Return ``variant x y`` and the columns of `robust_correlation`, under specific goals."""
    rows = []
    for name, choices in variants.items():
        scores = _levels(choices)
        for x, y in PAIRS:
            rows.append(
                {"variant": name, "x": x, "y": y} | robust_correlation(scores[x], scores[y], rng)
            )
    return pd.DataFrame(rows)


def uncertainty_effects(variants: Variants) -> pd.DataFrame:
    """Return, per ``variant measure goal_type``, low less high uncertainty: ``mean sem n t p``.

    ``low high`` is the 95% interval of that mean. ``share`` divides the mean by the paper's
    measure in the same participants, and has its own interval.
    """
    effects = pd.concat(_effects(rows).assign(variant=name) for name, rows in variants.items())
    keys = ["variant", "measure", "goal_type"]
    values = dict(iter(effects.set_index("subject").groupby(keys, sort=False)["value"]))
    shares = pd.DataFrame(share_of(own, values[("paper", *key[1:])]) for key, own in values.items())
    return estimate(effects, keys).join(shares)


def cohort_differences(variants: Variants) -> pd.DataFrame:
    """Compare those whose transitions were stuck with the others, by Welch's test.

    A ``quantity`` is a measure's ``level`` under specific goals, or its ``effect`` of uncertainty.
    """
    keys, rows = ["quantity", "measure", "goal_type"], []
    if {"stuck", "not stuck"} <= variants.keys():
        both = []
        for name in ("stuck", "not stuck"):
            levels = _levels(variants[name]).melt(var_name="measure").assign(goal_type="specific")
            both.append(levels.assign(quantity="level", cohort=name))
            both.append(_effects(variants[name]).assign(quantity="effect", cohort=name))
        for key, table in pd.concat(both).dropna(subset="value").groupby(keys, sort=False):
            stuck, others = (own for _, own in table.groupby("cohort", sort=False)["value"])
            test = stats.ttest_ind_from_stats(
                *(x for own in (stuck, others) for x in (own.mean(), own.std(), len(own))), False
            )
            rows.append((*key, stuck.mean(), others.mean(), *test))
    return pd.DataFrame(rows, columns=[*keys, "stuck", "others", "t", "p"])


def _levels(choices: pd.DataFrame) -> pd.DataFrame:
    return choices.query("goal_type == 'specific'").groupby("subject")[[*MEASURES]].mean()


def _effects(choices: pd.DataFrame) -> pd.DataFrame:
    keys = ["goal_type", "subject", "uncertainty"]
    long = choices.melt(keys, ["optimality", "consistency"], "measure")
    means = long.groupby(["measure", *keys])["value"].mean().unstack()
    return (means["low"] - means["high"]).reset_index(name="value")
