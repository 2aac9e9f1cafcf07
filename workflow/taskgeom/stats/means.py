"""The mean of scores that have gaps."""

import numpy as np
from numpy.typing import NDArray


def mean_of_known(scores: NDArray[np.float64], axis: int | tuple[int, ...]) -> NDArray[np.float64]:
    """Average the scores that are not NaN. Where none is, the mean is NaN too."""
    counts = (~np.isnan(scores)).sum(axis=axis)
    return np.asarray(np.nansum(scores, axis=axis) / np.where(counts, counts, np.nan))
