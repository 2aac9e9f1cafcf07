"""What the jackknife leaves out of a user's data, to find how much an estimate varies."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from taskgeom.analysis.measures import Measure
from taskgeom.analysis.scoring import Geometry
from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import Dataset, Labels, Values
from taskgeom.geometry.decoding import Classifier
from taskgeom.stats.means import mean_of_known

# The jackknife cuts the folds into about so many pieces.
PIECES = 16
TRAINING_PARTS = 4


@dataclass(frozen=True)
class TestedWithout:
    """A classifier that also scores each fold without each of its stretches, by the same fits.

    The last axis has all folds' accuracy, each fold's, and then each fold's without each stretch.
    """

    classifier: Classifier
    stretches: Labels

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        fewer = [np.where(self.stretches == at, -1, tests) for at in np.unique(self.stretches)]
        scores = self.classifier.transfer(data, train, np.concatenate([tests, *fewer]), strata)
        whole, *rest = np.split(scores, 1 + len(fewer))
        return np.concatenate([whole, *(part[..., 1:] for part in rest)], axis=-1)


@dataclass(frozen=True)
class TrainedWithout:
    """A classifier that does not learn from some trials, but is still tested on them."""

    classifier: Classifier
    left_out: np.ndarray

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        return self.classifier.transfer(data, np.where(self.left_out, -1, train), tests, strata)


def stretches_of(geometry: Geometry) -> Labels:
    """Cut each fold into equally many stretches of trials, and number those within the fold.

    Neighbours may share noise, and so stay together. Pseudo-trials are listed by cell and have no
    neighbours, so they are dealt in turn.
    """
    places, sizes = _places(geometry.data.folds)
    count = int(np.clip(round(PIECES / len(np.unique(geometry.data.folds))), 1, sizes.min()))
    return places % count if geometry.sessions else places * count // sizes


def without_each_piece(geometry: Geometry, measure: Measure, variable: str) -> Values:
    """Measure without each stretch of each fold: (rounds, targets, ..., stretches, folds)."""
    stretches, folds = stretches_of(geometry), geometry.data.folds
    kept = [
        (stretches != stretch) | (folds != fold)
        for stretch in np.unique(stretches)
        for fold in np.unique(folds)
    ]

    def values_of(rest: Dataset) -> list[Values]:
        scores = geometry.scores(measure, variable, rest, geometry.svm(measure.name))
        return [score.values[0] for score in scores]

    found = [[values_of(sample.where(rows)) for rows in kept] for sample in geometry.samples()]
    values = np.moveaxis(np.array(found), 1, -1)
    return values.reshape(*values.shape[:-1], stretches.max() + 1, -1)


def with_less_training(geometry: Geometry, measure: Measure, variable: str) -> Values:
    """Train without each part of every cell's trials. Returns (targets, ..., parts, folds)."""
    folds = np.unique(geometry.data.folds, return_inverse=True)[1]
    places, sizes = _places(combine(folds, geometry.data.design.cells))
    parts = (places * TRAINING_PARTS // sizes + folds) % TRAINING_PARTS
    accuracies = []
    for part in range(TRAINING_PARTS):
        svm: Any = TrainedWithout(geometry.svm("less training", geometry.rounds), parts == part)
        samples = (replace(sample, by_fold=True) for sample in geometry.samples())
        rounds = geometry.scores_of_draws(measure, variable, samples, svm)
        found = [[score.values[0, ..., 1:] for score in scores] for scores in rounds]
        accuracies.append(mean_of_known(np.array(found), 0))
    return np.stack(accuracies, axis=-2)


def _places(classes: Labels) -> tuple[Labels, Labels]:
    """Return each trial's place within its class, and the size of that class."""
    _, classes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    starts = sizes.cumsum() - sizes
    return classes.argsort(kind="stable").argsort() - starts[classes], sizes[classes]
