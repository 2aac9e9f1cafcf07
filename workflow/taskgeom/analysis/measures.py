"""The measures that `measure_geometry` offers: their targets, chance levels and values."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import prod
from typing import Any, NamedTuple

import numpy as np

from taskgeom.geometry import nulls
from taskgeom.geometry.balance import mean_of_known
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.geometry.decoding import ccgp, decoding, shattering
from taskgeom.geometry.dichotomies import Dichotomies, list_dichotomies
from taskgeom.geometry.dimensionality import OF_TRIALS
from taskgeom.geometry.interaction import interaction
from taskgeom.geometry.parallelism import best_pairing, parallelism
from taskgeom.geometry.pseudo import Sessions
from taskgeom.geometry.svm.classifier import BATCH, LinearSVM
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

PAIRING_DRAWS = 20  # of random places, for the chance level of a best pairing


class Score(NamedTuple):
    """What a measure finds: (labellings,), with any further axes that the data asks for."""

    target: str
    values: Values
    statistics: Values  # what the test compares


@dataclass
class Geometry:
    """Centred patterns, and how to measure them. Each measure has its own random draws.

    With ``sessions``, the ``data`` is one pseudo-population, and each round draws another.
    """

    data: Dataset
    rounds: int
    standardise: bool
    seed: int
    c: float = 1.0
    estimator: Any = None
    sessions: Sessions | None = None

    def variables(self, name: str) -> list[str]:
        """List what a measure is taken of. One of the whole design has the variable ``""``."""
        design = self.data.design
        return (
            [*design.sizes, *(own.name for own in design.derived)]
            if name in OF_ONE_VARIABLE
            else [""]
        )

    def svm(self, purpose: str, rounds: int = 1) -> LinearSVM:
        """Return the classifier, with the random draws of one purpose."""
        rng = stream(self.seed, "rounds" if purpose == "decoding" else purpose)
        rounds = 1 if self.sessions else rounds
        return LinearSVM(rounds, rng, self.c, self.standardise, True, self.estimator)

    def samples(self) -> Iterator[Dataset]:
        """Yield the data, or a pseudo-population for each round."""
        rng = stream(self.seed, "pseudo-trials")
        for _ in range(self.rounds if self.sessions else 1):
            yield (
                replace(self.data, patterns=self.sessions.draw(rng).patterns)
                if self.sessions
                else self.data
            )

    def scores(self, name: str, variable: str, data: Dataset, svm: LinearSVM) -> list[Score]:
        """Take one of OF_LABELS."""
        return OF_LABELS[name](self, data, variable, svm)

    def scores_of_draws(
        self, name: str, variable: str, draws: Iterable[Dataset], svm: LinearSVM
    ) -> Iterator[list[Score]]:
        """Yield the `scores` of data that differ in their patterns alone.

        Several make one stack, which shares the classifier's bookkeeping.
        """
        draws, shape = iter(draws), self.data.patterns.shape
        while some := [
            *islice(draws, 1 if self.data.across_layers else max(1, BATCH // prod(shape)))
        ]:
            if len(some) == 1:
                yield self.scores(name, variable, some[0], svm)
                continue
            stack = np.reshape([own.patterns for own in some], (-1, *shape[-2:]))
            scores = self.scores(name, variable, replace(some[0], patterns=stack), svm)
            for layers in np.arange(len(stack)).reshape(len(some), *shape[:-2]):
                yield [
                    Score(own.target, own.values[:, layers], own.statistics[:, layers])
                    for own in scores
                ]

    def chance(self, name: str, variable: str) -> Values | float:
        """Return what a measure gives without the code that it looks for."""
        if name == "decoding":
            return 1 / len(self.data.design.variable(variable).levels)
        if name == "parallelism" and variable not in self.data.design.sizes:
            places = nulls.random_places(self.data, self.standardise, stream(self.seed, "pairings"))
            draws = [
                self.parallelism(own, variable)[0].values[0]
                for own in islice(places, PAIRING_DRAWS)
            ]
            return mean_of_known(np.array(draws), 0)
        return 0.5 if name in BY_CLASSIFIER else 0.0

    @cached_property
    def dichotomies(self) -> Dichotomies:
        design = self.data.design
        occurs = np.bincount(design.cells, minlength=np.prod(design.shape)) > 0
        found = list_dichotomies(design.sizes, occurs, stream(self.seed, "dichotomies"))
        if len(found.types) < 2 ** (int(occurs.sum()) - 1) - 1:
            log.warning(
                "Shattering samples %d of the 2^%d - 1 dichotomies, with the seed %d.",
                *(len(found.types), occurs.sum() - 1, self.seed),
            )
        return found

    def decoding(self, data: Dataset, variable: str, svm: LinearSVM) -> list[Score]:
        accuracy = decoding(data, variable, svm)
        return [Score(variable, accuracy, accuracy)]

    def ccgp(self, data: Dataset, variable: str, svm: LinearSVM) -> list[Score]:
        accuracy = ccgp(data, variable, svm, within=False).ccgp
        return [Score(variable, accuracy, accuracy)]

    def parallelism(self, data: Dataset, variable: str, _: object = None) -> list[Score]:
        def measure(layer: Dataset) -> Values:
            if variable not in data.design.sizes:
                return best_pairing(self.points(layer), variable)
            return parallelism(self.points(layer), variable, vectors="between_halves").score

        cosine = data.by_layer(measure)
        return [Score(variable, cosine, cosine)]

    def shattering(self, data: Dataset, _: str, svm: LinearSVM) -> list[Score]:
        """Average over each type of dichotomy."""
        sides, types = self.dichotomies
        scores, kinds = shattering(data, sides, svm), (*data.design.sizes, "linear", "nonlinear")
        means = {k: mean_of_known(scores[np.equal(types, k)], 0) for k in kinds if k in types}
        return [Score(kind, own, own) for kind, own in means.items()]

    def interaction(self, data: Dataset, _: str, __: LinearSVM) -> list[Score]:
        return [Score("all", *data.by_layer(lambda layer: interaction(self.points(layer))))]

    def points(self, data: Dataset) -> Dataset:
        """Return one layer as the measures of angles and variances take it."""
        points = data.standardised() if self.standardise else data
        return points if data.labellings is None else points.compact()


# The measures that shuffled labels test, in the order of their rows.
OF_LABELS: dict[str, Callable[[Geometry, Dataset, str, LinearSVM], list[Score]]] = {
    "decoding": Geometry.decoding,
    "ccgp": Geometry.ccgp,
    "parallelism": Geometry.parallelism,
    "shattering": Geometry.shattering,
    "interaction": Geometry.interaction,
}
BY_CLASSIFIER = ("decoding", "ccgp", "shattering")
ABSTRACT = ("ccgp", "parallelism")
OF_ONE_VARIABLE = ("decoding", *ABSTRACT)
NEED_TWO_FACTORS = (*ABSTRACT, "interaction")
MEASURES = (*OF_LABELS, *OF_TRIALS)
ON_REQUEST = ("participation_ratio_unsquared",)
