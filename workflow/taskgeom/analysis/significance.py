"""The permutation tests of `measure_geometry`, in blocks that can be worked on in any order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import ceil, prod
from typing import NamedTuple

import numpy as np

from taskgeom.analysis.measures import Measure, Null, Targets
from taskgeom.analysis.scoring import NONLINEAR, WHOLE, Geometry, Score
from taskgeom.geometry import nulls
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.geometry.exchanges import Exchange, moving, reorder, shuffle, smallest_p
from taskgeom.geometry.places import random_places
from taskgeom.geometry.svm.classifier import BATCH
from taskgeom.geometry.svm.solver import ROUGH
from taskgeom.seeds import stream

# A permutation gets at most so many rounds. If the true labels had more, the null is a little too
# wide, which errs on the safe side.
NULL_ROUNDS = 5
SHARED, APART = 200, 100  # a block's permutations, if they share their patterns and if they do not
NEVER = 1e-9  # the chance that a shuffle gives back the true labels, if there are many orders
# A test ends early once its null has reached the value in this share of all permutations, and at
# least so many times.
PLAINLY_NOT, LEAST_REACHED = 0.1, 20
PLACES, ADDITIVE = "random places", "additive surrogates"

Plans = dict[str, list[Exchange]]  # how labels are shuffled, for each column of p-values


class Block(NamedTuple):
    """Some permutations of one ``null``, which is PLACES, ADDITIVE or the name of a plan."""

    measure: Measure
    variable: str
    null: str
    start: int
    size: int


def list_blocks(
    geometry: Geometry, measure: Measure, variable: str, plans: Plans, permutations: int
) -> list[Block]:
    """Shuffled labels test for any code. A claim about its form must beat a second null too."""
    names = [*plans]
    if measure.null is Null.LABELS_AND_PLACES:
        names.append(PLACES)
    if Targets.DICHOTOMIES in measure.targets and NONLINEAR in geometry.dichotomies.types:
        names.append(ADDITIVE)
    layers = prod(geometry.data.patterns.shape[:-2]) ** (2 if geometry.data.across_layers else 1)
    blocks = []
    for null in names:
        size = SHARED if _moves_labels(geometry, measure, null) else APART
        size = min(size, max(1, BATCH // layers))
        for start in range(0, permutations, size):
            blocks.append(Block(measure, variable, null, start, min(size, permutations - start)))
    # The nulls take turns, since either may end the test early.
    return sorted(blocks, key=lambda block: block.start)


def _moves_labels(geometry: Geometry, measure: Measure, null: str) -> bool:
    """Say whether a null's draws differ in their labels alone, and so share their patterns."""
    flips = geometry.is_unequal and measure.needs.classifier
    return not (null in (PLACES, ADDITIVE) or geometry.sessions or flips)


def draw_null(geometry: Geometry, block: Block, plans: Plans) -> tuple[Values, Values]:
    """Return the values and the statistics of a block: each (permutations, scores, ...).

    The null ADDITIVE has one score, that of the nonlinear dichotomies.
    """
    measure, variable, null, start, size = block
    place = [*geometry.data.design.sizes, WHOLE, *geometry.variables(measure)].index(variable)
    purpose = f"null of {measure.name} {place}"
    if start:
        purpose += f" from {start}"
    # An average over dichotomies steadies a value as rounds would.
    rounds = 1 if Targets.DICHOTOMIES in measure.targets else min(geometry.rounds, NULL_ROUNDS)
    svm = geometry.svm(purpose, rounds)
    plan = _plan_of(geometry, block, plans[null]) if null in plans else []
    # A rough fit will do for shuffled labels, unless a shuffle may give back the true ones.
    codes = (geometry.sessions or geometry.data).design.codes
    if all(smallest_p(codes[f], exchange) < NEVER for exchange in plan for f in exchange.factors):
        svm = replace(svm, tolerance=ROUGH)
    draws: Iterator[Dataset]
    if null == PLACES:
        data = geometry.data
        if geometry.sessions:
            data = replace(
                data, patterns=geometry.sessions.draw(stream(geometry.seed, null, start)).patterns
            )
        if compact := geometry.may_rotate(measure):
            svm = replace(svm, standardise=False)
        slopes_on = variable if variable in data.design.continuous else None
        draws = random_places(data, geometry.standardise, size, svm.rng, compact, slopes_on)
    elif null == ADDITIVE:
        geometry = geometry.only_nonlinear()
        draws = islice(geometry.additive_surrogates(svm.rng), size)
    elif variable in geometry.data.design.continuous:
        data, slow = geometry.data, geometry.keeps_order and null == "p"
        orders = reorder(data.folds, data.design.cells, slow, size, svm.rng)
        draws = iter([replace(data, orders=orders)])
    else:
        draws = _shuffled(geometry, block, plan, svm.rng)
    scored: Iterator[list[Score]]
    if _moves_labels(geometry, measure, null):
        scored = (geometry.scores(measure, variable, labelled, svm) for labelled in draws)
    else:
        scored = geometry.scores_of_draws(measure, variable, draws, svm)
    found = [[(score.values, score.statistics) for score in scores] for scores in scored]
    values, statistics = np.moveaxis(np.concatenate(found, axis=2), 0, 2)
    return values, statistics


