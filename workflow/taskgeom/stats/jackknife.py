"""95% intervals from a jackknife, which leaves out one stretch of one fold at a time.

Four or five folds alone say little about a variance. Their stretches say more, unless a fold's
trials share their errors. The folds then differ more than their stretches do, and they decide.
"""

import numpy as np
from numpy.typing import NDArray

from taskgeom.stats.group import critical_t
from taskgeom.stats.means import mean_of_known

Values = NDArray[np.float64]

# Each trial also trains the other folds' classifiers, which adds up to as much variance again as
# the test trials show (Nadeau and Bengio, 2003). We take the middle of that range.
SHARED_TRAINING = 1.5
ALIKE = 3  # up to this ratio of the folds' variance to their stretches', the stretches count fully
LEAST_OF_DATA = 0.7  # the least share of one round's variance that more rounds do not remove


def of_accuracy(
    rounds: Values, folds: Values, left_out: Values, trials: int, less_trained: Values | None = None
) -> Values:
    """Return Wilson's (1927) interval (2, ...), for an effective number of trials.

    That is as many independent trials as would give the accuracy's variance.

    Args:
        rounds: The accuracy of each pseudo-population, or of the one recording: (rounds, ...).
        folds: Each fold's, with NaN if it has none: (rounds, ..., folds).
        left_out: Each fold's without each of its stretches: (rounds, ..., stretches, folds).
        trials: How many were tested. That bounds the interval where all of them were right.
        less_trained: Each fold's after training without each part of the trials, if that matters:
            (..., parts, folds).
    """
    within = (left_out.shape[-2] - 1) * left_out.var(axis=-2)
    variance, freedom = _variance_of_mean(folds, within, left_out.shape[-2])
    variance *= SHARED_TRAINING
    value = mean_of_known(rounds, 0).clip(0, 1)
    # The mean of all rounds lacks most of what varies between them.
    variance = np.maximum(
        variance - mean_of_known((rounds - value) ** 2, 0), LEAST_OF_DATA * variance
    )
    if less_trained is not None:
        shared, parts = _variance_of_training(less_trained), less_trained.shape[-2]
        # Satterthwaite's degrees of freedom, for a sum of two variances.
        share = shared / (variance + shared).clip(1e-300)
        freedom = 1 / ((1 - share) ** 2 / freedom + share**2 / (parts - 1))
        variance = variance + shared
    n = (value * (1 - value) + 1 / trials) / (variance + 1 / trials**2)
    pull = critical_t(freedom) ** 2 / n
    margin = np.sqrt(pull * value * (1 - value) + pull**2 / 4)
    return np.asarray((value + pull / 2 + np.array([-margin, margin])) / (1 + pull))


def of_estimate(value: Values, left_out: Values) -> Values:
    """Return the t interval (2, ...) around a ``value``.

    ``left_out`` is the value without each stretch of each fold: (rounds, ..., stretches, folds).
    """
    stretches, folds = left_out.shape[-2:]
    influences = (stretches * folds - 1) * left_out  # Tukey's pseudo-values, but for sign and mean
    within = influences.var(axis=-2) / max(1, stretches - 1)
    variance, freedom = _variance_of_mean(mean_of_known(influences, -2), within, stretches)
    margin = critical_t(freedom) * np.sqrt(variance)
    return np.array([value - margin, value + margin])


def _variance_of_mean(folds: Values, within: Values, stretches: int) -> tuple[Values, Values]:
    """Return the variance of the mean of some ``folds``, and its degrees of freedom.

    ``within`` is the variance of each fold that its stretches show. Both are (rounds, ..., folds).
    """
    known = (~np.isnan(folds)).sum(axis=-1).max(axis=0)
    of_stretches = (stretches - 1) * (~np.isnan(within)).sum(axis=-1).max(axis=0)
    # A single fold, such as the one run that a localiser's decoder is tested on, has its stretches.
    of_folds = np.where((known > 1) | (known * of_stretches > 0), known - 1, np.nan)
    between = (
        mean_of_known((folds - mean_of_known(folds, -1)[..., None]) ** 2, (0, -1))
        * known
        / of_folds.clip(1)
    )
    within = np.nan_to_num(mean_of_known(within, (0, -1)))
    pooled = (of_folds * between + of_stretches * within) / (of_folds + of_stretches)
    trust = np.where(between > ALIKE * within, ALIKE * within / between.clip(1e-300), 1)
    return np.maximum(pooled, between) / known, of_folds + trust * len(folds) * of_stretches


def _variance_of_training(accuracies: Values) -> Values:
    """Return the jackknife's variance over (..., parts, folds), as far as all folds share it."""
    changes = accuracies - mean_of_known(accuracies, -2)[..., None, :]
    known = (~np.isnan(changes)).sum(axis=-1)
    products = np.nansum(changes, axis=-1) ** 2 - np.nansum(changes**2, axis=-1)
    shared = mean_of_known(products / np.where(known > 1, known * (known - 1), np.nan), -1)
    return np.asarray((accuracies.shape[-2] - 1) * np.fmax(shared, 0))
