"""Warnings of what in a design, or in its noise, could pass for a code."""

import logging
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from taskgeom.errors import listing
from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import ROUNDING, Column, Dataset, Design, Labels, Values, class_sums
from taskgeom.geometry.nulls import Exchange, moving, smallest_p

log = logging.getLogger(__name__)

CLEAR, SLOW = 4, 3  # standard errors, for unequal and for slow noise
CORRELATED = 0.001  # a p-value
UNEQUAL = 1.2  # a ratio of SDs
SAME_LABELS = 0.9  # the share of copies that agree in their labels


def warn_of_gaps(design: Design, groups: Column) -> None:
    """Warn of cells that are missing or rare."""
    for factor in design.factors:
        if not (complete := design.complete(factor.name)).all():
            log.warning(
                "%s is confounded: only %d of the %d combinations of the other factors have all "
                "its levels. Decoding uses those alone, but shattering may reflect the others.",
                factor.name,
                complete.sum(),
                len(complete),
            )
    within = Design(design.varying_within(groups.codes))
    for name in (name for name in design.sizes if name not in within.sizes):
        log.warning(
            "%s never changes within a %s, so its own code cannot be told from their baselines and "
            "is n/a. It still serves as a context for the other factors.",
            name,
            groups.name,
        )
    if gaps := _gaps(within, groups):
        group, cells = next(iter(gaps.items()))
        log.warning(
            "%s %s lacks %s. Groups with a gap: %s. Each is left out of the scores that it lacks "
            "a class for.",
            groups.name,
            group,
            listing(cells, 4),
            listing(gaps),
        )
    counts = np.unique(design.cells, return_counts=True)[1]
    if 3 * counts.min() < np.median(counts):
        log.warning(
            "The rarest cell has %d trials and the typical one %d. Decoders learn from equally "
            "many of each, so consider leaving the rare level out.",
            counts.min(),
            np.median(counts),
        )


def _gaps(design: Design, groups: Column) -> dict[str, list[str]]:
    """Name the cells that each group lacks, for those that lack any."""
    names = np.array([" × ".join(cell) for cell in product(*(f.levels for f in design.factors))])
    occurs = np.zeros((len(groups.levels), len(names)), dtype=bool)
    occurs[groups.codes, design.cells] = True
    rows = zip(groups.levels, occurs, strict=True)
    return {group: names[~present].tolist() for group, present in rows if not present.all()}


def warn_of_null(design: Design, groups: Labels, exchanges: list[Exchange]) -> None:
    """Say which factors move in blocks, and which have too few orders for a small p."""
    for factor in design.varying_within(groups):
        (exchange,) = moving([[*design.sizes].index(factor.name)], design.codes, exchanges)
        if exchange.blocked:
            log.warning(
                "%s comes in %d blocks, which the null keeps whole. If the rows are only sorted, "
                "and not in order of time, set blocks to none.",
                factor.name,
                exchange.units.max() + 1,
            )
        if (floor := smallest_p(factor.codes, exchange)) > 0.01:
            log.warning(
                "%s has so few orders that its decoding cannot reach a p much under %.2g.",
                factor.name,
                floor,
            )


def warn_of_copies(data: Dataset, groups: Column, source: str) -> None:
    """Warn of trials that are in several groups, as after resampling before the split."""
    trials = pd.DataFrame({"group": groups.codes, "cell": data.design.cells})
    trials["pattern"] = [hash(row.tobytes()) for row in data.patterns]
    kinds = trials.groupby("pattern").transform("nunique")
    shared = kinds[kinds["group"] > 1]
    # Sparse counts are equal by chance too, but then whatever their labels are.
    if len(shared) and (shared["cell"] == 1).mean() > SAME_LABELS:
        copies = trials.index[trials["pattern"] == trials["pattern"][shared.index[0]]] + 1
        log.warning(
            "%s: %d trials have exact copies in another %s, such as the trials %s. A decoder is "
            "then tested on what it was trained on. If you resampled, do so within each %s.",
            source,
            len(shared),
            groups.name,
            listing(copies.astype(str), 4),
            groups.name,
        )


