"""The agents, fitted to one person's choices by maximum likelihood.

Given the choices, an agent's values depend on its learning rate alone. So a population of agents
follows the person once, each at another rate, and the optimiser interpolates between them.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize

from taskgeom.pfc.behaviour.agents import Floats, Mixture, choice_probability, mix, play, pretrain
from taskgeom.pfc.behaviour.scores import Choices
from taskgeom.pfc.task import START


class Parameters(NamedTuple):
    """A `Mixture`'s. The two pure agents are mixtures that hold the last three fixed."""

    inverse_temperature: float  # per point
    learning_rate: float
    model_based_weight: float
    repetition: float = 0.0  # points
    lapse: float = 0.0


PARAMETERS = list(Parameters._fields)
LOWEST = Parameters(
    inverse_temperature=0.001, learning_rate=0.001, model_based_weight=0, repetition=-40, lapse=0
)
HIGHEST = Parameters(
    inverse_temperature=5, learning_rate=1, model_based_weight=1, repetition=40, lapse=0.9
)
# Each model's number of free parameters, and the weight that it starts with.
MODELS = {"model_based": (2, 1.0), "model_free": (2, 0.0), "mixture": (5, 0.5)}
STARTING_RATES = (0.01, 0.1, 0.5)
RATES = np.geomspace(LOWEST.learning_rate, HIGHEST.learning_rate, 96)
PRETRAINED = 2000  # agents, whose average is where every fitted one starts


@cache
def pretrained() -> tuple[Floats, Floats]:
    """Return the mean transitions and action values after pretraining."""
    many = Mixture(np.zeros(PRETRAINED), np.zeros(PRETRAINED))
    pretrain(many, PRETRAINED, np.random.default_rng(0))
    return many.based.transitions.mean(axis=0), many.free.q.mean(axis=0)


def agents_of(weight: Floats, repetition: Floats) -> Mixture:
    """Return agents that know what pretraining teaches on average. A person's own is not read."""
    agents = Mixture(weight, repetition)
    agents.based.transitions[:], agents.free.q[:] = pretrained()
    return agents


def simulate(schedule: pd.DataFrame, fits: pd.DataFrame, rng: np.random.Generator) -> Choices:
    """Let an agent per row of PARAMETERS play a schedule."""
    tau, rate, weight, repetition, lapse = fits[PARAMETERS].to_numpy(float).T
    return play(agents_of(weight, repetition), schedule, tau, rate, rng, lapse)


def advantages(trials: pd.DataFrame, rates: Floats) -> Floats:
    """Return the chosen action's lead in each of a `Mixture`'s parts: (3, rates, trials * 2)."""
    n, steps = len(rates), trials[list(Choices._fields)].to_numpy(np.int8)
    agents, start, parts = agents_of(np.zeros(n), np.zeros(n)), np.full(n, START), []
    for goal, step in zip(trials["goal"], np.repeat(steps[..., None], n, axis=-1), strict=True):
        trial = Choices(*step)
        parts += [agents.parts(start, goal), agents.parts(trial.s2, goal)]
        agents.learn(trial, goal, rates)
    values = np.transpose(parts, (3, 1, 2, 0))
    return np.asarray((values[1] - values[0]) * (2 * steps[:, ::2].ravel() - 1))


def log_probabilities(leads: Floats, parameters: Sequence[float]) -> Floats:
    """Return each choice's log probability, given one rate's `advantages` and PARAMETERS."""
    tau, _, weight, repetition, lapse = parameters
    based, free, last = leads
    return np.log(choice_probability(mix(based, free, last, weight, repetition), tau, lapse))


def _cost(x: Floats, fixed: Floats, leads: CubicSpline, counted: Floats) -> tuple[float, Floats]:
    """Return the negative log likelihood and its gradient. The first two of x are logarithms."""
    log_tau, log_rate, weight, repetition, lapse = np.append(x, fixed)
    tau, (based, free, last) = np.exp(log_tau), leads(log_rate)
    lead = mix(based, free, last, weight, repetition)
    softmax, p = choice_probability(lead, tau, lapse=0), choice_probability(lead, tau, lapse)
    by_lead = counted * tau * (1 - lapse) * softmax * (1 - softmax) / p
    by_rate = leads(log_rate, 1)
    slopes = [lead, weight * by_rate[0] + (1 - weight) * by_rate[1], based - free, last]
    gradient = np.append(slopes @ by_lead, counted @ ((0.5 - softmax) / p))
    return -float(counted @ np.log(p)), -gradient[: len(x)]


def _logged(parameters: Sequence[float]) -> Floats:
    return np.append(np.log(parameters[:2]), parameters[2:])


def _maximise(leads: CubicSpline, counted: NDArray[np.bool_]) -> dict[str, Parameters]:
    """Fit each model to the ``counted`` choices."""
    bounds = np.column_stack([_logged(LOWEST), _logged(HIGHEST)])
    best: dict[str, Parameters] = {}
    for model, (free, weight) in MODELS.items():
        starts = [Parameters(0.1, rate, weight) for rate in STARTING_RATES]
        if model == "mixture":  # so that it never ends below the agents that it contains
            starts += best.values()
        fixed = np.array(starts[0][free:])
        given = (fixed, leads, counted.astype(float))
        results = (
            minimize(
                _cost,
                _logged(start)[:free],
                args=given,
                method="L-BFGS-B",
                jac=True,
                bounds=bounds[:free],
            )
            for start in starts
        )
        x = min(results, key=lambda result: result.fun).x
        best[model] = Parameters(*np.exp(x[:2]), *x[2:], *fixed)
    return best


def fit(trials: pd.DataFrame, held_out: bool = True) -> pd.DataFrame:
    """Fit each of MODELS to one person's trials.

    Returns ``model log_likelihood held_out_log_likelihood``, PARAMETERS and the number of
    ``choices``. After a time-out the computer chose, so that choice teaches but is not counted.
    The held-out likelihood sums that of each session under a fit to the choices of the others.
    """
    counted = ~trials[["timeout1", "timeout2"]].to_numpy(bool).ravel()
    session = trials["session"].to_numpy().repeat(2)
    names = np.unique(session)
    tests = [session == name for name in names] if held_out and len(names) > 1 else []
    leads = CubicSpline(np.log(RATES), advantages(trials, RATES), axis=1)
    fits = [_maximise(leads, counted), *(_maximise(leads, counted & ~test) for test in tests)]

    rows = []
    for model in MODELS:
        found = [by_model[model] for by_model in fits]
        # What is reported is exact, and not interpolated.
        rates = np.array([parameters.learning_rate for parameters in found])
        whole, *rest = map(log_probabilities, advantages(trials, rates).swapaxes(0, 1), found)
        tested = [logs[counted & test].sum() for logs, test in zip(rest, tests, strict=True)]
        rows.append((model, whole[counted].sum(), sum(tested) if tests else np.nan, *found[0]))
    columns = ["model", "log_likelihood", "held_out_log_likelihood", *PARAMETERS]
    return pd.DataFrame(rows, columns=columns).assign(choices=counted.sum())


def fit_participants(trials: pd.DataFrame) -> pd.DataFrame:
    """Like `fit`, by ``subject``."""
    fits = {subject: fit(played) for subject, played in trials.groupby("subject", sort=False)}
    return pd.concat(fits, names=["subject"]).reset_index(0).reset_index(drop=True)
