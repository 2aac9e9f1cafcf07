"""A measure's values over all rounds, with 95% intervals from how its folds differ."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import stats

from taskgeom.analysis.measures import BY_CLASSIFIER, Geometry
from taskgeom.geometry.balance import mean_of_known
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.stats.group import critical_t


class Estimate(NamedTuple):
    """Each array has the shape of the times."""

    variable: str
    target: str
    value: Values
    statistic: Values
    chance: Values
    interval: Values | None = None  # with a first axis for the two ends
    folds: Values | None = None  # with a last axis for the folds


def estimate(geometry: Geometry, name: str, spread: bool) -> list[Estimate]:
    """Take one of OF_LABELS for each of its targets, and with ``spread`` the intervals too."""
    svm, by_fold, found = geometry.svm(name, geometry.rounds), spread and name in BY_CLASSIFIER, []
    for variable in geometry.variables(name):
        chance = np.asarray(geometry.chance(name, variable))
        samples = (replace(own, by_fold=by_fold) for own in geometry.samples())
        rounds = geometry.scores_of_draws(name, variable, samples, svm)
        for scores in zip(*rounds, strict=True):
            values, statistics = np.array([own[1:] for own in scores])[:, :, 0].swapaxes(0, 1)
            value, statistic = mean_of_known(values, 0), mean_of_known(statistics, 0)
            own = Estimate(variable, scores[0].target, value, statistic, chance)
            if by_fold:
                interval = _of_accuracy(value[..., 0], values[..., 1:], len(geometry.data.folds))
                own = Estimate(
                    variable,
                    own.target,
                    value[..., 0],
                    value[..., 0],
                    chance,
                    interval,
                    value[..., 1:],
                )
            elif spread:
                left_out = np.array(
                    [
                        _without_each_fold(geometry, name, variable, data)
                        for data in geometry.samples()
                    ]
                )
                own = own._replace(interval=_by_jackknife(value, left_out))
            found.append(own)
    return found


def _variance(folds: Values) -> tuple[Values, Values]:
    """Return the variance between (rounds, ..., folds), and the number of folds that it is from."""
    known = (~np.isnan(folds)).sum(axis=-1).max(axis=0)
    squares = mean_of_known((folds - mean_of_known(folds, -1)[..., None]) ** 2, (0, -1))
    known = np.where(known > 1, known, np.nan)
    return squares * known / (known - 1), known


def _of_accuracy(value: Values, folds: Values, trials: int) -> Values:
    """Return Clopper and Pearson's interval, for an effective number of trials.

    That is as many independent ones as would give the variance between the folds (Korn and
    Graubard, 1998), and at most half of all. Folds share their training trials, which about doubles
    the variance of their mean (Nadeau and Bengio, 2003).
    """
    variance, k = _variance(folds)
    variance *= (1 / k + 1 / (k - 1)) * (critical_t(len(folds) * (k - 1)) / critical_t(np.inf)) ** 2
    value, most = value.clip(0, 1), trials / 2
    n = most / np.maximum(1, most * variance / (value * (1 - value)).clip(1e-12))
    right, wrong = (n * value).clip(1e-9), (n * (1 - value)).clip(1e-9)
    return np.array(
        [stats.beta.ppf(0.025, right, wrong + 1), stats.beta.ppf(0.975, right + 1, wrong)]
    )


def _without_each_fold(geometry: Geometry, name: str, variable: str, data: Dataset) -> Values:
    rest = (data.where(data.folds != fold) for fold in np.unique(data.folds))
    return np.stack(
        [geometry.scores(name, variable, own, geometry.svm(name))[0].values[0] for own in rest],
        axis=-1,
    )


def _by_jackknife(value: Values, left_out: Values) -> Values:
    variance, k = _variance(left_out)
    margin = critical_t(len(left_out) * (k - 1)) * np.sqrt(variance * (k - 1) ** 2 / k)
    return np.array([value - margin, value + margin]).clip(-1, 1)