def warn_of_correlation(design: Design, source: str) -> None:
    """Warn if two factors go together, which matters to measures that do not balance the cells."""
    for first, second in combinations(design.factors, 2):
        counts = pd.crosstab(first.codes, second.codes).to_numpy()
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        chi_square = ((counts - expected) ** 2 / expected).sum()
        if min(counts.shape) > 1 and chdtrc(counts[1:, 1:].size, chi_square) < CORRELATED:
            log.warning(
                "%s: %s goes with %s, so a code for either can pass for one of the other.",
                source,
                first.name,
                second.name,
            )


def warn_of_unequal_noise(data: Dataset, source: str) -> None:
    """A linear decoder beats chance on noise alone, by calling all that is quiet one level."""
    cells = data.design.cells
    size = np.bincount(cells)[cells]
    noise = _noise(data)
    variances = np.vecdot(noise, noise)[size > 1] * (size / (size - 1).clip(1))[size > 1]
    for name, codes, levels in data.design.factors:
        by_level = pd.Series(variances).groupby(codes[size > 1])
        means, errors = by_level.mean(), by_level.sem()
        if means.empty:
            return
        noisy, quiet = int(means.idxmax()), int(means.idxmin())
        clear = means[noisy] - means[quiet] > CLEAR * np.hypot(errors[noisy], errors[quiet])
        if clear and (ratio := np.sqrt(means[noisy] / max(means[quiet], ROUNDING))) > UNEQUAL:
            log.warning(
                "%s: the noise's SD is %.1f times as large where %s is %s as where it is %s. "
                "Decoding, CCGP and shattering can beat chance on that alone.",
                source,
                ratio,
                name,
                levels[noisy],
                levels[quiet],
            )


def warn_of_dependence(sessions: Sequence[Dataset], fix: str) -> bool:
    """Say if trials share noise. Random folds suit only trials that are independent."""
    slow = sum(map(_is_slow, sessions))
    dependent = slow > len(sessions) / 10
    if dependent:
        log.warning(
            "Neighbouring trials share noise%s. If a level comes in runs, or early or late, random "
            "folds take that for a code. %s",
            f" in {slow} of {len(sessions)} sessions" if len(sessions) > 1 else "",
            fix,
        )
    return dependent


def warn_of_slow_noise(data: Dataset) -> bool:
    """Say if trials share noise, which lowers their dimensionality."""
    if slow := _is_slow(data):
        log.warning(
            "Neighbouring trials, or those of a group, share noise. That lowers the dimensionality "
            "even of independent features, so it gets no p-value."
        )
    return slow


def _is_slow(data: Dataset) -> bool:
    """Say if neighbours, or the trials of a fold, share noise."""
    cells, folds, noise = data.design.cells, data.folds, _noise(data)
    squares = np.vecdot(noise, noise)
    # Taking a cell's mean away makes its trials slightly opposed.
    opposed = squares / (np.bincount(cells)[cells] - 1).clip(1)
    neighbours = np.vecdot(noise[1:], noise[:-1]) + np.where(np.diff(cells) == 0, opposed[1:], 0)
    sums, sizes = class_sums(noise, folds, folds.max() + 1)
    cell_in_fold = combine(cells, folds)
    fellows = np.bincount(cell_in_fold)[cell_in_fold] - 1
    in_folds = (np.vdot(sums, sums) - squares.sum() + opposed @ fellows) / 2
    pairs = np.array([len(neighbours), sizes @ (sizes - 1) / 2])
    limits = SLOW * neighbours.std() * np.sqrt(pairs)
    # Without two trials in a fold, in_folds is only rounding.
    return bool(abs(neighbours.sum()) > limits[0] or in_folds > limits[1] > 0)


def _noise(data: Dataset) -> Values:
    """Return the residuals with each feature's SD at 1, or at 0 if it has only rounding."""
    noise = data.residuals()
    sd = noise.std(axis=0)
    noise /= np.where(sd > ROUNDING * data.patterns.std(axis=0), sd, np.inf)
    return noise
