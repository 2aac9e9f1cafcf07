"""A measure's values over all rounds, with 95% intervals from how its folds differ."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import stats

from taskgeom.analysis.measures import Measure
from taskgeom.analysis.scoring import Geometry
from taskgeom.geometry.balance import mean_of_known
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.stats.group import critical_t


class Estimate(NamedTuple):
    """Each array has the shape of the layers."""

    measure: Measure
    variable: str
    target: str
    value: Values
    statistic: Values
    chance: Values
    interval: Values | None = None  # with a first axis for the two ends
    folds: Values | None = None  # with a last axis for the folds


def estimate(geometry: Geometry, measure: Measure, spread: bool) -> list[Estimate]:
    """Take a measure of labels for each of its targets, and with ``spread`` the intervals too."""
    svm, by_fold = geometry.svm(measure.name, geometry.rounds), spread and measure.is_accuracy
    estimates = []
    for variable in geometry.variables(measure):
        samples = (replace(sample, by_fold=by_fold) for sample in geometry.samples())
        rounds = geometry.scores_of_draws(measure, variable, samples, svm)
        for at, scores in enumerate(zip(*rounds, strict=True)):  # one target's, in each round
            target, interval, folds = scores[0].target, None, None
            both = np.array([(score.values[0], score.statistics[0]) for score in scores])
            values, statistics = both.swapaxes(0, 1)
            value, statistic = mean_of_known(values, 0), mean_of_known(statistics, 0)
            if by_fold:  # the last axis has the value of all folds, and then that of each
                value, statistic, folds = value[..., 0], statistic[..., 0], value[..., 1:]
                interval = _of_accuracy(value, values[..., 1:], len(geometry.data.folds))
            elif spread:
                left_out = [
                    _without_each_fold(geometry, measure, variable, sample)[at]
                    for sample in geometry.samples()
                ]
                interval = _by_jackknife(value, np.array(left_out))
            estimates.append(
                Estimate(
                    measure=measure,
                    variable=variable,
                    target=target,
                    value=value,
                    statistic=statistic,
                    chance=np.asarray(geometry.chance(measure, variable, target)),
                    interval=None if interval is None else interval.clip(*measure.range),
                    folds=folds,
                )
            )
    return estimates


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


def _without_each_fold(
    geometry: Geometry, measure: Measure, variable: str, data: Dataset
) -> Values:
    """Return (targets, ..., folds)."""
    values = []
    for fold in np.unique(data.folds):
        rest = data.where(data.folds != fold)
        scores = geometry.scores(measure, variable, rest, geometry.svm(measure.name))
        values.append([score.values[0] for score in scores])
    return np.stack(values, axis=-1)


def _by_jackknife(value: Values, left_out: Values) -> Values:
    variance, k = _variance(left_out)
    margin = critical_t(len(left_out) * (k - 1)) * np.sqrt(variance * (k - 1) ** 2 / k)
    return np.array([value - margin, value + margin])
