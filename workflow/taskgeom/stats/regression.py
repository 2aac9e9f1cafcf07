"""Least squares, by statsmodels."""

import numpy as np
import pandas as pd
import scipy  # which loads scipy.optimize on first use
from numpy.typing import ArrayLike
from scipy.special import ncfdtr, stdtr

from taskgeom.stats.group import critical_t

ENDS = ["coefficient_low", "coefficient_high", "r_squared_low", "r_squared_high"]


def least_squares(
    outcome: pd.Series, design: pd.DataFrame, clusters: ArrayLike | None = None
) -> pd.DataFrame:
    """Return ``coefficient se t p low high r_squared``, with a row per column of the design.

    ``low high`` is the 95% interval. With ``clusters`` (cases,), the errors come from leaving out
    each cluster in turn. They allow for unequal variances, and for cases of one cluster that are
    alike. If each case is its own cluster, they are HC3. Too few clusters give NaN.
    """
    # This takes a second to import, and few jobs need it.
    from statsmodels.regression.linear_model import OLS

    fit = OLS(outcome, design).fit()
    se, df = fit.bse, fit.df_resid
    if clusters is not None:
        others = np.unique(clusters)[:, None] != np.asarray(clusters)
        x, y = design.to_numpy(float), outcome.to_numpy(float)
        changes = np.array([_refit(x[kept], y[kept]) for kept in others]) - fit.params.to_numpy()
        se, df = np.sqrt((changes**2).sum(axis=0)), min(df, len(others) - 1)
    table = pd.DataFrame({"coefficient": fit.params, "se": se})
    t, margin = table["coefficient"] / table["se"], critical_t(df) * table["se"]
    ends = {"low": table["coefficient"] - margin, "high": table["coefficient"] + margin}
    return table.assign(t=t, p=2 * stdtr(df, -t.abs()), **ends, r_squared=fit.rsquared)


def _refit(design: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """Return the coefficients, with NaN for any that these cases do not determine."""
    coefficients, _, rank, _ = np.linalg.lstsq(design, outcome)
    used = design.any(axis=0)
    return np.where(used & (rank == used.sum()), coefficients, np.nan)


def regress(
    outcome: pd.Series, regressors: pd.DataFrame, clusters: ArrayLike | None = None
) -> pd.DataFrame:
    """Return ``coefficient se t p r_squared n note``, and ENDS of 95% intervals, by regressor.

    A coefficient is the change in the outcome per SD of its regressor. A constant regressor is
    dropped, and its row says so. Too few cases, or a constant outcome, give no fit and a note.
    ``clusters`` are those of `least_squares`.
    """
    varying, columns = regressors.loc[:, regressors.nunique() > 1], ["coefficient", "se", "t", "p"]
    if len(outcome) < varying.shape[1] + 2 or outcome.nunique() < 2:
        note = "constant outcome" if outcome.nunique() < 2 else "too few cases"
        missing = pd.DataFrame(np.nan, regressors.columns, [*columns, "r_squared"])
        return missing.assign(n=len(outcome), note=note, **dict.fromkeys(ENDS, np.nan))
    design = (varying - varying.mean()) / varying.std()
    design.insert(design.shape[1], "intercept", 1.0, allow_duplicates=True)
    fit = least_squares(outcome, design, clusters)
    notes = ["" if name in varying else "constant, so dropped" for name in regressors]
    r_squared, fit = fit["r_squared"].iloc[0], fit.iloc[:-1].reindex(regressors.columns)
    ends = fit["low"], fit["high"], *r_squared_interval(r_squared, len(outcome), varying.shape[1])
    return fit[columns].assign(
        r_squared=r_squared, n=len(outcome), note=notes, **dict(zip(ENDS, ends, strict=True))
    )


def r_squared_interval(r_squared: float, cases: int, regressors: int) -> tuple[float, float]:
    """Return the 95% interval of the share that fixed regressors explain, by the noncentral F."""
    if not (regressors and r_squared < 1 - 1e-6):
        return r_squared, r_squared
    freedom = regressors, cases - regressors - 1
    ratio = r_squared / (1 - r_squared) * freedom[1] / freedom[0]

    def excess(noncentrality: float, tail: float) -> float:
        return float(np.nan_to_num(ncfdtr(*freedom, noncentrality, ratio))) - tail

    # SciPy's own inverse stops at 10,000, which a close fit exceeds.
    most = 10 * regressors * ratio + 100
    low, high = (
        scipy.optimize.brentq(excess, 0, most, (tail,), rtol=1e-6) if excess(0, tail) > 0 else 0.0
        for tail in (0.975, 0.025)
    )
    return low / (low + cases), high / (high + cases)
