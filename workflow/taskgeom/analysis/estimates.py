"""A measure's values over all rounds, with their 95% intervals."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from taskgeom.analysis.intervals import (
    TestedWithout,
    stretches_of,
    with_less_training,
    without_each_piece,
)
from taskgeom.analysis.measures import Measure
from taskgeom.analysis.scoring import Geometry
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.geometry.halves import RELIABLE, in_units_of_noise
from taskgeom.stats.jackknife import of_accuracy, of_estimate
from taskgeom.stats.means import mean_of_known

# A lenient alpha for the jackknife, so that a code that was reliable stays so with fewer trials.
LENIENT = 0.3


class Estimate(NamedTuple):
    """Each array has the shape of the layers."""

    measure: Measure
    variable: str
    target: str
    value: Values
    statistic: Values  # the number that is compared with its null
    chance: Values
    interval: Values | None = None  # with a first axis for the two ends
    folds: Values | None = None  # with a last axis for the folds
    excess: Values | None = None  # what a group is tested on, if not the value less chance


def estimate(geometry: Geometry, measure: Measure, spread: bool) -> list[Estimate]:
    """Take a measure of labels for each of its targets, and with ``spread`` the intervals too."""
    if measure.corrected is None:
        return _estimates(geometry, measure, spread)
    given = replace(geometry.unweighted or geometry, standardise=False)
    source = given if measure.in_given_units else geometry
    strict, lenient = (_corrected(measure, source.standardise, at) for at in (RELIABLE, LENIENT))
    rows = [row._replace(measure=measure) for row in _estimates(source, strict, spread, lenient)]
    if not measure.has_statistic:
        return [row._replace(statistic=np.nan * row.statistic) for row in rows]
    return [
        row._replace(statistic=plain.statistic, excess=plain.value - plain.chance)
        for row, plain in zip(rows, _estimates(geometry, measure, spread=False), strict=True)
    ]


def _corrected(measure: Measure, standardised: bool, alpha: float) -> Measure:
    """Return the measure whose function gives the corrected value."""

    def function(data: Dataset, *target: str) -> Values:
        assert measure.corrected
        points = in_units_of_noise(data) if standardised else data
        return np.array([measure.corrected(points, *target, alpha=alpha)])

    return replace(measure, function=function)


def _estimates(
    geometry: Geometry, measure: Measure, spread: bool, lenient: Measure | None = None
) -> list[Estimate]:
    """``lenient`` is what the jackknife takes in place of a corrected ``measure``."""
    svm: Any = geometry.svm(measure.name, geometry.rounds)
    if by_fold := spread and measure.is_accuracy:
        svm = TestedWithout(svm, stretches_of(geometry))
    estimates = []
    for variable in geometry.variables(measure):
        samples = (replace(sample, by_fold=by_fold) for sample in geometry.samples())
        rounds = [*zip(*geometry.scores_of_draws(measure, variable, samples, svm), strict=True)]
        # Each is (targets, rounds, ...).
        values = np.array([[score.values[0] for score in scores] for scores in rounds])
        statistics = np.array([[score.statistics[0] for score in scores] for scores in rounds])
        value, statistic, folds = mean_of_known(values, 1), mean_of_known(statistics, 1), None
        if lenient:  # the few rounds that find a code by luck would give a biased value
            value = np.where(np.isnan(values).mean(axis=1) > 0.5, np.nan, value)
        if by_fold:
            folds = value[..., 1 : 1 + len(np.unique(geometry.data.folds))]
            value, statistic = value[..., 0], statistic[..., 0]
        ends = _interval(geometry, lenient or measure, variable, value, values) if spread else None
        for at, target in enumerate(scores[0].target for scores in rounds):
            estimates.append(
                Estimate(
                    measure=measure,
                    variable=variable,
                    target=target,
                    value=value[at],
                    statistic=statistic[at],
                    chance=np.asarray(geometry.chance(measure, variable, target)),
                    interval=None if ends is None else ends[:, at],
                    folds=None if folds is None else folds[at],
                )
            )
    return estimates


def _interval(
    geometry: Geometry, measure: Measure, variable: str, value: Values, rounds: Values
) -> Values:
    """Return (2, targets, ...). ``rounds`` (targets, rounds, ...) are what the function gave."""
    if geometry.data.noiseless:
        return np.array([value, value])
    if measure.is_accuracy:
        rounds, folds = rounds.swapaxes(0, 1), geometry.data.folds
        parts = rounds[..., 1:].reshape(*rounds.shape[:-1], -1, len(np.unique(folds)))
        trained = with_less_training(geometry, measure, variable) if measure.transfers else None
        ends = of_accuracy(rounds[..., 0], parts[..., 0, :], parts[..., 1:, :], len(folds), trained)
    else:
        ends = of_estimate(value, without_each_piece(geometry, measure, variable))
    # An estimate that is free of bias can leave the range, and its interval then reaches to it.
    low, high = ends.clip(*measure.range)
    return np.array([np.minimum(low, value), np.maximum(high, value)])
