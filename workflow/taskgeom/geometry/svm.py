"""The linear SVM as a classifier: it leaves one fold out, and balances the classes."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import balancing_weights, count_classes, undersample
from taskgeom.geometry.dataset import Dataset, Labels, Patterns, Values
from taskgeom.geometry.decoding import against_the_rest
from taskgeom.geometry.solver import Signs, svm_for

log = logging.getLogger(__name__)


BATCH = 4_000_000  # fits times trials in memory at once


@dataclass(frozen=True)
class LinearSVM:
    """A `decoding.Classifier`, one against the rest where there are more than two classes.

    Each round undersamples the training trials anew. Test trials are weighted to the same end.
    Folds count by the data's weights. A fold that lacks a class is left out; with no fold left, the
    accuracy is NaN.
    """

    rounds: int
    rng: np.random.Generator
    c: float = 1.0
    standardise: bool = False  # z-score each feature by the training trials
    quiet: bool = False  # leave it to the caller to report the folds that lack a class

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        """Fit to ``train`` (problems, trials), and score on ``tests`` (tests, problems, trials)."""
        n_classes = max(2, int(train.max(initial=0)) + 1, int(tests.max(initial=0)) + 1)
        # Problems can share z-scores only if they train on the same trials.
        batches = defaultdict(list)
        for problem, used in enumerate(train >= 0):
            batches[used.tobytes() if self.standardise else b""].append(problem)
        scores = np.empty(tests.shape[:2])
        for rows in batches.values():
            parts = None if strata is None else strata[rows]
            scores[:, rows] = self._together(data, train[rows], tests[:, rows], parts, n_classes)
        return scores

    def _together(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None, n_classes: int
    ) -> Values:
        patterns, folds = data.patterns, data.folds
        total, weight = np.zeros((2, *tests.shape[:2]))
        size = max(1, BATCH // (self.rounds * n_classes * len(folds)))
        trained = (train >= 0).any(axis=0)
        for fold in np.unique(folds):
            held_out = folds == fold
            fitted = trained & ~held_out
            trainable = count_classes(train[:, fitted], n_classes).all(axis=-1)
            testable = count_classes(tests[..., held_out], n_classes).all(axis=-1)
            scored = np.asarray(trainable & testable)
            if not (self.quiet or scored.all()):
                log.warning("Fold %s lacks a class: %d scores omit it.", fold, (~scored).sum())
            if not scored.any():
                continue
            decide = svm_for(*self._features(patterns[fitted], patterns[held_out]), self.c)
            share = data.weight(fold)
            weight += share * scored
            problems = np.flatnonzero(scored.any(axis=0))
            for rows in np.split(problems, range(size, len(problems), size)):
                parts = None if strata is None else strata[rows]
                values = _by_round(decide, self._signs(train[rows], parts, fitted, n_classes))
                guesses = values.argmax(axis=2) if n_classes > 2 else values[:, :, 0] > 0
                for test, truth in enumerate(tests[:, rows][..., held_out]):
                    right = (guesses == truth[:, None]).mean(axis=1)
                    even = balancing_weights(truth, truth if parts is None else parts[:, held_out])
                    total[test, rows] += share * scored[test, rows] * (right * even).sum(axis=1)
        return np.asarray(total / np.where(weight > 0, weight, np.nan))

    def _features(self, train: Patterns, test: Patterns) -> tuple[Patterns, Patterns]:
        train, test = train.astype(np.float64, copy=False), test.astype(np.float64, copy=False)
        if self.standardise:
            mean, sd = train.mean(axis=0), train.std(axis=0)
            sd[(train == train[0]).all(axis=0)] = np.inf
            for part in (train, test):  # both are copies
                part -= mean
                part /= sd
        return train, test

    def _signs(
        self, labels: Labels, strata: Labels | None, fitted: NDArray[np.bool_], n_classes: int
    ) -> NDArray[np.int8]:
        """Return each SVM's side of each fitted trial: (problems, rounds, SVMs, trials)."""
        labels = labels[:, fitted]
        if strata is None:
            chosen = undersample(labels, self.rounds, self.rng)
        else:
            even = undersample(np.where(labels >= 0, strata[:, fitted], -1), self.rounds, self.rng)
            chosen = undersample(np.where(even, labels[:, None], -1), 1, self.rng)[:, :, 0]
        sides = (2 * against_the_rest(labels, n_classes) - 1).astype(np.int8)
        return np.asarray(chosen[:, :, None] * sides[:, None])


def _by_round(decide: Callable[[Signs], Values], signs: Signs) -> Values:
    """Fit (problems, rounds, SVMs, trials). Where no trial is left out, one round does for all."""
    varies = (signs != signs[:, :1]).any(axis=(1, 2, 3))
    fitted = varies[:, None] | (np.arange(signs.shape[1]) == 0)
    values = decide(signs[fitted].reshape(-1, signs.shape[-1]))
    values = values.reshape(-1, signs.shape[2], values.shape[-1])
    return np.asarray(values[fitted.cumsum().reshape(fitted.shape) - 1])
