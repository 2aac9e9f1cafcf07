"""What lies behind `measure_geometry`'s table, as further tidy tables."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, compress, product
from typing import Any

import numpy as np

from taskgeom.analysis.measures import MEASURES
from taskgeom.analysis.scoring import Geometry
from taskgeom.geometry.dataset import Column, Dataset, Values
from taskgeom.geometry.decoding import between_contexts, decodable
from taskgeom.geometry.distances import crossnobis
from taskgeom.geometry.parallelism import parallelism
from taskgeom.geometry.selectivity import trajectories
from taskgeom.geometry.stored import by_feature, mapped
from taskgeom.stats.means import mean_of_known

# The columns that name a row, and its value at each time.
Rows = Iterator[tuple[dict[str, Any], Values]]


def _averaged(geometry: Geometry, measure: Callable[[Dataset], Values]) -> Values:
    samples = (replace(sample, across_layers=False) for sample in geometry.samples())
    return mean_of_known(np.array([measure(sample) for sample in samples]), 0)


def cell_names(factors: list[Column]) -> list[str]:
    """Name each combination of the factors' levels."""
    return [" × ".join(cell) for cell in product(*(factor.levels for factor in factors))]


def confusion(geometry: Geometry) -> Rows:
    """The share of each level's trials that decoding takes for each level."""
    svm, times = geometry.svm("decoding", geometry.rounds), geometry.data.patterns.shape[:-2]

    def measure(target: str, data: Dataset) -> Values:
        return svm.confusion(data, *decodable(data, target, balance_cells=True))

    for target in geometry.variables(MEASURES["decoding"]):
        shares = _averaged(geometry, partial(measure, target))
        for (i, true), (j, guess) in product(
            enumerate(geometry.data.design.variable(target).levels), repeat=2
        ):
            yield {"target": target, "true": true, "predicted": guess}, shares[i, j].reshape(times)


def conditions(geometry: Geometry) -> Rows:
    """A factor's accuracy when it is learnt in one context and tested in one."""
    svm, factors = geometry.svm("conditions", geometry.rounds), geometry.data.design.factors
    for target in geometry.data.design.sizes:
        scores = _averaged(geometry, partial(between_contexts, factor=target, classifier=svm))
        names = cell_names([factor for factor in factors if factor.name != target])
        for (i, train), (j, test) in product(enumerate(names), repeat=2):
            yield {"target": target, "train": train, "test": test}, scores[i, j]


def ceiling(geometry: Geometry) -> Rows:
    """What parallelism's statistic would be at this noise, if a code were wholly parallel."""

    def of_layer(target: str, layer: Dataset) -> Values:
        found = parallelism(geometry.points(layer), target, vectors="between_halves")
        return np.asarray(found.ceiling[0])

    def measure(target: str, data: Dataset) -> Values:
        return data.by_layer(partial(of_layer, target))

    for target in geometry.data.design.sizes:
        yield {"target": target}, _averaged(geometry, partial(measure, target))


def distances(geometry: Geometry) -> Rows:
    """The crossnobis distance between each two cells, and the factors in which they differ."""
    design = geometry.data.design
    found = _averaged(geometry, lambda data: data.by_layer(lambda layer: crossnobis(layer)[0]))
    names = cell_names(design.factors)
    levels = np.indices(design.shape).reshape(len(design.shape), -1).T
    for i, j in combinations(np.unique(design.cells), 2):
        differ = " × ".join(compress(design.sizes, levels[i] != levels[j]))
        yield {"first": names[i], "second": names[j], "differ": differ}, found[i, j]


def paths(geometry: Geometry) -> Rows:
    """Each cell's place on each of the principal axes, with one scale per feature for all times."""
    unscaled = geometry.unweighted or geometry
    # Further rounds would use the same trials to fit the axes and to draw the means.
    data = next(unscaled.samples())
    if unscaled.standardise:
        sd = (
            by_feature(data.patterns, lambda block: np.atleast_2d(block.var(axis=-2)).mean(axis=0))
            ** 0.5
        )
        data = replace(
            data, patterns=mapped(data.patterns, np.divide, np.where(sd > 0, sd, 1)[None])
        )
    names, times = cell_names(data.design.factors), data.patterns.shape[:-2]
    for cell, path in zip(*trajectories(data), strict=True):
        for axis, values in enumerate(path, 1):
            yield {"cell": names[cell], "axis": axis}, values.reshape(times)


DETAILS = {
    "confusion": confusion,
    "conditions": conditions,
    "ceiling": ceiling,
    "distances": distances,
    "trajectories": paths,
}
