"""How large one effect is against another in the same cases, and whether they are equivalent."""

import numpy as np
import pandas as pd
from scipy import stats

EQUIVALENT = (0.8, 1.25)  # the ratios that count as the same size
SHARE = ["share", "share_low", "share_high"]  # a ratio's columns, in a table that has a mean too


def ratio_of_means(x: pd.Series, y: pd.Series, level: float = 0.95) -> dict[str, float]:
    """Return ``mean low high n``: mean(x) / mean(y), with Fieller's interval for paired values.

    Unless y is clearly above 0, there is no effect to take a share of, and all three are NaN.
    """
    pairs = pd.concat([x, y], axis=1).dropna().to_numpy()
    result = {"mean": np.nan, "low": np.nan, "high": np.nan, "n": len(pairs)}
    if len(pairs) > 1:
        means, t = pairs.mean(axis=0), stats.t.isf((1 - level) / 2, len(pairs) - 1)
        # The ends are the r at which the mean of x - r y is just significant: a quadratic in r.
        (c, b), (_, a) = np.outer(means, means) - t**2 * np.cov(pairs.T) / len(pairs)
        if a > 0 and means[1] > 0:
            root = np.sqrt(max(b**2 - a * c, 0))
            result |= {"mean": means[0] / means[1], "low": (b - root) / a, "high": (b + root) / a}
    return result


def share_of(x: pd.Series, y: pd.Series) -> dict[str, float]:
    """Return `ratio_of_means` and its 95% interval under the names of SHARE."""
    ratio = ratio_of_means(x, y)
    return dict(zip(SHARE, (ratio["mean"], ratio["low"], ratio["high"]), strict=True))


def equivalence(x: pd.Series, y: pd.Series) -> dict[str, float]:
    """Add ``p`` of two one-sided t-tests to the 90% interval of `ratio_of_means`.

    p is under 0.05 just if that interval lies within EQUIVALENT. With a fixed margin in place of a
    ratio, any two effects that are both near 0 would pass.
    """
    margins = pd.concat([x - EQUIVALENT[0] * y, EQUIVALENT[1] * y - x], axis=1).dropna()
    t = (margins.mean() / margins.sem()).min(skipna=False)
    return ratio_of_means(x, y, 0.9) | {"p": stats.t.sf(t, len(margins) - 1)}
