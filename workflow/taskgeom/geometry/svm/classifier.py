"""The linear SVM as a classifier: it leaves one fold out, and balances the classes."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import balancing_weights, count_classes, undersample
from taskgeom.geometry.dataset import Dataset, Labels, Patterns, Values
from taskgeom.geometry.decoding import against_the_rest
from taskgeom.geometry.stored import PIECE, is_stored, stack_of
from taskgeom.geometry.svm import solver
from taskgeom.geometry.svm.solver import Signs, ZScores, svm_for

log = logging.getLogger(__name__)

BATCH = 4_000_000  # fits times trials in memory at once
CACHED = 300_000  # values of a stack's layers that are worked on together

Mask = NDArray[np.bool_]
Decider = Callable[[Patterns], Values]  # from test patterns to (layers, SVMs, test trials)


class Fold(NamedTuple):
    """Some problems in one fold."""

    number: int
    problems: Labels
    scored: Mask  # (tests, problems): which the fold has every class for
    # Some layers, or pairs of them, and their guesses (problems, rounds, layers, held-out trials).
    guesses: Iterator[tuple[Labels, Labels]]


@dataclass(frozen=True)
class LinearSVM:
    """A `decoding.Classifier`, one against the rest where there are more than two classes.

    Each round undersamples the training trials anew, and alike for all layers of a stack. Test
    trials are weighted to the same end. Folds count by the data's weights. A fold that lacks a
    class is left out; with no fold left, the accuracy is NaN. Noiseless data has no trial to hold
    out, so each fit is tested on whichever rows its tests name.

    Where the design has roles, the test trials may be few. Every fold then counts by its share of
    them, and they are weighted over all folds together. So that a level's frequency cannot be read
    from a fold's baseline, the training trials are undersampled within each fold.

    An SVM's threshold leans towards the noisier class, and so beats chance without any difference
    in the mean. In the layers that ``midway`` marks, the threshold is put midway between the
    held-out classes instead. Their noise falls on either side of it equally often.
    """

    rounds: int
    rng: np.random.Generator
    c: float = 1.0
    standardise: bool = False  # z-score each feature by the training trials
    quiet: bool = False  # leave it to the caller to report the folds that lack a class
    estimator: Any = None  # a scikit-learn classifier, to take the SVM's place
    midway: NDArray[np.bool_] | None = None  # (layers,), repeated for a stack of several draws
    tolerance: float = solver.TOLERANCE

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        """Fit to ``train`` (problems, trials), and score on ``tests`` (tests, problems, trials)."""
        n_classes = max(2, int(train.max(initial=0)) + 1, int(tests.max(initial=0)) + 1)
        names, layers = np.unique(data.folds), data.patterns.shape[:-2]
        if data.across_layers:
            layers = (*layers, *layers)  # trained at, and tested at
        # The sums of all folds, and on request those of each.
        n_sums = 1 + len(names) if data.by_fold else 1
        total = np.zeros((n_sums, *tests.shape[:2], int(np.prod(layers))))
        weight = np.zeros((*total.shape[:-1], 1))
        for fold, rows, scored, guesses in self._folds(data, train, tests, strata, n_classes):
            held_out = data.folds == names[fold]
            share = np.where(scored, data.weight(names[fold]), 0)[..., None]
            truths, sums = tests[:, rows][..., held_out], (0, 1 + fold) if data.by_fold else (0,)
            even = _test_weights(
                data, tests[:, rows], None if strata is None else strata[rows], held_out
            )
            for places, guessed in guesses:
                for test, truth in enumerate(truths):
                    hits = guessed == truth[:, None, None]
                    right = np.einsum("prlt,pt->pl", hits, even[test]) / hits.shape[1]
                    for at in sums:
                        total[at, test, rows[:, None], places] += share[test] * right
            for at in sums:
                weight[at][:, rows] += share * even.sum(axis=-1, keepdims=True)
        scores = (total / np.where(weight > 0, weight, np.nan)).reshape(*total.shape[:-1], *layers)
        return np.moveaxis(scores, 0, -1) if data.by_fold else scores[0]

    def confusion(
        self, data: Dataset, train: Labels, test: Labels, strata: Labels | None
    ) -> Values:
        """Return the share of each class's trials that get each guess: (true, guessed, layers).

        The labels are (1, trials). The diagonal's mean is what `transfer` gives.
        """
        classes, shares, weight = np.arange(max(train.max(), test.max()) + 1), [], 0.0
        for fold, _, _, guesses in self._folds(data, train, test[None], strata, len(classes)):
            name = np.unique(data.folds)[fold]
            held_out = data.folds == name
            even = data.weight(name) * _test_weights(data, test, strata, held_out)
            of_class = len(classes) * even * (test[:, held_out] == classes[:, None])
            found = [of_class @ (some[0, ..., None] == classes).mean(axis=0) for _, some in guesses]
            shares.append(np.concatenate(found))
            weight += even.sum()
        if not shares:
            return np.full((len(classes), len(classes), 1), np.nan)
        return np.asarray(np.moveaxis(np.sum(shares, axis=0) / weight, 0, -1))

    def decisions(self, data: Dataset, labels: Labels, strata: Labels | None) -> Values:
        """Fit one layer's labels (1, trials) without holding any out. Returns (SVMs, trials).

        Those are the decision values, averaged over the rounds.
        """
        fitted = labels[0] >= 0
        signs = self._signs(data, labels, strata, fitted, int(labels.max()) + 1)[0]
        signs = np.unique(signs, axis=0)
        decide = self._decider(stack_of(data.patterns, slice(None), fitted), signs, len(fitted))
        return np.asarray(decide(data.patterns[None]).reshape(*signs.shape[:2], -1).mean(axis=0))

    def _folds(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None, n_classes: int
    ) -> Iterator[Fold]:
        # Problems can share z-scores only if they train on the same trials.
        alike = defaultdict(list)
        for problem, used in enumerate(train >= 0):
            alike[used.tobytes() if self.standardise else b""].append(problem)
        size = max(1, BATCH // (self.rounds * n_classes * len(data.folds)))
        for batch in map(np.array, alike.values()):
            labels, truths = train[batch], tests[:, batch]
            trained = (labels >= 0).any(axis=0)
            for fold, name in enumerate(np.unique(data.folds)):
                held_out = data.folds == name
                fitted = trained if data.noiseless else trained & ~held_out
                trainable = count_classes(labels[:, fitted], n_classes).all(axis=-1)
                counts = count_classes(truths[..., held_out], n_classes)
                scored = trainable & counts.all(axis=-1)
                if data.design.has_roles:
                    whole = count_classes(truths, n_classes).all(axis=-1)
                    scored = trainable & whole & counts.any(axis=-1)
                if not (self.quiet or scored.all()):
                    log.warning("Fold %s lacks a class: %d scores omit it.", name, (~scored).sum())
                problems = np.flatnonzero(scored.any(axis=0))
                for start in range(0, len(problems), size):
                    chosen = problems[start : start + size]
                    rows = batch[chosen]
                    parts = None if strata is None else strata[rows]
                    signs = self._signs(data, train[rows], parts, fitted, n_classes)
                    centres = None
                    if self.midway is not None and self.midway.any():
                        sets = train[rows], tests[0, rows]
                        centres = _centres(sets, parts, held_out, n_classes)
                    # Across layers, each fit is tested on far more trials than it has learnt.
                    tested = held_out.sum() * len(data.patterns) if data.across_layers else 1
                    step = max(1, BATCH // (signs[0, ..., 0].size * tested))
                    for some in _slices(len(rows), step):
                        middles = None if centres is None else centres[some]
                        guesses = self._guesses(data, fitted, held_out, signs[some], middles)
                        yield Fold(fold, rows[some], np.take(scored, chosen[some], 1), guesses)

    def _guesses(
        self, data: Dataset, fitted: Mask, held_out: Mask, signs: Signs, centres: Values | None
    ) -> Iterator[tuple[Labels, Labels]]:
        """``centres`` (problems, held-out trials) weight the trials that set a midway threshold."""
        # Where no trial is left out, one round does for all.
        varies = (signs != signs[:, :1]).any(axis=(1, 2, 3))
        distinct = varies[:, None] | (np.arange(signs.shape[1] if varies.any() else 1) == 0)
        fit_of_round = distinct.cumsum().reshape(distinct.shape) - 1
        signs, layers = signs[:, : distinct.shape[1]][distinct], prod(data.patterns.shape[:-2])
        midway = np.resize(False if self.midway is None else self.midway, layers)
        if self.midway is not None and (data.across_layers or layers % len(self.midway)):
            midway[:] = self.midway.any()  # as these layers are not the ones that were marked
        decide, numbers = self._across if data.across_layers else self._within, np.arange(layers)
        for trained, tested, values in decide(data, fitted, held_out, signs):
            # Layers trained at, fits, SVMs, layers tested at, and trials.
            values = values.reshape(len(values), *signs.shape[:2], -1, held_out.sum())
            if centres is not None:
                moved, weights = midway[trained], centres[np.nonzero(distinct)[0], None, None]
                values[moved] -= np.vecdot(values[moved], weights)[..., None]
            classes = values.argmax(axis=2) if signs.shape[1] > 1 else values[:, :, 0] > 0
            guesses = (
                classes.astype(np.uint8).swapaxes(0, 1).reshape(len(signs), -1, held_out.sum())
            )
            places = numbers[trained]
            if tested is not None:
                places = (layers * places[:, None] + numbers[tested]).ravel()
            yield places, guesses[fit_of_round]

    def _within(
        self, data: Dataset, fitted: Mask, held_out: Mask, signs: Signs
    ) -> Iterator[tuple[slice, slice | None, Values]]:
        """Yield some layers, and their decision values in their own held-out trials."""
        patterns, each = data.patterns, signs.reshape(-1, signs.shape[-1])
        *stack, trials, features = patterns.shape
        # Without z-scores, all folds and problems share the trials' inner products.
        own = not (self.standardise or self.estimator is not None or is_stored(patterns))
        if own and solver.suits_products(each, trials, features, self.tolerance):
            settings = np.flatnonzero(fitted), each, self.c, self.tolerance
            values = solver.decide_by_products(data.products, *settings)[..., held_out]
            if not np.isnan(values).any():
                yield slice(None), None, values
                return
        for layers in _slices(prod(stack), _layers_at_once(patterns, len(each))):
            decide = self._decider(stack_of(patterns, layers, fitted), signs, held_out.sum())
            yield layers, None, decide(stack_of(patterns, layers, held_out))

    def _across(
        self, data: Dataset, fitted: Mask, held_out: Mask, signs: Signs
    ) -> Iterator[tuple[slice, slice | None, Values]]:
        """Yield some layers that were trained at, some that were tested at, and their values."""
        patterns, svms, tested = data.patterns, signs[..., 0].size, held_out.sum()
        count, trials, features = patterns.shape
        size = min(_layers_at_once(patterns, svms), max(1, BATCH // (svms * tested * count)))
        pieces = _slices(count, size)
        # We first fit as many decoders as memory holds, so that the test trials are seldom read.
        held = size * features * (svms if self.estimator is None else trials)
        tests = _slices(count, max(1, min(PIECE // features, BATCH // svms) // tested))
        for batch in _slices(len(pieces), max(1, BATCH // held)):
            deciders = [
                self._decider(stack_of(patterns, layers, fitted), signs, tested * count)
                for layers in pieces[batch]
            ]
            for layers in tests:
                test = stack_of(patterns, layers, held_out).reshape(1, -1, features)
                for trained, decide in zip(pieces[batch], deciders, strict=True):
                    yield trained, layers, decide(test)

    def _decider(self, train: Patterns, signs: Signs, tested: int) -> Decider:
        """Fit to a copy of (layers, trials, features), which is overwritten."""
        z = None
        if self.standardise or train.dtype != np.float64:
            constant = (train == train[:, :1]).all(axis=1, keepdims=True)
            mean = train.mean(axis=1, dtype=np.float64, keepdims=True)
            train -= mean
            z = ZScores(mean, np.ones_like(mean))
            if self.standardise:
                sd = np.sqrt(np.einsum("ltf,ltf->lf", train, train)[:, None] / train.shape[1])
                z = ZScores(mean, np.where(constant, np.inf, sd))
                train /= z.sd
        if self.estimator is None:
            each = signs.reshape(-1, signs.shape[-1])
            return svm_for(train, each, tested, self.c, self.tolerance, z)
        graded = self.midway is not None and bool(self.midway.any())
        return partial(_predict, self.estimator, train, z, graded, signs)

    def _signs(
        self, data: Dataset, labels: Labels, strata: Labels | None, fitted: Mask, n_classes: int
    ) -> Signs:
        """Return each SVM's side of each fitted trial: (problems, rounds, SVMs, trials)."""
        labels, folds = labels[:, fitted], data.folds[fitted]
        parts = labels if strata is None else np.where(labels >= 0, strata[:, fitted], -1)
        if data.design.has_roles:
            chosen = np.empty((len(labels), self.rounds, len(folds)), dtype=bool)
            for here in (folds == fold for fold in np.unique(folds)):
                chosen[..., here] = undersample(parts[:, here], self.rounds, self.rng)
            chosen = undersample(np.where(chosen, parts[:, None], -1), 1, self.rng)[:, :, 0]
        else:
            chosen = undersample(parts, self.rounds, self.rng)
        if strata is not None:
            chosen = undersample(np.where(chosen, labels[:, None], -1), 1, self.rng)[:, :, 0]
        sides = (2 * against_the_rest(labels, n_classes) - 1).astype(np.int8)
        return np.asarray(chosen[:, :, None] * sides[:, None])


