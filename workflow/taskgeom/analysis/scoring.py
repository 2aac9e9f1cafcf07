"""Takes any measure of a user's patterns, by calling its function as its record says."""

import logging
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.analysis.measures import SIMULATED, Measure, Targets, Tested
from taskgeom.geometry import nulls
from taskgeom.geometry.dataset import Dataset, Labels, Values
from taskgeom.geometry.dichotomies import Dichotomies, additive_code, list_dichotomies, unconfounded
from taskgeom.geometry.places import random_places
from taskgeom.geometry.pseudo import Sessions
from taskgeom.geometry.stored import is_stored, mapped, of_features, sample
from taskgeom.geometry.svm.classifier import BATCH, LinearSVM
from taskgeom.seeds import stream
from taskgeom.stats.means import mean_of_known

log = logging.getLogger(__name__)

PLACE_DRAWS = 20  # of random places, for a chance level without a formula
ADDITIVE_DRAWS = 2  # of surrogates, for that of the nonlinear dichotomies
LEAST_COST = 1e-12  # the SVM's C, times the features' variance
NONLINEAR = "nonlinear"
WHOLE = ""  # stands for the variable of a measure of the whole design
# A random stream is named after its purpose, except for these. Renaming changes results.
STREAMS = {"decoding": "rounds"}


class Score(NamedTuple):
    """What a measure finds: (labellings,), with any further axes that the data asks for."""

    target: str
    values: Values
    statistics: Values  # what the test compares


