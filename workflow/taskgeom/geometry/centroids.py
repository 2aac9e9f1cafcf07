"""The classifier of study 1, which takes the class whose mean is nearest."""

from dataclasses import dataclass

import numpy as np

from taskgeom.geometry.balance import balancing_weights, count_classes
from taskgeom.geometry.dataset import Dataset, Labels, Values, class_sums


@dataclass(frozen=True)
class NearestCentroid:
    """A `decoding.Classifier`. ``distance`` is ``correlation`` or ``euclidean``.

    Its accuracy is the share of all test trials that it gets right, whichever fold they are in.
    """

    distance: str = "correlation"

    def transfer(
        self, data: Dataset, train: Labels, tests: Labels, strata: Labels | None = None
    ) -> Values:
        """Fit to ``train`` (problems, trials), and score on ``tests`` (tests, problems, trials)."""
        fitting, testing = (
            (labels >= 0).astype(np.float64)
            if strata is None
            else balancing_weights(labels, np.broadcast_to(strata, labels.shape))
            for labels in (train, tests)
        )
        guesses = np.array(
            [
                self._guess(data, labels, weights)
                for labels, weights in zip(train, fitting, strict=True)
            ]
        )
        total = testing.sum(axis=-1)
        if strata is not None:  # a balanced accuracy needs more than one class
            whole = (count_classes(tests, max(train.max(), tests.max()) + 1) > 0).sum(axis=-1) > 1
            total = total * whole
        right = (testing * (guesses == tests)).sum(axis=-1)
        return np.asarray(right / np.where(total > 0, total, np.nan))

    def _guess(self, data: Dataset, labels: Labels, weights: Values) -> Labels:
        """Give each trial a class, by the means of the other folds."""
        n_folds, n_classes = int(data.folds.max()) + 1, int(labels.max(initial=0)) + 1
        cells = np.where(labels >= 0, data.folds * n_classes + labels, -1)
        sums, sizes = class_sums(data.patterns, cells, n_folds * n_classes, weights)
        sums, sizes = sums.reshape(n_folds, n_classes, -1), sizes.reshape(n_folds, n_classes)
        sizes = sizes.sum(axis=0) - sizes
        means = (sums.sum(axis=0) - sums) / np.where(sizes > 0, sizes, 1)[:, :, None]
        # A trial's own mean and length are the same against every class, so either distance comes
        # down to a product and an offset.
        offsets = np.where(sizes > 0, 0, -np.inf)
        if self.distance == "correlation":
            means -= means.mean(axis=2, keepdims=True)
            means /= np.maximum(np.linalg.norm(means, axis=2, keepdims=True), 1e-300)
        else:
            offsets -= (means**2).sum(axis=2) / 2
        guesses = np.empty(len(labels), dtype=np.int64)
        for fold in range(n_folds):
            held_out = data.folds == fold
            # compress copies the rows twice as fast as indexing by the mask does.
            scores = data.patterns.compress(held_out, axis=0) @ means[fold].T
            scores += offsets[fold]
            guesses[held_out] = scores.argmax(axis=1)
        return guesses