def _plan_of(geometry: Geometry, block: Block, plan: list[Exchange]) -> list[Exchange]:
    """Keep the exchanges of the factors that a block's null moves."""
    design = (geometry.sessions or geometry.data).design
    if block.variable in design.sizes:
        return moving([[*design.sizes].index(block.variable)], design.codes, plan)
    if block.measure.null is Null.FACTORS_APART:
        # The slowest factor stays. If it moved too, slow noise would narrow the null.
        slowest_first = [factor for exchange in plan for factor in exchange.factors]
        return moving(slowest_first[1:], design.codes, plan)
    return moving(range(len(design.named)), design.codes, plan) if design.has_roles else plan


def _shuffled(
    geometry: Geometry, block: Block, plan: list[Exchange], rng: np.random.Generator
) -> Iterator[Dataset]:
    """Give the data a block's labellings, in batches that fit in memory."""
    data, sessions = geometry.data, geometry.sessions
    design = (sessions or data).design
    codes, problems = design.codes, int(np.prod(design.shape))
    if block.variable == WHOLE and Targets.DICHOTOMIES in block.measure.targets:
        problems = len(geometry.dichotomies.types)
    if sessions:
        for shuffled in shuffle(codes, plan, block.size, rng).swapaxes(0, 1):
            yield replace(data, patterns=sessions.draw(rng, shuffled).patterns)
        return
    if not _moves_labels(geometry, block.measure, block.null):
        yield from islice(nulls.flipped_noise(data, plan[0], rng), block.size)
        return
    layers = len(data.patterns) if data.patterns.ndim == 3 else 1
    if data.across_layers:
        layers **= 2
    size = max(1, BATCH // (problems * codes.shape[1] * max(4, layers // 128)))
    for done in range(0, block.size, size):
        labellings = shuffle(codes, plan, min(size, block.size - done), rng)
        yield replace(data, labellings=labellings)


class Test:
    """One score against its nulls. It holds the first ``keep`` values of each, and no more."""

    def __init__(self, observed: Values, permutations: int, keep: int) -> None:
        self.observed, self.keep = observed, keep
        self.enough = max(LEAST_REACHED, ceil(PLAINLY_NOT * permutations) + 1)
        self.alone: dict[str, nulls.Tally] = {}
        self.family: dict[str, nulls.Tally] = {}  # of each permutation's maximum over the layers
        self.kept: dict[str, list[Values]] = {}

    def add(self, null: str, values: Values, statistics: Values) -> None:
        """Take some permutations, along the first axis."""
        maxima = np.fmax.reduce(statistics, axis=tuple(range(1, statistics.ndim)), keepdims=True)
        self.alone.setdefault(null, nulls.Tally(self.observed, self.enough)).add(statistics)
        self.family.setdefault(null, nulls.Tally(self.observed, self.enough)).add(maxima)
        kept = self.kept.setdefault(null, [])
        kept += [*values[: self.keep - len(kept)].copy()]

    def needs(self, null: str, plans: Plans) -> bool:
        """Say whether further draws of a null could change a p-value, or are to be kept."""
        if null not in self.alone or len(self.kept.get(null, [])) < self.keep:
            return True
        own, tallies = self.alone[null], dict(self.alone)
        for plan in plans if null in (PLACES, ADDITIVE) else [null]:
            # A p is the larger of two, and so that of the null which stops first.
            rivals = [tallies[name] for name in (plan, PLACES, ADDITIVE) if name in tallies]
            known = np.any([rival.stopped & (rival.drawn <= own.drawn) for rival in rivals], axis=0)
            if not (known | np.isnan(self.observed)).all():
                return True
        return False

    def p(self, plan: str, corrected: bool = False) -> Values:
        """Return the larger of a plan's p and a second null's. ``corrected`` is by the maximum."""
        tallies = self.family if corrected else self.alone
        found = [tallies[null].p for null in (plan, PLACES, ADDITIVE) if null in tallies]
        return np.max(found, axis=0) if found else np.full(self.observed.shape, np.nan)

    def band(self) -> Values:
        """Return the ends of the central 95% of the kept values, under whichever null is wider."""
        kept = [self.kept[ADDITIVE]] if ADDITIVE in self.kept else self.kept.values()
        ends = [np.quantile(draws, [0.025, 0.975], axis=0) for draws in kept]
        if not ends:
            return np.full((2, *self.observed.shape), np.nan)
        return np.array([np.min(ends, axis=0)[0], np.max(ends, axis=0)[1]])