def _test_weights(data: Dataset, tests: Labels, strata: Labels | None, held_out: Mask) -> Values:
    """Weight the held-out ones of (..., trials), so that classes and strata count equally."""
    parts = tests if strata is None else strata
    if data.design.has_roles:
        return balancing_weights(tests, parts)[..., held_out]
    return balancing_weights(tests[..., held_out], parts[..., held_out])


def _centres(sets: Sequence[Labels], strata: Labels | None, held_out: Mask, classes: int) -> Values:
    """Weight the held-out trials of the first set of labels (problems, trials) with every class."""
    known = np.full_like(sets[0][:, held_out], -1)
    for labels in reversed(sets):
        whole = count_classes(labels[:, held_out], classes).all(axis=-1, keepdims=True)
        known = np.where(whole, labels[:, held_out], known)
    return balancing_weights(known, known if strata is None else strata[:, held_out])


def _layers_at_once(patterns: Patterns, svms: int) -> int:
    """Those of an array should stay in the cache. Stored ones are quicker to read together."""
    *_, trials, features = patterns.shape
    return max(1, (PIECE if is_stored(patterns) else CACHED) // (trials * max(features, svms)))


def _slices(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def _predict(
    estimator: Any, train: Patterns, z: ZScores | None, graded: bool, signs: Signs, test: Patterns
) -> Values:
    """Do what the SVM does, with a scikit-learn classifier and its own way with several classes.

    The values are 1 for the class that it predicts and -1 for the rest, unless ``graded`` ones are
    needed to move its threshold, and it has them.
    """
    from sklearn.base import clone

    used, sides = signs[:, 0] != 0, signs.shape[1]
    classes = signs.argmax(axis=1) if sides > 1 else np.where(signs[:, 0] > 0, 1, 0)
    test = (test - z.mean) / z.sd if z else test
    test = np.broadcast_to(test, (len(train), *test.shape[1:]))
    values = np.empty((len(train), len(signs), sides, test.shape[1]))
    for layer, fit in np.ndindex(values.shape[:2]):
        model = clone(estimator).fit(train[layer, used[fit]], classes[fit, used[fit]])
        if graded and hasattr(model, "decision_function"):
            values[layer, fit] = model.decision_function(test[layer]).T
        else:
            values[layer, fit] = 2 * against_the_rest(model.predict(test[layer]), sides) - 1
    return values
