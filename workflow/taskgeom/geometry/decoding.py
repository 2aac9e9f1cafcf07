"""What a classifier reads from patterns: decoding, CCGP and shattering.

Each returns accuracies from 0 to 1, one per labelling of the data, with any further axes that the
`Dataset` asks for. With ``balance_cells``, all cells of the design count equally, so that a factor
cannot be read from one that it correlates with. Without it, as in both papers, that is left to
chance.
"""

from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.dataset import Dataset, Design, Labels, Values
from taskgeom.stats.means import mean_of_known

MAX_CONTEXTS = 64


class Classifier(Protocol):
    """`svm.classifier.LinearSVM` or `centroids.NearestCentroid`."""

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        """Fit to ``train`` (problems, trials), and score on ``tests`` (tests, problems, trials).

        Each trial is tested by a fit that has not seen its fold. ``strata`` (problems, trials)
        divide the classes further, and are balanced too. Returns (tests, problems).
        """


class Problem(NamedTuple):
    """Each is (labellings, trials)."""

    train: Labels
    test: Labels
    strata: Labels | None


class Generalisation(NamedTuple):
    """Accuracies of the same classifiers, with chance at 0.5."""

    ccgp: Values  # (labellings,): in the context that they were not trained in
    within: Values  # (contexts, labellings): in each one that they were trained in


def accuracy(
    data: Dataset, classifier: Classifier, labels: Labels, strata: Labels | None = None
) -> Values:
    """Decode each row of ``labels`` (problems, trials). Returns (problems,)."""
    return np.asarray(classifier.transfer(data, labels, labels[None], strata)[0])


def decodable(data: Dataset, variable: str, balance_cells: bool) -> Problem:
    """Return what `decoding` trains on, tests on, and balances.

    To balance the cells, we use only those combinations of the other factors in which every level
    of this one occurs.
    """
    design, labels = data.design, data.labels(variable)
    train, names = np.where(design.trained, labels, -1), [factor.name for factor in design.named]
    others = [name for name in names if name != variable]
    strata = data.cells(names) if balance_cells and others else None
    if strata is not None and variable in design.sizes:
        complete = Design(design.named).where(design.trained).complete(variable)
        train = np.where(complete[data.cells(others)], train, -1)
    return Problem(
        train, np.where(design.tested, labels, -1) if design.has_roles else train, strata
    )


def decoding(
    data: Dataset, variable: str, classifier: Classifier, balance_cells: bool = True
) -> Values:
    """Decode the level of a factor or a derived variable. Chance is 1 / levels."""
    train, test, strata = decodable(data, variable, balance_cells)
    return np.asarray(classifier.transfer(as_trials(data, variable), train, test[None], strata)[0])


def as_trials(data: Dataset, variable: str) -> Dataset:
    """Give states without noise folds to decode a factor in: each of its contexts in turn.

    A derived variable has no such contexts, and is decoded from the very states that were learnt.
    """
    if not data.noiseless or variable not in data.design.sizes:
        return data
    others = data.design.others(variable)
    return replace(data, folds=data.cells(others)[0] if others else data.folds, noiseless=False)


def contexts_of(data: Dataset, variable: str) -> NDArray[np.bool_]:
    """Mark the trials of each context: (contexts, labellings, trials).

    A factor's contexts are the combinations of the other factors. A derived variable has no such
    pairing of cells, so its contexts are all ways to take one cell of each level, or MAX_CONTEXTS
    of them at random.
    """
    if variable in data.design.sizes:
        context = data.cells(data.design.others(variable))
        return np.asarray(context == np.arange(max(2, context.max() + 1))[:, None, None])
    sides = cells_by_level(data.design, variable)
    if prod(map(len, sides)) <= MAX_CONTEXTS:
        chosen = np.array([*product(*sides)])
    else:
        rng = np.random.default_rng(0)
        chosen = np.transpose([rng.permutation(np.resize(side, MAX_CONTEXTS)) for side in sides])
    return np.array([np.isin(data.cells(), context) for context in chosen])


