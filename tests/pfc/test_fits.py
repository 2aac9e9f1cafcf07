"""Fits, against a plain loop and against planted agents."""

import numpy as np
import pandas as pd
import pytest

from taskgeom.pfc.behaviour.simulated import make_schedule, simulate_participant
from taskgeom.pfc.fits.checks import check_fits, is_best
from taskgeom.pfc.fits.likelihood import (
    HIGHEST,
    LOWEST,
    MODELS,
    PARAMETERS,
    Parameters,
    fit,
    pretrained,
    simulate,
)
from tests.plain import agents as plain

BOUNDS = list(zip(LOWEST, HIGHEST, strict=True))


@pytest.fixture(scope="module")
def person():
    trials = simulate_participant(np.random.default_rng(3)).query("session < 3")
    return trials.assign(subject="01", timeout2=trials.index % 7 == 0)


def test_likelihoods_are_the_plain_loops_and_no_search_finds_better(person):
    rows = [*person.itertuples()]
    for found in fit(person).itertuples():
        parameters = tuple(getattr(found, name) for name in PARAMETERS)
        assert plain.log_likelihood(rows, parameters, pretrained()) == pytest.approx(
            found.log_likelihood
        )
        _, best = plain.maximise(rows, parameters, BOUNDS[: MODELS[found.model][0]], pretrained())
        assert found.log_likelihood == pytest.approx(best, abs=0.01)
        assert found.choices == 2 * len(person) - person[["timeout1", "timeout2"]].sum(axis=None)


def test_a_held_out_session_is_scored_by_a_fit_to_the_others(person):
    rows, expected = [*person.itertuples()], 0
    for test in (1, 2):
        parameters, _ = plain.maximise(
            rows,
            Parameters(0.1, 0.1, 1),
            BOUNDS[:2],
            pretrained(),
            lambda t, n=test: t.session != n,
        )
        expected += plain.log_likelihood(
            rows, parameters, pretrained(), lambda t, n=test: t.session == n
        )
    assert fit(person)["held_out_log_likelihood"][0] == pytest.approx(expected, abs=0.1)
    assert fit(person.assign(session=1))["held_out_log_likelihood"].isna().all()


@pytest.mark.parametrize(
    ("model", "truth"),
    [
        ("model_based", Parameters(0.25, 0.1, 1)),
        ("model_free", Parameters(0.15, 0.3, 0)),
        ("mixture", Parameters(0.4, 0.15, 0.6, 3, 0.1)),
    ],
)
def test_a_planted_agent_is_recovered(model, truth):
    rng = np.random.default_rng(0)
    schedule = pd.concat([make_schedule(rng) for _ in range(6)], ignore_index=True)
    choices = simulate(schedule, pd.DataFrame([truth]), rng)
    played = {name: steps[0] for name, steps in choices._asdict().items()}
    fits = fit(schedule.assign(**played, timeout1=False, timeout2=False), held_out=False)
    (best,) = fits[is_best(fits)].itertuples()
    assert best.model == model
    assert [getattr(best, name) for name in PARAMETERS] == pytest.approx(truth, rel=0.25)


def test_someone_who_always_goes_left_or_never_chooses_gets_finite_fits(person):
    left = person.assign(a1=0, s2=2, a2=0, s3=7)
    for trials in (left, left.assign(timeout1=True, timeout2=True), person[:1]):
        fits = fit(trials)
        assert np.isfinite(fits[["log_likelihood", *PARAMETERS]]).all(axis=None)
        assert fits["log_likelihood"][2] >= fits["log_likelihood"][:2].max() - 0.01


def test_a_fitted_planner_plays_like_the_person_and_a_model_free_agent_cannot(person):
    checked = check_fits(person, np.random.default_rng(0)).set_index("model")
    predicted = checked["predicted_optimality"]
    assert predicted["mixture"] == pytest.approx(checked["optimality"]["mixture"], abs=0.05)
    assert predicted["model_free"] == pytest.approx(0.5, abs=0.06)
