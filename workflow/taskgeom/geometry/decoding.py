"""Linear decoding that leaves one group of trials out, with balanced classes."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import undersample
from taskgeom.geometry.svm import fit_svms

log = logging.getLogger(__name__)

Patterns = NDArray[np.floating]
Labels = NDArray[np.integer]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Decoder:
    """A linear SVM, one against the rest where there are more than two classes.

    Each round undersamples the training and the test trials anew, on the label being decoded.
    Folds count by their group's entry in ``weights``, or equally. A fold that lacks a class is left
    out and logged; with no fold left, the accuracy is NaN.
    """

    rounds: int
    rng: np.random.Generator
    c: float = 1.0
    weights: Mapping[int, float] | None = None

    def accuracy(self, patterns: Patterns, labels: Labels, groups: Labels) -> NDArray[np.float64]:
        """Score each row of ``labels`` (problems, trials), whose classes count from 0.

        ``patterns`` is (trials, features) and ``groups`` is (trials,). Returns (problems,).
        """
        everything = np.ones(len(groups), dtype=bool)
        return self.transfer(patterns, labels, groups, everything, [everything]).ravel()

    def transfer(
        self, patterns: Patterns, labels: Labels, groups: Labels, train: Mask, tests: Sequence[Mask]
    ) -> NDArray[np.float64]:
        """Fit on the ``train`` trials and score on each of ``tests``. Returns (tests, problems)."""
        if not len(patterns) == labels.shape[1] == len(groups):
            raise ValueError(
                f"Patterns {patterns.shape}, labels {labels.shape} and groups {groups.shape} "
                "disagree on the number of trials."
            )
        total, weight = np.zeros((2, len(tests), len(labels)))
        features = patterns.astype(np.float64)
        gram = features @ features.T
        n_classes = max(2, int(labels.max(initial=0)) + 1)
        for group in np.unique(groups):
            held_out = groups == group
            fitted = train & ~held_out
            usable = _has_all(labels[:, fitted], n_classes)
            scored = np.array(
                [usable & _has_all(labels[:, t & held_out], n_classes) for t in tests]
            )
            if not scored.all():
                log.warning("Fold %s lacks a class: %d scores omit it.", group, (~scored).sum())
            if not scored.any():
                continue
            guesses = self._predict(
                gram[np.ix_(fitted, fitted)],
                gram[np.ix_(fitted, held_out)],
                labels[np.ix_(usable, fitted)],
                n_classes,
            )
            share = 1.0 if self.weights is None else self.weights[group]
            weight += share * scored
            for problem, guess in zip(np.flatnonzero(usable), guesses, strict=True):
                truth = labels[problem, held_out]
                for test in np.flatnonzero(scored[:, problem]).tolist():
                    eligible = np.where(tests[test][held_out], truth, -1)
                    chosen = undersample(eligible, self.rounds, self.rng)
                    total[test, problem] += share * (guess == truth)[chosen].mean()
        return np.divide(total, weight, out=np.full_like(total, np.nan), where=weight > 0)

    def _predict(self, gram: Patterns, across: Patterns, labels: Labels, n_classes: int) -> Labels:
        """Return classes (problems, rounds, test trials), from ``across`` (training, test)."""
        chosen = np.array([undersample(row, self.rounds, self.rng) for row in labels])
        positives = np.arange(n_classes) if n_classes > 2 else np.array([1])
        sides = np.where(labels[:, None] == positives[:, None], 1, -1).astype(np.int8)
        signs = chosen[:, :, None] * sides[:, None]  # (problems, rounds, SVMs, trials)
        fits = fit_svms(gram, signs.reshape(-1, len(gram)), self.c)
        decisions = fits.coefficients @ across + fits.intercepts[:, None]
        decisions = decisions.reshape(*signs.shape[:3], -1)
        return np.asarray(decisions.argmax(axis=2) if n_classes > 2 else decisions[:, :, 0] > 0)


def _has_all(labels: Labels, n_classes: int) -> Mask:
    return np.asarray(np.all([(labels == k).any(axis=1) for k in range(n_classes)], axis=0))
