"""All measures of a factorial design, with their chance levels and permutation tests."""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.geometry.abstraction import cross_condition_generalisation
from taskgeom.geometry.balance import Labels, mean_of_known
from taskgeom.geometry.decoding import BATCH, Decoder, Patterns
from taskgeom.geometry.design import Design
from taskgeom.geometry.dichotomies import Dichotomies
from taskgeom.geometry.interaction import interaction
from taskgeom.geometry.parallelism import parallelism_between_groups
from taskgeom.geometry.shuffling import Exchange, p_value, shuffle
from taskgeom.geometry.spectrum import dimensionalities, span
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

CHANCE_SHUFFLES = 5  # of the features, for the chance level of dimensionality
REPORT_EVERY = 10  # seconds

Values = NDArray[np.float64]  # (labellings,)
Key = tuple[str, str, float]  # measure, target, chance


@dataclass(frozen=True)
class Geometry:
    """Finite ``patterns`` (trials, features), and how to measure them."""

    patterns: Patterns
    design: Design
    dichotomies: Dichotomies
    decoder: Decoder
    seed: int

    @cached_property
    def points(self) -> Patterns:
        return span(self.patterns - self.patterns.mean(axis=0))

    def table(self, nulls: Mapping[str, list[Exchange]], permutations: int) -> pd.DataFrame:
        """Return ``measure target value chance``, and a column of p-values named as each null."""
        values = dict(self._measure(self.design.codes[:, None], self.decoder, for_test=False))
        tests = [self._test(null, permutations) if permutations else {} for null in nulls.values()]
        rows = [
            (*key[:2], value.item(), key[2], *(p.get(key, np.nan) for p in tests))
            for key, value in values.items()
        ]
        rows += [(*row, *[p] * len(nulls)) for *row, p in self._dimensionality(permutations)]
        return pd.DataFrame(rows, columns=["measure", "target", "value", "chance", *nulls])

    def shattering(self, cells: Labels, decoder: Decoder) -> dict[str, Values]:
        """Average the accuracy over each type of dichotomy, for cells (labellings, trials)."""
        (sides, types), groups = self.dichotomies, self.design.groups.codes
        labels = sides.astype(np.int8)[:, cells].reshape(-1, len(groups))
        strata = np.tile(cells, (len(sides), 1))
        scores = decoder.accuracy(self.patterns, labels, groups, strata).reshape(len(sides), -1)
        kinds = (*(factor.name for factor in self.design.factors), "linear", "nonlinear")
        return {k: mean_of_known(scores[np.equal(types, k)], 0) for k in kinds if k in types}

    def _measure(
        self, codes: Labels, decoder: Decoder, for_test: bool
    ) -> Iterator[tuple[Key, Values]]:
        """Measure each labelling of ``codes`` (factors, labellings, trials)."""
        design, cells = self.design, self.design.cells(codes)
        patterns, groups, crossed = self.patterns, design.groups.codes, len(design.factors) > 1
        for f, factor in enumerate(design.factors):
            labels = codes[f]
            if crossed:
                labels = np.where(design.complete(f)[design.cells(codes, without=f)], labels, -1)
            accuracy = decoder.accuracy(patterns, labels, groups, cells if crossed else None)
            yield ("decoding", factor.name, 1 / len(factor.levels)), accuracy
        pairs = [
            (factor.name, codes[f], design.cells(codes, without=f))
            for f, factor in enumerate(design.factors)
            if crossed
        ]
        for name, level, context in pairs:
            scores = cross_condition_generalisation(decoder, patterns, level, context, groups, True)
            yield ("ccgp", name, 0.5), scores.ccgp
        for name, levels, contexts in pairs:
            rows = zip(levels, contexts, strict=True)
            cosines = [parallelism_between_groups(self.points, *r, groups % 2).score for r in rows]
            yield ("parallelism", name, 0.0), np.array(cosines)
        for kind, accuracy in self.shattering(cells, decoder).items():
            yield ("shattering", kind, 0.5), accuracy
        if crossed:
            share, statistic = interaction(self.points, design, cells)
            yield ("interaction", "all", 0.0), statistic if for_test else share

    def _test(self, exchanges: list[Exchange], permutations: int) -> dict[Key, float]:
        """One round per labelling, the true one included, so that all are alike under the null."""
        rng, codes = stream(self.seed, "permutations"), self.design.codes
        decoder = replace(self.decoder, rounds=1, rng=rng)
        observed = dict(self._measure(codes[:, None], decoder, for_test=True))
        size = max(1, BATCH // (max(self.dichotomies.sides.shape) * codes.shape[1] * 4))
        batches, reported = [], time.monotonic()
        for done in range(0, permutations, size):
            if time.monotonic() > reported + REPORT_EVERY:
                log.info("%d of %d permutations.", done, permutations)
                reported = time.monotonic()
            labellings = shuffle(codes, exchanges, min(size, permutations - done), rng)
            batches.append(dict(self._measure(labellings, decoder, for_test=True)))
        return {
            key: p_value(value.item(), np.concatenate([batch[key] for batch in batches]))
            for key, value in observed.items()
        }

    def _dimensionality(self, permutations: int) -> list[tuple[str, str, float, float, float]]:
        """Labels play no part here. The null shuffles each feature apart, and p is for fewer."""
        rng, features = stream(self.seed, "features"), np.ascontiguousarray(self.patterns.T)
        draws = range(max(CHANCE_SHUFFLES, permutations))
        nulls = np.transpose([dimensionalities(rng.permuted(features, axis=1).T) for _ in draws])
        names, values = ("effective_rank", "participation_ratio"), dimensionalities(self.patterns)
        return [
            (
                name,
                "all",
                value,
                null[:CHANCE_SHUFFLES].mean(),
                p_value(-value, -null[:permutations]),
            )
            for name, value, null in zip(names, values, nulls, strict=True)
        ]
