"""How often a group test comes out one way, estimated from a pool of simulated participants."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.stats.group import critical_t

BOOTSTRAPS = 400

Signs = NDArray[np.int64]  # (groups, tests): 1 or -1 where the t-test is significant, otherwise 0


class Rates(NamedTuple):
    """Shares of groups, with a 95% interval. Each is (outcomes,)."""

    rate: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def pooled_rates(
    pool: NDArray[np.floating],
    outcomes: Callable[[Signs], NDArray[np.bool_]],
    groups: int,
    rng: np.random.Generator,
    bootstraps: int = BOOTSTRAPS,
) -> Rates:
    """Draw groups from ``pool`` (strata, members, tests), and count their ``outcomes``.

    A group has one member of each stratum, and gets two-tailed t-tests against 0. Groups share
    members, so a binomial interval would be too narrow. Ours bootstraps the pool, with one member
    fewer than a stratum has, which gives the right variance (Rao and Wu, 1988).
    """
    strata, members, _ = pool.shape
    stratum = np.arange(strata)
    critical = critical_t(strata - 1)

    def rate(available: NDArray[np.floating]) -> NDArray[np.float64]:
        drawn = available[stratum, rng.integers(available.shape[1], size=(groups, strata))]
        mean, sem = drawn.mean(axis=1), drawn.std(axis=1, ddof=1) / np.sqrt(strata)
        signs = np.where(np.abs(mean) > critical * sem, np.sign(mean), 0).astype(np.int64)
        return np.asarray(outcomes(signs).mean(axis=0))

    estimate = rate(pool)
    resampled = [
        rate(pool[stratum[:, None], rng.integers(members, size=(strata, members - 1))])
        for _ in range(bootstraps)
    ]
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)
    return Rates(estimate, np.minimum(low, estimate), np.maximum(high, estimate))
