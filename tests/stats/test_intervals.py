import numpy as np
import pandas as pd
import pytest
from scipy import stats

from taskgeom import prevalence
from taskgeom.errors import InputError
from taskgeom.stats.correlation import pearson, spearman_interval
from taskgeom.stats.effects import equivalence, ratio_of_means
from taskgeom.stats.regression import r_squared_interval


@pytest.mark.parametrize("seed", range(5))
def test_fiellers_ends_are_the_ratios_that_a_t_test_just_rejects(seed):
    x, y = map(pd.Series, np.random.default_rng(seed).normal(2, 0.5, (2, 12)))
    result, test = ratio_of_means(x, y), equivalence(x, y)
    for end in ("low", "high"):
        assert stats.ttest_1samp(x - result[end] * y, 0).pvalue == pytest.approx(0.05)
    assert (test["p"] < 0.05) == (test["low"] > 0.8 and test["high"] < 1.25)


def test_there_is_no_share_of_an_effect_that_may_be_absent():
    assert np.isnan(ratio_of_means(pd.Series([1.0, 2, 3]), pd.Series([-1.0, 2, 0]))["mean"])


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_the_prevalence_bound_keeps_its_level(share):
    rate = share + 0.05 * (1 - share)
    too_high = [prevalence([0] * k + [1] * (20 - k))["prevalence_low"] > share for k in range(21)]
    assert stats.binom.pmf(range(21), 20, rate) @ too_high <= 0.05


def test_prevalence_has_a_closed_form_if_everyone_is_significant():
    result = prevalence([0.01] * 20 + [np.nan])
    assert [result["tested"], result["prevalence"]] == [20, 1]
    assert result["prevalence_low"] == pytest.approx((0.05 ** (1 / 20) - 0.05) / 0.95)


@pytest.mark.parametrize("p", [[0.1, 2], ["a"], 0.1, [[0.1]]])
def test_prevalence_refuses_what_are_no_p_values(p):
    with pytest.raises(InputError, match="one p-value"):
        prevalence(p)


@pytest.mark.parametrize("explained", [0.3, 0.9, 0.999])
def test_the_interval_of_r_squared_covers_the_planted_share(explained):
    rng = np.random.default_rng(0)
    design = np.linalg.qr(np.column_stack([np.ones(50), rng.normal(size=(50, 3))]))[0][:, 1:]
    signal = design[:, :1] * (50 * explained / (1 - explained)) ** 0.5
    outcomes = signal + rng.normal(size=(50, 1000))
    found = ((design.T @ outcomes) ** 2).sum(axis=0) / (50 * outcomes.var(axis=0))
    low, high = np.array([r_squared_interval(r_squared, 50, 3) for r_squared in found]).T
    assert [(low > explained).mean(), (high < explained).mean()] == pytest.approx([0.025] * 2, 0.6)


def test_the_interval_of_spearmans_rho_covers_that_of_a_normal_population():
    x, noise = np.random.default_rng(0).normal(size=(2, 2000, 15))
    found = pearson(*(stats.rankdata(scores, axis=1) for scores in (x, 0.6 * x + 0.8 * noise)))
    low, high = spearman_interval(found, 15)
    true = 6 / np.pi * np.arcsin(0.6 / 2)
    assert ((low < true) & (true < high)).mean() == pytest.approx(0.95, abs=0.02)
