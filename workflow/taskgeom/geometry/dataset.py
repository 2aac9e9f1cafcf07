"""What every measure takes: patterns, their design, and the folds to test on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from taskgeom.geometry import stored

Labels = NDArray[np.integer]  # levels from 0, with -1 for a trial that is left out
Patterns = NDArray[np.floating]
Values = NDArray[np.float64]

# Single-precision patterns that differ by less than this share of their size are the same pattern.
ROUNDING = 1e-6
# A sparse matrix is multiplied as a dense one if more than one value in so many is not 0.
DENSE = 50

# Two factors that no user names. One tells the trials to train on from those to test on,
# by its levels. The other has a single level, and stands in where there is no factor.
ROLE, NO_FACTOR = "trained or tested", "no factor"
TRAINED, TESTED, BOTH = "trained", "tested", "trained and tested"


class Column(NamedTuple):
    """A label per trial: ``codes`` (trials,) index ``levels``."""

    name: str
    codes: Labels
    levels: list[str]


@dataclass(frozen=True)
class Design:
    """Each trial's level of each factor. A cell is one combination of levels.

    ``blocks`` (trials,) are the runs of trials that a null must keep whole, if they are known.
    ``derived`` variables follow from the factors, and have their codes by cell and not by trial.
    ``continuous`` variables have a number per trial, and ``models`` a distance (cells, cells).
    A regression does not train on the ``gap`` trials before and after a held-out fold.
    """

    factors: list[Column]
    blocks: Labels | None = None
    derived: tuple[Column, ...] = ()
    continuous: Mapping[str, Values] = field(default_factory=dict)
    models: Mapping[str, Values] = field(default_factory=dict)
    gap: int = 0

    @classmethod
    def of(cls, columns: Mapping[str, Any]) -> Self:
        """Make a factor of each column (trials,), with its levels in order of appearance."""
        factors = []
        for name, values in columns.items():
            codes, levels = pd.factorize(pd.Series(values))
            factors.append(Column(name, codes, [*map(str, levels)]))
        return cls(factors)

    @classmethod
    def joined(cls, parts: Sequence["Design"]) -> Self:
        """Put designs that `where` took from one back together, one after another."""
        codes = np.hstack([part.codes for part in parts])
        factors = [f._replace(codes=row) for f, row in zip(parts[0].factors, codes, strict=True)]
        blocks = [part.blocks for part in parts if part.blocks is not None]
        joined = np.concatenate(blocks) if blocks else None
        return cls(factors, joined, parts[0].derived, models=parts[0].models)

    @property
    def named(self) -> list[Column]:
        """The factors that are the user's own."""
        return [factor for factor in self.factors if factor.name not in (ROLE, NO_FACTOR)]

    @property
    def has_roles(self) -> bool:
        """Whether the trials to train on and those to test on were chosen apart."""
        return ROLE in self.sizes

    @property
    def trained(self) -> NDArray[np.bool_]:
        return self._lacks_role(TESTED)

    @property
    def tested(self) -> NDArray[np.bool_]:
        return self._lacks_role(TRAINED)

    def _lacks_role(self, role: str) -> NDArray[np.bool_]:
        if not self.has_roles:
            return np.ones(len(self.factors[0].codes), dtype=bool)
        _, codes, levels = self.variable(ROLE)
        return np.asarray(np.not_equal(levels, role)[codes])

    @property
    def sizes(self) -> dict[str, int]:
        """Each factor's number of levels."""
        return {factor.name: len(factor.levels) for factor in self.factors}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.sizes.values())

    @property
    def codes(self) -> Labels:
        """(factors, trials)."""
        return np.array([factor.codes for factor in self.factors])

    @cached_property
    def cells(self) -> Labels:
        """Each trial's cell. The last factor changes fastest."""
        return np.asarray(np.ravel_multi_index(tuple(self.codes), self.shape))

    @property
    def cells_in_any_role(self) -> Labels:
        """The same, without telling the trials to train on from those to test on."""
        factors = [factor for factor in self.factors if factor.name != ROLE]
        return Design(factors).cells if factors else self.cells

    def where(self, chosen: NDArray[Any]) -> "Design":
        """Keep some trials, given by a mask or by their numbers."""
        factors = [factor._replace(codes=factor.codes[chosen]) for factor in self.factors]
        blocks = None if self.blocks is None else self.blocks[chosen]
        continuous = {name: values[chosen] for name, values in self.continuous.items()}
        return replace(self, factors=factors, blocks=blocks, continuous=continuous)

    def variable(self, name: str) -> Column:
        """Return a factor or a derived variable."""
        return next(column for column in (*self.factors, *self.derived) if column.name == name)

    def labels(self, name: str) -> Labels:
        """Return each trial's level of a variable. A continuous one is split at its median."""
        if name in self.continuous:
            values = self.continuous[name]
            above = values > np.median(values)
            return np.asarray(above if above.any() else values > values.min()).astype(int)
        codes = self.variable(name).codes
        return codes if name in self.sizes else codes[self.cells]

    def others(self, factor: str) -> list[str]:
        """Name all factors but one."""
        return [name for name in self.sizes if name != factor]

    def varying_within(self, groups: Labels) -> list[Column]:
        """Return the factors that have several levels in at least one of the groups (trials,)."""
        _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
        first = firsts[group]  # of each trial's group
        return [factor for factor in self.factors if (factor.codes != factor.codes[first]).any()]

    def complete(self, factor: str) -> NDArray[np.bool_]:
        """Say in which combinations of the other factors every level of ``factor`` occurs.

        In the rest, the other factors give its level away.
        """
        occurs = np.zeros(self.shape, dtype=bool)
        occurs[tuple(self.codes)] = True
        return np.ravel(occurs.all(axis=[*self.sizes].index(factor)))


