import numpy as np
import pytest
from scipy import stats

from taskgeom.stats.pooled import pooled_rates


def exact_rate(shift, n):
    critical, t = stats.t.isf(0.025, n - 1), stats.nct(n - 1, shift * np.sqrt(n))
    return t.sf(critical) + t.cdf(-critical)


def test_rates_are_those_of_the_noncentral_t():
    rng, shifts = np.random.default_rng(0), np.array([0, 0.3, -0.6])
    pool = rng.normal(shifts, size=(20, 2000, 3))
    rates = pooled_rates(pool, lambda signs: signs != 0, 20_000, rng, bootstraps=1)
    assert rates.rate == pytest.approx(exact_rate(shifts, 20), abs=0.015)


@pytest.mark.parametrize(("shift", "members"), [(0, 20), (0.6, 4)])
def test_the_interval_covers_the_true_rate(shift, members):
    rng = np.random.default_rng(0)
    pool = rng.normal(shift, size=(10, members, 100))  # a hundred calibrations at once
    rate, low, high = pooled_rates(pool, lambda signs: signs != 0, 400, rng)
    assert np.mean((low <= exact_rate(shift, 10)) & (exact_rate(shift, 10) <= high)) >= 0.88
    assert np.median(high - low) < 2 * np.ptp(np.quantile(rate, [0.025, 0.975]))
