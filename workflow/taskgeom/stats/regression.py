"""Least squares, by statsmodels."""

import numpy as np
import pandas as pd
import scipy  # which loads scipy.optimize on first use
from scipy.special import ncfdtr

ENDS = ["coefficient_low", "coefficient_high", "r_squared_low", "r_squared_high"]


def least_squares(outcome: pd.Series, design: pd.DataFrame, robust: bool = False) -> pd.DataFrame:
    """Return ``coefficient se t p low high r_squared``, with a row per column of the design.

    ``low high`` is the 95% interval. ``robust`` errors (HC3) allow for unequal variances.
    """
    # This takes a second to import, and few jobs need it.
    from statsmodels.regression.linear_model import OLS

    fit = OLS(outcome, design).fit(cov_type="HC3" if robust else "nonrobust", use_t=True)
    low, high = fit.conf_int().to_numpy().T
    table = {"coefficient": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues}
    return pd.DataFrame(table).assign(low=low, high=high, r_squared=fit.rsquared)


def regress(outcome: pd.Series, regressors: pd.DataFrame, robust: bool = False) -> pd.DataFrame:
    """Return ``coefficient se t p r_squared n note``, and ENDS of 95% intervals, by regressor.

    A coefficient is the change in the outcome per SD of its regressor. A constant regressor is
    dropped, and its row says so. Too few cases, or a constant outcome, give no fit and a note.
    ``robust`` errors, as in `least_squares`, need one case more.
    """
    varying, columns = regressors.loc[:, regressors.nunique() > 1], ["coefficient", "se", "t", "p"]
    if len(outcome) < varying.shape[1] + 2 + robust or outcome.nunique() < 2:
        note = "constant outcome" if outcome.nunique() < 2 else "too few cases"
        missing = pd.DataFrame(np.nan, regressors.columns, [*columns, "r_squared"])
        return missing.assign(n=len(outcome), note=note, **dict.fromkeys(ENDS, np.nan))
    design = ((varying - varying.mean()) / varying.std()).assign(intercept=1.0)
    fit = least_squares(outcome, design, robust)
    notes = ["" if name in varying else "constant, so dropped" for name in regressors]
    r_squared, fit = fit["r_squared"].iloc[0], fit.reindex(regressors.columns)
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