@dataclass(frozen=True)
class Dataset:
    """Patterns, with their design and folds.

    Args:
        patterns: (trials, features), all finite. Or a stack (layers, trials, features) of patterns
            of the same trials, such as a layer per time or per searchlight. A measure of labels
            then has a further axis, with a value per layer. Very many patterns are `stored.Stored`,
            which a classifier and `layers` read piece by piece.
        design: The true labels.
        folds: (trials,), numbers from 0. Each fold is left out of training in turn.
        weights: How much each fold counts, by its number. Without them, all count equally.
        labellings: (factors, labellings, trials), to be measured in place of the true labels. A
            measure returns a value per labelling, so that a whole null takes one call.
        orders: (labellings, trials), whose continuous values each trial takes in place of its own.
        across_layers: Whether each layer's classifier is tested on every layer. A classifier's
            values then have two further axes: where it was trained, and where it was tested.
        by_fold: Whether a classifier's values have a last axis, with that of all folds and then
            that of each.
        noiseless: Whether the patterns are exact, as a model's states are, with one row per cell.
            There is then one fold, and measures take the plain means.

    Example:
        >>> data = Dataset(np.eye(4), Design.of({"hand": ["L", "R", "L", "R"]}), np.arange(4) // 2)
        >>> data.labels("hand")
        array([[0, 1, 0, 1]])
    """

    patterns: Patterns
    design: Design
    folds: Labels
    weights: Mapping[int, float] | None = None
    labellings: Labels | None = None
    orders: Labels | None = None
    across_layers: bool = False
    by_fold: bool = False
    noiseless: bool = False

    def __post_init__(self) -> None:
        labels = self.design.factors[0].codes
        if not self.patterns.shape[-2] == len(labels) == len(self.folds):
            raise ValueError(
                f"Patterns {self.patterns.shape}, labels {labels.shape} and folds "
                f"{self.folds.shape} disagree on the number of trials."
            )

    def labels(self, factor: str) -> Labels:
        """Return the levels of a factor or a derived variable: (labellings, trials)."""
        if factor not in self.design.sizes:
            return self.design.variable(factor).codes[self.cells()]
        at = [*self.design.sizes].index(factor)
        true = self.design.factors[at].codes[None]
        return true if self.labellings is None else self.labellings[at]

    def values(self, variable: str) -> Values:
        """Return a continuous variable: (labellings, trials)."""
        true = self.design.continuous[variable]
        if self.orders is None:
            return true[None]
        # A value that moves to another cell takes only its distance from its own cell's mean along.
        cells = self.design.cells
        means = class_means(true[:, None], cells, cells.max() + 1)[cells, 0]
        return np.asarray(true[self.orders] + (means - means[self.orders]))

    def cells(self, factors: Sequence[str] | None = None) -> Labels:
        """Number the combinations of some factors' levels, or of all: (labellings, trials)."""
        sizes = self.design.sizes
        names = sizes if factors is None else factors
        labels = tuple(map(self.labels, names))
        return np.asarray(np.ravel_multi_index(labels, [sizes[name] for name in names]))

    def weight(self, fold: int) -> float:
        """Return how much a fold counts."""
        return 1.0 if self.weights is None else self.weights[fold]

    def conditions(self, factor: str | None) -> Patterns:
        """Return the mean pattern of each true level of a factor, or without one, every trial."""
        if factor is None:
            return self.patterns
        column = next(column for column in self.design.factors if column.name == factor)
        return class_means(self.patterns, column.codes, len(column.levels))

    def where(self, chosen: NDArray[Any]) -> "Dataset":
        """Keep some trials, given by a mask or by their numbers."""
        labellings = None if self.labellings is None else self.labellings[..., chosen]
        return Dataset(
            patterns=stored.of_trials(self.patterns, chosen),
            design=self.design.where(chosen),
            folds=self.folds[chosen],
            weights=self.weights,
            labellings=labellings,
            across_layers=self.across_layers,
            by_fold=self.by_fold,
            noiseless=self.noiseless,
        )

    def pieces(self) -> Iterator[Self]:
        """Yield the data with its patterns as an array, which for very many takes several."""
        *stack, trials, features = self.patterns.shape
        size = max(1, stored.PIECE // (trials * features))
        for start in range(0, stack[0] if stack else 1, size):
            piece = stored.read(self.patterns, slice(start, start + size))
            yield replace(self, patterns=piece, across_layers=False)

    def layers(self) -> Iterator[Self]:
        """Yield each layer of a stack in double precision, or else the only one."""
        for piece in self.pieces():
            for patterns in piece.patterns if piece.patterns.ndim == 3 else [piece.patterns]:
                yield replace(piece, patterns=patterns.astype(np.float64))

    @cached_property
    def products(self) -> Values:
        """The inner products of the centred patterns: (layers, trials, trials)."""
        stack = self.patterns.reshape(-1, *self.patterns.shape[-2:])
        points = stack - stack.mean(axis=1, dtype=np.float64, keepdims=True)
        return np.asarray(points @ points.mT)

    def by_layer(self, measure: Callable[[Self], Any]) -> Values:
        """Apply a measure that takes no stack. A stack's layers become the result's last axis."""
        values = np.stack([np.asarray(measure(layer)) for layer in self.layers()], axis=-1)
        return values if self.patterns.ndim == 3 else values[..., 0]

    def residuals(self) -> Values:
        """Return each trial's pattern less the mean of its cell."""
        cells = self.design.cells
        return self.patterns - class_means(self.patterns, cells, cells.max() + 1)[cells]

    def standardised(self) -> Self:
        """Z-score each feature over all trials. One that is constant becomes 0."""
        centred = self.patterns - self.patterns.mean(axis=-2, dtype=np.float64, keepdims=True)
        sd = centred.std(axis=-2, keepdims=True)
        centred /= np.where(sd > 0, sd, np.inf)
        return replace(self, patterns=centred)

    def compact(self) -> Self:
        """Centre the patterns, and turn them into at most as many coordinates as trials.

        All distances stay, so a measure of distances and angles no longer slows with the features.
        """
        points = self.patterns - self.patterns.mean(axis=0, dtype=np.float64)
        wide = len(points) < points.shape[1]
        return replace(self, patterns=np.transpose(np.linalg.qr(points.T, "r")) if wide else points)


def along_trials(matrix: Any, patterns: Patterns) -> Values:
    """Return ``matrix @ patterns``, also for a sparse matrix and a stack."""
    if patterns.ndim == 2 or isinstance(matrix, np.ndarray):
        return np.asarray(matrix @ patterns)
    if matrix.nnz * DENSE > np.prod(matrix.shape):
        return np.asarray(matrix.toarray() @ patterns)
    flat = matrix @ patterns.swapaxes(0, 1).reshape(patterns.shape[1], -1)
    return np.asarray(flat).reshape(len(flat), len(patterns), -1).swapaxes(0, 1)


def class_sums(
    patterns: Patterns, labels: Labels, n_classes: int, weights: Values | None = None
) -> tuple[Values, Values]:
    """Sum (trials, features) by each row of ``labels`` (..., trials), with optional weights.

    Returns the sums (..., n_classes, features) and the classes' sizes (..., n_classes). The layers
    of a stack come first in the sums.
    """
    rows = labels.reshape(-1, patterns.shape[-2])
    used = rows.T >= 0
    trial, row = np.nonzero(used)
    classes, size = n_classes * row + rows[row, trial], n_classes * len(rows)
    shares = np.ones(len(trial)) if weights is None else weights.reshape(rows.shape)[row, trial]
    starts = np.append(0, used.sum(axis=1).cumsum())  # a column per trial needs no sorting
    sums = along_trials(csc_array((shares, classes, starts), shape=(size, rows.shape[1])), patterns)
    shape = (*labels.shape[:-1], n_classes)
    sizes = np.bincount(classes, shares, size).astype(np.float64)
    return sums.reshape(*patterns.shape[:-2], *shape, -1), sizes.reshape(shape)


def class_means(
    patterns: Patterns, labels: Labels, n_classes: int, weights: Values | None = None
) -> Values:
    """Average as `class_sums` sums. A class without trials has NaN."""
    sums, sizes = class_sums(patterns, labels, n_classes, weights)
    return sums / np.where(sizes > 0, sizes, np.nan)[..., None]


def less_first(patterns: Patterns, groups: Labels) -> Values:
    """Take each group's first trial from (..., trials, features).

    A feature that is constant in a group becomes exactly 0 there. Its mean would leave rounding
    errors, which z-scores would turn into noise.
    """
    _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
    return np.asarray(patterns - patterns[..., firsts[group], :])


def z_scores_per_session(
    patterns: Patterns, sessions: Labels, ddof: int = 0, constant: float = 0.0
) -> Values:
    """Z-score each feature of (trials, features) within each of the ``sessions`` (trials,).

    ``ddof`` is NumPy's. A feature becomes 0 in a session where its SD is at most ``constant``.

    Example:
        >>> z_scores_per_session(np.array([[1.0], [3.0], [7.0], [7.0]]), np.array([1, 1, 2, 2])).T
        array([[-1.,  1.,  0.,  0.]])
    """
    scores = np.empty(patterns.shape)
    for session in np.unique(sessions):
        trials = patterns[sessions == session]
        sd = trials.std(axis=0, ddof=ddof)
        deviations = trials - trials.mean(axis=0)
        scores[sessions == session] = deviations / np.where(sd > constant, sd, np.inf)
    return scores


def centred(patterns: Patterns, centre: bool) -> tuple[Values, np.ndarray]:
    """Centre (..., rows, features) on request, and say if more than rounding noise is left."""
    given = np.asarray(patterns, dtype=np.float64)
    matrix = given - given.mean(axis=-2, keepdims=True) if centre else given
    size, left = (np.vecdot(rows, rows).sum(axis=-1) for rows in (given, matrix))
    return matrix, left > ROUNDING**2 * size
