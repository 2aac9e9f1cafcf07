"""Least squares on standardised regressors."""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS


def regress(outcome: pd.Series, regressors: pd.DataFrame) -> pd.DataFrame:
    """Return ``coefficient se t p r_squared n note``, indexed by regressor.

    A coefficient is the change in the outcome per SD of its regressor. A constant regressor is
    dropped, and its row says so. Too few cases, or a constant outcome, give no fit and a note.
    """
    varying = regressors.loc[:, regressors.nunique() > 1]
    if len(outcome) < varying.shape[1] + 2 or outcome.nunique() < 2:
        missing = dict.fromkeys(["coefficient", "se", "t", "p", "r_squared"], np.nan)
        note = "constant outcome" if outcome.nunique() < 2 else "too few cases"
        return pd.DataFrame(missing, regressors.columns).assign(n=len(outcome), note=note)
    design = ((varying - varying.mean()) / varying.std()).assign(intercept=1.0)
    fit = OLS(outcome, design).fit()
    table = pd.DataFrame(
        {"coefficient": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues}
    ).reindex(regressors.columns)
    notes = ["" if name in varying else "constant, so dropped" for name in regressors]
    return table.assign(r_squared=fit.rsquared, n=len(outcome), note=notes)