@dataclass(kw_only=True)
class Geometry:
    """Centred patterns, and how to measure them. Each measure has its own random draws.

    With ``sessions``, the ``data`` is one pseudo-population, and each round draws another.
    ``unequal`` marks the layers in which some cells are noisier than others. If the features have
    been `weighted`, then ``unweighted`` has them in the units that they were given in.
    """

    data: Dataset
    rounds: int
    standardise: bool
    seed: int
    c: float
    estimator: Any
    sessions: Sessions | None = None
    unequal: NDArray[np.bool_] | None = None
    unweighted: "Geometry | None" = None
    keeps_order: bool = False  # whether a null must leave neighbours' continuous values together

    def weighted(self, scales: Values | None) -> "Geometry":
        """Scale the features, in place of z-scoring them. Without ``scales``, nothing changes."""
        if scales is None:
            return self
        weighted = copy(self)  # which keeps its dichotomies
        weighted.data = replace(self.data, patterns=mapped(self.data.patterns, np.multiply, scales))
        weighted.sessions = self.sessions and replace(self.sessions, scales=scales)
        weighted.standardise, weighted.unweighted = False, self
        return weighted

    def of_features(self, chosen: Labels) -> "Geometry":
        """Keep some features, by their rising numbers."""
        part = copy(self)
        part.data = replace(self.data, patterns=of_features(self.data.patterns, chosen))
        part.sessions = self.sessions and self.sessions.of_neurons(chosen)
        part.unweighted = self.unweighted and self.unweighted.of_features(chosen)
        return part

    def real_trials(self) -> list[Dataset]:
        """Return the data, or each session's own trials."""
        return [*self.sessions.each()] if self.sessions else [self.data]

    def variables(self, measure: Measure) -> list[str]:
        """List what a measure is taken of."""
        design, variables = self.data.design, []
        if measure.targets & (Targets.DESIGN | Targets.DICHOTOMIES | Targets.MODELS):
            variables.append(WHOLE)
        if Targets.FACTORS in measure.targets:
            variables.extend(factor.name for factor in design.named)
        if Targets.DERIVED in measure.targets:
            variables.extend(column.name for column in design.derived)
        if Targets.CONTINUOUS in measure.targets:
            variables.extend(design.continuous)
        return variables

    def svm(self, purpose: str, rounds: int = 1) -> LinearSVM:
        """Return the classifier, with the random draws of one purpose."""
        return LinearSVM(
            rounds=1 if self.sessions else rounds,
            rng=stream(self.seed, STREAMS.get(purpose, purpose)),
            c=self._cost,
            standardise=self.standardise,
            quiet=True,
            estimator=self.estimator,
            midway=self.unequal,
        )

    @cached_property
    def _cost(self) -> float:
        """In tiny units a boundary would drown in rounding. Any so small a C gives the same one."""
        if self.standardise:
            return self.c
        return max(self.c, LEAST_COST / (float(sample(self.data.patterns).var()) or 1))

    def samples(self) -> Iterator[Dataset]:
        """Yield the data, or a pseudo-population for each round."""
        if self.sessions is None:
            yield self.data
            return
        rng = stream(self.seed, "pseudo-trials")
        for _ in range(self.rounds):
            yield replace(self.data, patterns=self.sessions.draw(rng).patterns)

    def scores(self, measure: Measure, variable: str, data: Dataset, svm: LinearSVM) -> list[Score]:
        """Take a measure of labels, of one of its `variables`."""
        if variable != WHOLE:
            return [Score(variable, *self._call(measure, data, svm, variable))]
        if Targets.MODELS in measure.targets:
            return [*map(Score, data.design.models, *self._call(measure, data, svm))]
        if Targets.DICHOTOMIES not in measure.targets:
            return [Score("all", *self._call(measure, data, svm))]
        sides, types = self.dichotomies
        found = self._call(measure, data, svm, sides)
        return [
            Score(kind, *(mean_of_known(part[np.equal(types, kind)], 0) for part in found))
            for kind in (*data.design.sizes, "linear", NONLINEAR)
            if kind in types
        ]

    def _call(self, measure: Measure, data: Dataset, svm: LinearSVM, *target: Any) -> Tested:
        if measure.needs.classifier:
            return _as_tested(measure.function(data, *target, svm), measure)
        if measure.takes_stacks:
            parts = [
                _as_tested(measure.function(piece, *target), measure) for piece in data.pieces()
            ]
            return Tested(*np.concatenate(parts, axis=-1))
        values, statistics = data.by_layer(
            lambda layer: _as_tested(measure.function(self.points(layer), *target), measure)
        )
        return Tested(values, statistics)

    def scores_of_draws(
        self, measure: Measure, variable: str, draws: Iterable[Dataset], svm: LinearSVM
    ) -> Iterator[list[Score]]:
        """Yield the `scores` of data that differ in their patterns alone.

        Several make one stack, which shares the classifier's bookkeeping.
        """
        draws, shape = iter(draws), self.data.patterns.shape
        for first in draws:
            alone = first.across_layers or is_stored(first.patterns)
            more = 0 if alone else max(0, BATCH // first.patterns.size - 1)
            batch = [first, *islice(draws, more)]
            if len(batch) == 1:
                yield self.scores(measure, variable, batch[0], svm)
                continue
            stack = np.reshape(
                [draw.patterns for draw in batch], (-1, *batch[0].patterns.shape[-2:])
            )
            scores = self.scores(measure, variable, replace(batch[0], patterns=stack), svm)
            for layers in np.arange(len(stack)).reshape(len(batch), *shape[:-2]):
                yield [
                    Score(target, values[:, layers], statistics[:, layers])
                    for target, values, statistics in scores
                ]

    def chance(self, measure: Measure, variable: str, target: str) -> Values | float:
        """Return what a measure of labels gives without the code that it looks for."""
        if target == NONLINEAR and Targets.DICHOTOMIES in measure.targets:
            return self._of_additive_code(measure)
        chance = measure.chance
        level = chance(self.data.design, variable) if callable(chance) else chance
        if level is not SIMULATED:
            return float(level)
        places = random_places(
            self.data, self.standardise, PLACE_DRAWS, stream(self.seed, "pairings")
        )
        svm = self.svm("chance")
        draws = [
            score.values[0]
            for moved in places
            for score in self.scores(measure, variable, moved, svm)
            if score.target == target
        ]
        return mean_of_known(np.array(draws), 0)

    def additive_surrogates(self, rng: np.random.Generator) -> Iterator[Dataset]:
        """Yield, without end, data with this one's noise and only the additive part of its code."""
        model = additive_code(self.data.design.shape)
        for data in cycle(self.samples()):
            yield nulls.surrogate(data, model, rng, keep_spread=self.is_unequal)

    def may_rotate(self, measure: Measure) -> bool:
        """Say whether a classifier's measure is the same of each layer in other coordinates."""
        data, own_svm = self.data, measure.needs.classifier and self.estimator is None
        return own_svm and not (data.across_layers or is_stored(data.patterns))

    @property
    def is_unequal(self) -> bool:
        return self.unequal is not None and bool(self.unequal.any())

    def only_nonlinear(self) -> "Geometry":
        """Return a copy that decodes no other dichotomies."""
        narrowed, (sides, types) = copy(self), self.dichotomies
        chosen = np.equal(types, NONLINEAR)
        narrowed.dichotomies = Dichotomies(sides[chosen], [NONLINEAR] * chosen.sum())
        return narrowed

    def _of_additive_code(self, measure: Measure) -> Values:
        """An additive code gets most cells of a nonlinear dichotomy right, and so beats 0.5."""
        svm = self.svm("additive chance")
        draws = islice(self.additive_surrogates(svm.rng), min(self.rounds, ADDITIVE_DRAWS))
        scored = self.only_nonlinear().scores_of_draws(measure, WHOLE, draws, svm)
        return mean_of_known(np.array([score.values[0] for (score,) in scored]), 0)

    def prepare(self, measures: Iterable[Measure]) -> None:
        """List any dichotomies before the work is shared out, since no one hears a worker warn."""
        if any(Targets.DICHOTOMIES in measure.targets for measure in measures):
            _ = self.dichotomies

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
        return unconfounded(found, design)

    def points(self, data: Dataset) -> Dataset:
        """Return one layer as the measures of angles and variances take it."""
        points = data.standardised() if self.standardise else data
        return points if data.labellings is None else points.compact()


def _as_tested(found: Any, measure: Measure) -> Tested:
    if isinstance(found, Tested):
        return found
    if not isinstance(found, np.ndarray):  # another tuple would pass for several labellings
        raise TypeError(f"The function of {measure.name} must return an array, or Tested.")
    return Tested(values=found, statistics=found)
