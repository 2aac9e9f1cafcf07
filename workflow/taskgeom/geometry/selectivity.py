"""What each feature codes, and where the cells' means go over time."""

import numpy as np

from taskgeom.geometry.dataset import ROUNDING, Dataset, Labels, Patterns, Values, class_means
from taskgeom.geometry.dichotomies import INTERACTION, additive_code
from taskgeom.geometry.halves import half_means

AXES = 3


def variance_shares(data: Dataset) -> dict[str, Values]:
    """Return the share of each feature's variance that each factor and their interaction explain.

    The cells count equally. Each effect is the product of its estimates in two halves of the folds,
    so noise adds nothing to it on average, and it can be negative. A factor has what the others do
    not explain, and NaN if it cannot be told from the folds' baselines.
    """
    design, (first, second, linked, _) = data.design, half_means(data)
    contrasts = np.diag(linked.diagonal()) - linked / linked.sum(axis=1, keepdims=True).clip(1)

    def projector(terms: Values) -> Values:
        explained = contrasts @ terms
        sizes, axes = np.linalg.eigh(explained @ explained.T)
        return np.asarray(axes[:, sizes > ROUNDING] @ axes[:, sizes > ROUNDING].T)

    def variance(along: Values) -> Values:
        if np.trace(along) < 0.5:
            return np.full(first.shape[-1], np.nan)
        return np.asarray((along @ first * second).sum(axis=1).mean(axis=0) / np.trace(linked))

    code = additive_code(design.shape)
    factor, additive = np.repeat([*design.sizes], design.shape), projector(code)
    effects = {
        name: variance(additive - projector(code[:, factor != name])) for name in design.sizes
    }
    if len(effects) > 1:
        effects[INTERACTION] = variance(contrasts - additive)
    freedom = len(data.folds) - len(np.unique(design.cells))
    total = (data.residuals() ** 2).sum(axis=0) / max(1, freedom) + variance(contrasts).clip(0)
    return {name: effect / np.where(total > 0, total, np.nan) for name, effect in effects.items()}


def activation_patterns(patterns: Patterns, decisions: Values, weights: Values) -> Values:
    """Return how far each feature moves with each decoder's output (Haufe et al., 2014).

    A decoder's weights also cancel noise, and so do not say which features carry the code. These
    do. ``patterns`` are (trials, features), ``decisions`` (decoders, trials), and the trials'
    ``weights`` sum to 1. Returns (decoders, features), per SD of the output.
    """
    outputs = decisions - (decisions @ weights)[:, None]
    sd = np.sqrt(outputs**2 @ weights)
    return np.asarray((outputs * weights) @ patterns / np.where(sd > 0, sd, np.inf)[:, None])


def trajectories(data: Dataset) -> tuple[Labels, Values]:
    """Return the cells, and their means (cells, AXES, times) less the mean of all at each time.

    The means are those of the even folds, on the principal axes of the odd folds' means. Axes that
    had seen the same trials would set the cells apart even in noise.
    """
    halves = data.folds * 0 if data.noiseless else np.unique(data.folds, return_inverse=True)[1] % 2
    n_cells = int(np.prod(data.design.shape))
    parts = halves * n_cells + data.design.cells
    means = data.by_layer(lambda layer: class_means(layer.patterns, parts, 2 * n_cells))
    drawn, fitted = np.atleast_3d(means).reshape(2, n_cells, data.patterns.shape[-1], -1)
    fitted = drawn if data.noiseless else fitted
    cells = np.flatnonzero(~np.isnan(drawn + fitted).any(axis=(1, 2)))
    drawn, fitted = (
        part[cells] - part[cells].sum(axis=0) / max(1, len(cells)) for part in (drawn, fitted)
    )
    axes = np.zeros((AXES, drawn.shape[1]))
    found = np.linalg.svd(np.concatenate(fitted.mT) if len(cells) else axes, full_matrices=False)[2]
    axes[: len(found)] = found[:AXES]
    # An axis has no sign of its own, so each points along its largest weight.
    axes *= np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], 1))
    return cells, axes @ drawn
