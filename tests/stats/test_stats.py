import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from taskgeom.stats.anova import one_way
from taskgeom.stats.correlation import correlate
from taskgeom.stats.group import describe, difference, fdr, paired_t, t_test
from taskgeom.stats.regression import least_squares, regress


def test_t_test_matches_scipy_and_skips_missing_values():
    values = np.append(np.random.default_rng(0).normal(0.6, 0.1, 12), np.nan)
    row = t_test(describe(pd.DataFrame({"g": "a", "value": values}), ["g"]), 0.5).iloc[0]
    expected = stats.ttest_1samp(values, 0.5, nan_policy="omit")
    assert (row["t"], row["p"], row["n"]) == pytest.approx((*expected, 12))


def test_a_difference_pairs_rows_by_their_other_columns_and_not_by_their_order():
    table = pd.DataFrame(
        {"subject": [1, 2, 3, 2, 1], "side": [*"LLLRR"], "value": [5, 7, 9, 3, 4], "null": 2.0}
    )
    found = difference(table, "side", ("L", "R"), ["value", "null"]).set_index("subject")
    assert found.dropna().to_dict("index") == {
        1: {"value": 1, "null": 0, "side": "L - R"},
        2: {"value": 4, "null": 0, "side": "L - R"},
    }
    assert found.loc[3, ["value", "null"]].isna().all()


def test_the_paired_t_test_matches_scipy_over_complete_pairs():
    pairs = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)), columns=["x", "y"])
    pairs.loc[0, "x"] = np.nan
    ours = paired_t(pairs.assign(g="a"), "x", "y", ["g"]).iloc[0]
    expected = stats.ttest_rel(pairs["x"][1:], pairs["y"][1:])
    assert (ours["t"], ours["p"], ours["n"]) == pytest.approx((*expected, 8))


def test_values_at_ceiling_are_no_test():
    assert t_test(describe(pd.DataFrame({"g": "a", "value": [0.0] * 5}), ["g"]))["p"].isna().all()


def test_fdr_matches_statsmodels_and_does_not_count_missing_tests():
    p = np.random.default_rng(0).random(9) ** 3
    assert_allclose(fdr([np.nan, *p]), [np.nan, *multipletests(p, method="fdr_bh")[1]])


def test_correlation_pairs_by_index():
    x = pd.Series({"02": 1.0, "03": 2.0, "04": 4.0})
    y = pd.Series({"04": -8.0, "09": 5.0, "02": -2.0, "03": -4.0})
    result = correlate(x, y)
    assert (result["r"], result["n"]) == pytest.approx((-1, 3))
    assert np.isnan(correlate(x, 0 * y)["r"])


def test_regression_matches_scipy_and_drops_a_constant():
    rng = np.random.default_rng(0)
    x = rng.normal(5, 3, 30)
    y = 2 * x + rng.normal(0, 4, 30)
    table = regress(pd.Series(y), pd.DataFrame({"flat": 0.0, "x": x}))
    line = stats.linregress(stats.zscore(x, ddof=1), y)
    ours = table.loc["x", ["coefficient", "se", "p", "r_squared"]].tolist()
    assert ours == pytest.approx([line.slope, line.stderr, line.pvalue, line.rvalue**2])
    assert np.isnan(table.loc["flat", "coefficient"])
    assert "dropped" in table.loc["flat", "note"]


def test_a_regression_with_no_residual_freedom_says_so():
    table = regress(pd.Series([1.0, 2, 4]), pd.DataFrame({"a": [1, 2, 3], "b": [1, 0, 5]}))
    assert table["r_squared"].isna().all()
    assert set(table["note"]) == {"too few cases"}


def test_equal_differences_are_no_test():
    pairs = pd.DataFrame({"a": [0.3, 0.7, 90.1], "group": 0}).eval("b = a + 0.1")
    assert paired_t(pairs, "a", "b", ["group"])[["t", "p"]].isna().all(axis=None)
    assert np.isnan(one_way(pairs[["a", "b"]].eval("c = a + 0.7"))["p"])


def test_a_cluster_per_case_gives_statsmodels_hc3():
    rng = np.random.default_rng(0)
    design, outcome = pd.DataFrame(rng.normal(size=(12, 3))), pd.Series(rng.normal(size=12))
    theirs = OLS(outcome, design).fit(cov_type="HC3", use_t=True)
    ours = least_squares(outcome, design, clusters=range(12))
    assert_allclose(ours[["se", "p"]], np.c_[theirs.bse, theirs.pvalues])
    assert_allclose(ours[["low", "high"]], theirs.conf_int())


def test_clusters_of_near_copies_keep_the_false_positives():
    rng, clusters, p = np.random.default_rng(0), np.repeat(range(8), 4), []
    for _ in range(200):
        x, y = rng.normal(size=(2, 8))[:, clusters] + rng.normal(0, 0.1, (2, 32))
        p.append(least_squares(pd.Series(y), pd.DataFrame({"x": x, "one": 1}), clusters)["p"]["x"])
    assert np.sum(np.array(p) < 0.05) <= stats.binom.ppf(0.999, 200, 0.05)


def test_a_regressor_may_be_called_intercept():
    x, y = map(pd.Series, np.random.default_rng(0).normal(size=(2, 9)))
    row = regress(y, pd.DataFrame({"intercept": x})).loc["intercept"]
    assert row["p"] == pytest.approx(stats.linregress(x, y).pvalue)
