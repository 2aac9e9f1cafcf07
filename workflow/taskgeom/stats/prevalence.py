"""What share of a population has an effect, from each participant's own test."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from taskgeom.errors import InputError

ALPHA = 0.05


def prevalence(p_values: ArrayLike) -> dict[str, float]:
    """Bound the share of the population that has an effect, given a p-value per participant.

    Returns ``significant`` (how many have p <= 0.05), ``tested``, ``prevalence`` (their share, less
    the expected false positives) and ``prevalence_low``, its one-sided 95% lower bound. Both assume
    that a test never misses, so weak tests understate them. A missing p is no test.
    """
    try:
        p = np.array(p_values, dtype=np.float64)
    except (TypeError, ValueError):
        p = np.array(np.inf)
    if p.ndim != 1 or ((p < 0) | (p > 1)).any():
        raise InputError("prevalence needs a list with one p-value, from 0 to 1, per participant.")
    significant, tested = int((p <= ALPHA).sum()), int((~np.isnan(p)).sum())
    shares = np.full(2, np.nan)
    if tested:
        test = stats.binomtest(significant, tested, alternative="greater")
        shares[:] = test.statistic, test.proportion_ci().low
    estimate, low = ((shares - ALPHA) / (1 - ALPHA)).clip(0).tolist()
    return {
        "significant": significant,
        "tested": tested,
        "prevalence": estimate,
        "prevalence_low": low,
    }
