"""What a classifier reads from patterns: decoding, CCGP and shattering.

Each returns accuracies from 0 to 1, one per labelling of the data. With ``balance_cells``, all
cells of the design count equally, so that a factor cannot be read from one that it correlates with.
Without it, as in both papers, that is left to chance.
"""

from typing import NamedTuple, Protocol

import numpy as np

from taskgeom.geometry.balance import mean_of_known
from taskgeom.geometry.dataset import Dataset, Labels, Values


class Classifier(Protocol):
    """`svm.LinearSVM` or `centroids.NearestCentroid`."""

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        """Fit to ``train`` (problems, trials), and score on ``tests`` (tests, problems, trials).

        Each trial is tested by a fit that has not seen its fold. ``strata`` (problems, trials)
        divide the classes further, and are balanced too. Returns (tests, problems).
        """


class Generalisation(NamedTuple):
    """Accuracies of the same classifiers, with chance at 0.5."""

    ccgp: Values  # (labellings,): in the context that they were not trained in
    within: Values  # (contexts, labellings): in each one that they were trained in


def accuracy(
    data: Dataset, classifier: Classifier, labels: Labels, strata: Labels | None = None
) -> Values:
    """Decode each row of ``labels`` (problems, trials). Returns (problems,)."""
    return classifier.transfer(data, labels, labels[None], strata).ravel()


def decoding(
    data: Dataset, factor: str, classifier: Classifier, balance_cells: bool = True
) -> Values:
    """Decode the level of a factor. Chance is 1 / levels.

    To balance the cells, we use only those combinations of the other factors in which every level
    of this one occurs.
    """
    labels, others = data.labels(factor), data.design.others(factor)
    if not (balance_cells and others):
        return accuracy(data, classifier, labels)
    usable = data.design.complete(factor)[data.cells(others)]
    return accuracy(data, classifier, np.where(usable, labels, -1), data.cells())


def ccgp(
    data: Dataset, factor: str, classifier: Classifier, balance_cells: bool = True
) -> Generalisation:
    """Measure cross-condition generalisation performance (Bernardi et al., 2020).

    A context is a combination of the other factors. Each level of ``factor`` is learnt against the
    rest in all contexts but one, and tested in each. A score that no fold can give is left out.
    """
    labels, context = data.labels(factor), data.cells(data.design.others(factor))
    contexts = max(2, int(context.max()) + 1)
    sides = against_the_rest(labels, data.design.sizes[factor])  # (labellings, levels, trials)

    def rows(values: Labels) -> Labels:
        return np.broadcast_to(values, sides.shape).reshape(-1, sides.shape[-1])

    tests = np.array([rows(np.where(context[:, None] == k, sides, -1)) for k in range(contexts)])
    strata = rows((labels * contexts + context)[:, None]) if balance_cells else None
    trains = (np.where(left_out >= 0, -1, rows(sides)) for left_out in tests)
    scores = np.array([classifier.transfer(data, train, tests, strata) for train in trains])
    scores = scores.reshape(contexts, contexts, *sides.shape[:2])  # left out, tested, and as sides
    new = np.eye(contexts, dtype=bool)[:, :, None, None]
    return Generalisation(
        mean_of_known(np.where(new, scores, np.nan), axis=(0, 1, -1)),
        mean_of_known(np.where(new, np.nan, scores), axis=(0, -1)),
    )


def shattering(
    data: Dataset, sides: Labels, classifier: Classifier, balance_cells: bool = True
) -> Values:
    """Decode the ``sides`` (dichotomies, cells) of `dichotomies.list_dichotomies`.

    Chance is 0.5. Returns (dichotomies, labellings).
    """
    cells = data.cells()
    labels = sides.astype(np.int8)[:, cells].reshape(-1, cells.shape[-1])
    strata = np.tile(cells, (len(sides), 1)) if balance_cells else None
    return accuracy(data, classifier, labels, strata).reshape(len(sides), -1)


def against_the_rest(labels: Labels, n_levels: int) -> Labels:
    """Turn (..., trials) into 1 for each level and 0 for the rest: (..., levels, trials).

    Two levels give one row, since the other would be its mirror image.
    """
    positives = np.arange(n_levels) if n_levels > 2 else np.array([1])
    return np.asarray(labels[..., None, :] == positives[:, None], dtype=np.int16)