def cells_by_level(design: Design, variable: str) -> list[Labels]:
    """List the cells of each level of a derived variable."""
    _, codes, levels = design.variable(variable)
    return [np.flatnonzero(codes == level) for level in range(len(levels))]


def _by_context(
    data: Dataset, variable: str, balance_cells: bool
) -> tuple[Labels, Labels, Labels | None]:
    """Return the problems of each level against the rest, the same in each context, and strata."""
    labels, contexts = data.labels(variable), contexts_of(data, variable)
    sides = against_the_rest(labels, len(data.design.variable(variable).levels))

    def rows(values: Labels) -> Labels:
        return np.broadcast_to(values, sides.shape).reshape(-1, sides.shape[-1])

    if variable in data.design.sizes:
        cells = labels * len(contexts) + contexts.argmax(axis=0)
    else:
        cells = data.cells()
    tests = np.array([rows(np.where(context[:, None], sides, -1)) for context in contexts])
    return rows(sides), tests, rows(cells[:, None]) if balance_cells else None


def ccgp(
    data: Dataset,
    variable: str,
    classifier: Classifier,
    balance_cells: bool = True,
    within: bool = True,
) -> Generalisation:
    """Measure cross-condition generalisation performance (Bernardi et al., 2020).

    Each level of the ``variable`` is learnt against the rest outside one of its `contexts_of`, and
    tested in it. A score that no fold can give is left out. ``within`` is NaN unless it is asked
    for, and for a derived variable, whose contexts overlap.
    """
    sides, tests, strata = _by_context(data, variable, balance_cells)
    apart = within and variable in data.design.sizes
    transfers = []
    for left_out in tests:
        train = np.where(left_out < 0, sides, -1)
        transfers.append(
            classifier.transfer(data, train, tests if apart else left_out[None], strata)
        )
    scores = np.array(transfers)
    # Left out, tested, labellings, levels, and any further axes.
    scores = scores.reshape(*scores.shape[:2], len(data.labels(variable)), -1, *scores.shape[3:])
    new = np.eye(len(tests), dtype=bool) if apart else np.ones((len(tests), 1), dtype=bool)
    new = np.expand_dims(new, [*range(2, scores.ndim)])
    return Generalisation(
        ccgp=mean_of_known(np.where(new, scores, np.nan), axis=(0, 1, 3)),
        within=mean_of_known(np.where(new, np.nan, scores), axis=(0, 3)),
    )


def between_contexts(data: Dataset, factor: str, classifier: Classifier) -> Values:
    """Train as `ccgp` does, but in one context alone. Returns (trained in, tested in)."""
    _, tests, strata = _by_context(data, factor, balance_cells=True)
    scores = np.array([classifier.transfer(data, train, tests, strata) for train in tests])
    return mean_of_known(scores, axis=2)


def shattering(
    data: Dataset, sides: Labels, classifier: Classifier, balance_cells: bool = True
) -> Values:
    """Decode the ``sides`` (dichotomies, cells) of `dichotomies.list_dichotomies`.

    Chance is 0.5. Returns (dichotomies, labellings).
    """
    cells = data.cells()
    labels = sides.astype(np.int8)[:, cells].reshape(-1, cells.shape[-1])
    strata = np.tile(cells, (len(sides), 1)) if balance_cells else None
    scores = accuracy(data, classifier, labels, strata)
    return scores.reshape(len(sides), -1, *scores.shape[1:])


def against_the_rest(labels: Labels, n_levels: int) -> Labels:
    """Turn (..., trials) into 1 for each level and 0 for the rest: (..., levels, trials).

    Two levels give one row, since the other would be its mirror image.
    """
    positives = np.arange(n_levels) if n_levels > 2 else np.array([1])
    return np.asarray(labels[..., None, :] == positives[:, None], dtype=np.int16)
