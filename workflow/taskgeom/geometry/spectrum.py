"""Dimensionality from singular values."""

import numpy as np
from numpy.typing import NDArray

# Single-precision patterns that differ by less than this share of their size are the same pattern.
ROUNDING = 1e-6


def participation_ratio(
    patterns: NDArray[np.floating], centre: bool = True, square: bool = False
) -> float:
    """Return (sum s)^2 / sum s^2 over the singular values s of (conditions, features).

    With ``square``, s are their squares, as for a covariance matrix. Patterns that do not vary span
    nothing, and give 0 rather than the ratio of rounding noise.
    """
    matrix = patterns.astype(np.float64)
    size = np.linalg.norm(matrix)
    if centre:
        matrix -= matrix.mean(axis=0)
    if np.linalg.norm(matrix) <= ROUNDING * size:
        return 0.0
    # The smaller Gram matrix has the squared singular values, at a fraction of an SVD's cost.
    tall = matrix if len(matrix) >= matrix.shape[1] else matrix.T
    squares = np.linalg.eigvalsh(tall.T @ tall)
    squares = squares[squares > len(squares) * np.finfo(float).eps * squares[-1]]
    values = squares if square else np.sqrt(squares)
    return float(values.sum() ** 2 / (values**2).sum())


def effective_rank(patterns: NDArray[np.floating]) -> NDArray[np.float64]:
    """Return exp(entropy) of the shares of variance in (..., trials, features), shape (...).

    This is Roy and Vetterli's (2007) measure, on the covariance. Patterns that do not vary give 0.
    """
    return _perplexity(_variance_shares(patterns))


def dimensionalities(patterns: NDArray[np.floating]) -> tuple[float, float]:
    """Return the effective rank and the covariance's participation ratio, from one spectrum."""
    shares = _variance_shares(patterns)
    return float(_perplexity(shares)), float(1 / (shares @ shares)) if shares.any() else 0.0


def span(patterns: NDArray[np.floating]) -> NDArray[np.float64]:
    """Give (trials, features) in at most as many coordinates as trials, with the same distances."""
    points = patterns.astype(np.float64)
    return points if len(points) >= points.shape[1] else np.transpose(np.linalg.qr(points.T, "r"))


def _variance_shares(patterns: NDArray[np.floating]) -> NDArray[np.float64]:
    matrix = patterns.astype(np.float64)
    size = (matrix**2).sum(axis=(-2, -1))
    matrix -= matrix.mean(axis=-2, keepdims=True)
    tall = matrix if matrix.shape[-2] >= matrix.shape[-1] else matrix.mT
    variances = np.linalg.eigvalsh(tall.mT @ tall).clip(0)
    total = variances.sum(axis=-1)
    return np.asarray(variances / np.where(total > ROUNDING**2 * size, total, np.inf)[..., None])


def _perplexity(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    entropy = -(shares * np.log(shares.clip(1e-300))).sum(axis=-1)
    return np.asarray(np.exp(entropy) * shares.any(axis=-1))
