"""Correlations across cases, and how much they depend on who is in the sample."""

import numpy as np
import pandas as pd
import scipy  # which loads scipy.stats on first use
from numpy.typing import ArrayLike, NDArray

BOOTSTRAPS = 10_000
MIN_CASES = 5


def rank_correlation(x: ArrayLike, y: ArrayLike, method: str) -> tuple[float, float]:
    """Return the ``kendall`` or ``spearman`` correlation and its p, over complete pairs."""
    pairs = np.array([x, y], dtype=float)
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if pairs.shape[1] < 2 or not np.ptp(pairs, axis=1).all():
        return np.nan, np.nan
    test = {"kendall": scipy.stats.kendalltau, "spearman": scipy.stats.spearmanr}[method]
    result = test(*pairs)
    return result.statistic, result.pvalue


def spearman_interval(rho: float, cases: int) -> tuple[float, float]:
    """Return rho's 95% interval, by Fisher's z with the error of Bonett and Wright (2000)."""
    if cases < MIN_CASES:
        return np.nan, np.nan
    shift = np.tanh(scipy.stats.norm.isf(0.025) * np.sqrt((1 + rho**2 / 2) / (cases - 3)))
    return (rho - shift) / (1 - rho * shift), (rho + shift) / (1 + rho * shift)


def correlate(x: pd.Series, y: pd.Series) -> dict[str, float]:
    """Return Pearson's ``r p n`` over the entries that have both values, and ``low high``.

    Those are r's 95% interval, by Fisher's z.
    """
    pairs = pd.concat([x, y], axis=1).dropna().to_numpy()
    if len(pairs) < 3 or (np.ptp(pairs, axis=0) == 0).any():
        return {"r": np.nan, "p": np.nan, "n": len(pairs), "low": np.nan, "high": np.nan}
    result = scipy.stats.pearsonr(*pairs.T)
    low, high = result.confidence_interval()
    return {"r": result.statistic, "p": result.pvalue, "n": len(pairs), "low": low, "high": high}


def pearson(x: NDArray[np.floating], y: NDArray[np.floating]) -> NDArray[np.float64]:
    """Correlate along the last axis. Values that do not vary give NaN."""
    a, b = (values - values.mean(axis=-1, keepdims=True) for values in (x, y))
    size = np.sqrt((a**2).sum(axis=-1) * (b**2).sum(axis=-1))
    varies = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
    return np.asarray((a * b).sum(axis=-1) / np.where(varies, size, np.nan))


def robust_correlation(x: pd.Series, y: pd.Series, rng: np.random.Generator) -> dict[str, float]:
    """Return Pearson's ``r p n``, and how far they move.

    ``low high`` is the 95% percentile bootstrap interval. ``loo_low loo_high`` is the range of r,
    and ``loo_p`` the largest p, when each case is left out in turn.
    """
    pairs = pd.concat([x, y], axis=1, keys=["x", "y"]).dropna()
    result = correlate(pairs["x"], pairs["y"])
    if len(pairs) < MIN_CASES or np.isnan(result["r"]):
        return result | dict.fromkeys(["low", "high", "loo_low", "loo_high", "loo_p"], np.nan)
    drawn = rng.integers(len(pairs), size=(BOOTSTRAPS, len(pairs)))
    low, high = np.nanquantile(pearson(*pairs.to_numpy().T[:, drawn]), [0.025, 0.975])
    rest = pd.DataFrame(correlate(pairs["x"].drop(case), pairs["y"]) for case in pairs.index)
    extremes = {"loo_low": rest["r"].min(), "loo_high": rest["r"].max(), "loo_p": rest["p"].max()}
    return result | {"low": low, "high": high} | extremes
