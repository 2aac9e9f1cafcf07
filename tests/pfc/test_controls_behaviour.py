"""Each behavioural control removes a planted artefact, and keeps a planted effect."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from taskgeom.pfc.behaviour.cohort import select_cohort
from taskgeom.pfc.behaviour.simulated import make_schedule
from taskgeom.pfc.controls.behaviour import (
    cohort_differences,
    correlations,
    stuck_subjects,
    surrogate_correlations,
    uncertainty_effects,
    variants,
)
from taskgeom.pfc.task import COINS, SUCCESSORS
from taskgeom.stats.correlation import robust_correlation


def best(state, goal, likely):
    """Return the values of both actions by a plain search of the tree."""

    def worth(state):
        if state > 5:
            return COINS.get(state, 0) * (goal in (state, -1))
        return max(best(state, goal, likely))

    return [
        likely(state, action) * worth(first) + (1 - likely(state, action)) * worth(second)
        for action, (first, second) in enumerate(SUCCESSORS[state])
    ]


def play(subject, rng, lapse=lambda trial: 0, repeat=0, stuck=False, trials=160):
    """A player who repeats the state's last action, or else lapses, or else chooses best."""
    rows, last = [], {}
    for trial in make_schedule(rng).head(trials).itertuples():

        def likely(state, action, low=trial.uncertainty == "low"):
            return 0.9 if low or (stuck and (state, action) in [(4, 0), (5, 0), (5, 1)]) else 0.5

        state, row = 1, trial._asdict()
        for stage in (1, 2):
            if state not in last or rng.random() >= repeat:
                values = np.round(best(state, trial.goal, likely), 9)
                guess = rng.random() < lapse(trial)
                last[state] = rng.integers(2) if guess else int(values.argmax())
            row[f"a{stage}"] = action = last[state]
            state = SUCCESSORS[state, action, int(rng.random() > likely(state, action))]
            row[f"s{stage + 1}"] = state
        rows.append(row)
    return pd.DataFrame(rows).assign(subject=f"{subject:02d}")


def group(settings):
    rng = np.random.default_rng(0)
    return pd.concat(
        [play(n, rng, **traits) for n, traits in enumerate(settings)], ignore_index=True
    )


def effect(trials, variant, measure):
    table = uncertainty_effects(variants(trials)).set_index(["variant", "measure", "goal_type"])
    return table.loc[(variant, measure, "nonspecific")]


def harder_when_uncertain(trial):
    return 0.6 if trial.uncertainty == "high" else 0


def test_leaving_one_out_finds_an_outlier_and_keeps_a_real_correlation():
    rng = np.random.default_rng(0)
    x, noise = (pd.Series(rng.normal(size=20)) for _ in range(2))
    driven = robust_correlation(x.mask(x.index == 0, 12), noise.mask(x.index == 0, 12), rng)
    assert driven["p"] < 0.001 < 0.05 < driven["loo_p"]
    assert driven["low"] < 0
    real = robust_correlation(x, x + noise / 2, rng)
    assert real["loo_p"] < 0.001
    expected = stats.bootstrap(
        (x, x + noise / 2),
        lambda a, b, axis: stats.pearsonr(a, b, axis=axis).statistic,
        paired=True,
        method="percentile",
        rng=rng,
    )
    assert [real["low"], real["high"]] == pytest.approx([*expected.confidence_interval], abs=0.02)


def test_first_visits_make_an_effect_of_uncertainty_in_a_player_who_has_none():
    # Every run opens under high uncertainty, where the first visits then fall.
    steady = group([{"repeat": 1}] * 8)
    assert effect(steady, "paper", "consistency")["low"] > 0
    assert effect(steady, "no first visits", "consistency")["mean"] == 0
    affected = group([{"lapse": harder_when_uncertain}] * 8)
    assert effect(affected, "no first visits", "consistency")["low"] > 0.2


def test_stuck_transitions_make_a_perfect_player_look_worse_under_uncertainty():
    perfect = group([{"stuck": True}] * 4 + [{}] * 4)
    assert stuck_subjects(perfect) == ["00", "01", "02", "03"]
    assert effect(perfect, "stuck", "optimality")["low"] > 0
    assert effect(perfect, "real transitions", "optimality")["mean"] == 0
    cohorts = cohort_differences(variants(perfect)).set_index(["quantity", "measure", "goal_type"])
    assert cohorts.loc[("effect", "optimality", "nonspecific"), "p"] < 0.05
    affected = group([{"stuck": True, "lapse": harder_when_uncertain}] * 6)
    assert effect(affected, "real transitions", "optimality")["low"] > 0.15


def test_surrogates_explain_the_relation_that_has_their_cause_and_no_other():
    def explained(settings):
        table = surrogate_correlations(group(settings), np.random.default_rng(0))[:3]
        real, *others = table.itertuples()
        return [row.player for row in others if row.low <= real.r <= row.high]

    shares = np.linspace(0, 0.9, 12)
    assert explained([{"lapse": lambda _, p=p: p} for p in shares]) == ["accuracy only"]
    assert explained([{"lapse": lambda _: 1, "repeat": p} for p in shares]) == ["goal-blind"]


def test_the_papers_variant_has_the_published_values(real_data):
    _, trials = select_cohort(real_data / "two-stage/mat", 0.95, 0.5)
    assert stuck_subjects(trials) == [f"{n:02d}" for n in range(2, 13)]
    paper = {"paper": variants(trials)["paper"]}
    found = correlations(paper, np.random.default_rng(0))["r"]
    assert found.round(3).tolist() == [0.827, 0.779, 0.541]
    assert sorted(uncertainty_effects(paper)["t"].round(3)) == [0.887, 0.891, 5.294, 5.975]
