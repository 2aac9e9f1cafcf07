"""The table of `measure_geometry`: each measure of a design, with its chance level and p-value."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from taskgeom.geometry.balance import mean_of_known
from taskgeom.geometry.confounds import audit, matched_share, matching_strata, predictability
from taskgeom.geometry.dataset import Column, Dataset, Labels, Values
from taskgeom.geometry.decoding import ccgp, decoding, shattering
from taskgeom.geometry.dichotomies import MAX_DICHOTOMIES, Dichotomies, list_dichotomies
from taskgeom.geometry.dimensionality import Dimensionality, dimensionality
from taskgeom.geometry.interaction import interaction
from taskgeom.geometry.nulls import Exchange, p_value, shuffle, simpler_models, surrogate
from taskgeom.geometry.parallelism import parallelism
from taskgeom.geometry.svm import BATCH, LinearSVM
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

CHANCE_SHUFFLES = 5  # of the features, for the chance level of dimensionality
MAX_SURROGATES = 5  # of each model
FEW_MATCHED = 0.25
REPORT_EVERY = 10  # seconds

Row = tuple[str, str, float, float]  # measure, target, value, chance
Score = tuple[str, float, Values, Values]  # target, chance, and per labelling a value and statistic


@dataclass(frozen=True)
class Geometry:
    """A dataset, and how to measure it. Each measure has its own random draws."""

    data: Dataset
    rounds: int
    standardise: bool
    seed: int

    def table(
        self, measures: Collection[str], nulls: Mapping[str, list[Exchange]], permutations: int
    ) -> pd.DataFrame:
        """Return ``measure target value chance``, and a column of p-values named as each null."""
        names = [name for name in OF_LABELS if name in measures]
        rows = [
            (name, target, value.item(), chance)
            for name in names
            for target, chance, value, _ in OF_LABELS[name](self, None, self.svm(name, self.rounds))
        ]
        table = pd.DataFrame(rows, columns=["measure", "target", "value", "chance"])
        for column, null in nulls.items():
            table[column] = self._test(names, null, permutations) if permutations else np.nan
        if set(measures) & set(Dimensionality._fields):
            for row, p in self._dimensionality(permutations):
                if row[0] in measures:
                    table.loc[len(table)] = [*row, *[p] * len(nulls)]
        return table.astype(
            {"measure": str, "target": str} | dict.fromkeys(table.columns[2:], float)
        )

    def svm(self, purpose: str, rounds: int = 1) -> LinearSVM:
        """Return the classifier, with the random draws of one purpose."""
        rng = stream(self.seed, "rounds" if purpose == "decoding" else purpose)
        return LinearSVM(rounds, rng, standardise=self.standardise, quiet=True)

    @cached_property
    def points(self) -> Dataset:
        return self.data.compact()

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

    def decoding(self, labellings: Labels | None, svm: LinearSVM) -> Iterator[Score]:
        data = replace(self.data, labellings=labellings)
        for factor, levels in data.design.sizes.items():
            yield factor, 1 / levels, (score := decoding(data, factor, svm)), score

    def ccgp(self, labellings: Labels | None, svm: LinearSVM) -> Iterator[Score]:
        data = replace(self.data, labellings=labellings)
        for factor in data.design.sizes:
            yield factor, 0.5, (score := ccgp(data, factor, svm).ccgp), score

    def parallelism(self, labellings: Labels | None, _: LinearSVM) -> Iterator[Score]:
        # Two halves give less noisy vectors than single folds.
        halves = replace(self.points, labellings=labellings, folds=self.data.folds % 2)
        for factor in halves.design.sizes:
            yield factor, 0.0, (score := parallelism(halves, factor).score), score

    def shattering(self, labellings: Labels | None, svm: LinearSVM) -> Iterator[Score]:
        for kind, score in self._by_type(replace(self.data, labellings=labellings), svm).items():
            yield kind, 0.5, score, score

    def interaction(self, labellings: Labels | None, _: LinearSVM) -> Iterator[Score]:
        yield "all", 0.0, *interaction(replace(self.points, labellings=labellings))

    def surrogate_rows(self, table: pd.DataFrame) -> Iterator[Row]:
        """Set a `table`'s shattering of each mixed type of dichotomy against simpler codes'."""
        found = table[table["measure"] == "shattering"].set_index("target")["value"]
        svm = self.svm("surrogates")
        for name, model in simpler_models(self.data.design.sizes).items():
            draws = [
                self._by_type(surrogate(self.data, model, svm.rng), svm)
                for _ in range(min(self.rounds, MAX_SURROGATES))
            ]
            for kind in ("linear", "nonlinear"):
                if kind in found:
                    expected = float(np.mean([draw[kind] for draw in draws]))
                    yield "surrogate", f"{kind} | {name}", found[kind], expected

    def audit_rows(self, confounds: list[Column]) -> Iterator[Row]:
        """Audit each factor against each confound."""
        data, svm, codes = self.data, self.svm("audit"), [own.codes for own in confounds]
        for factor, labels, _ in data.design.factors:
            scores = audit(data, factor, codes, svm, self.rounds, svm.rng)
            for confound, balanced, thinned in zip(confounds, *scores, strict=True):
                target = f"{factor} | {confound.name}"
                yield "confound", target, predictability(labels, confound.codes, data.folds), 0.5
                yield "balanced", target, balanced, 0.5
                yield "thinned", target, thinned, 0.5
                share = matched_share(labels, confound.codes, matching_strata(data, factor))
                if share < FEW_MATCHED:
                    log.warning(
                        "Only %.0f%% of the trials can be matched on %s for %s. Compare balanced "
                        "with thinned, which has as few.",
                        *(100 * share, confound.name, factor),
                    )

    def _by_type(self, data: Dataset, svm: LinearSVM) -> dict[str, Values]:
        """Average the shattering over each type of dichotomy."""
        sides, types = self.dichotomies
        scores, kinds = shattering(data, sides, svm), (*data.design.sizes, "linear", "nonlinear")
        return {k: mean_of_known(scores[np.equal(types, k)], 0) for k in kinds if k in types}

    def _test(self, names: list[str], exchanges: list[Exchange], permutations: int) -> list[float]:
        """Return a p-value per row of some measures.

        The true labels and each permutation get one round of undersampling, so that their scores
        are exchangeable.
        """
        rng, design = stream(self.seed, "permutations"), self.data.design
        svms = {name: self.svm(f"permutations of {name}") for name in names}

        def statistics(labellings: Labels | None) -> list[Values]:
            return [own for n in names for *_, own in OF_LABELS[n](self, labellings, svms[n])]

        # Shattering has the most problems per labelling, and so sets the size of a batch.
        codes, cells = design.codes, len(np.unique(design.cells))
        problems = max(min(2 ** (cells - 1) - 1, MAX_DICHOTOMIES), int(np.prod(design.shape)))
        size = max(1, BATCH // (problems * codes.shape[1] * 4))
        observed, batches, reported = statistics(None), [], time.monotonic()
        for done in range(0, permutations, size):
            if time.monotonic() > reported + REPORT_EVERY:
                log.info("%d of %d permutations.", done, permutations)
                reported = time.monotonic()
            batches.append(
                statistics(shuffle(codes, exchanges, min(size, permutations - done), rng))
            )
        return [
            p_value(value.item(), np.concatenate(null))
            for value, *null in zip(observed, *batches, strict=True)
        ]

    def _dimensionality(self, permutations: int) -> Iterator[tuple[Row, float]]:
        """Labels play no part here. The null shuffles each feature apart, and p is for fewer."""
        # Beside a large offset, the variance would pass for the rounding of single precision.
        data = replace(self.data, patterns=self.data.patterns - self.data.patterns.mean(axis=0))
        rng, features = stream(self.seed, "features"), np.ascontiguousarray(data.patterns.T)
        nulls = [
            dimensionality(replace(data, patterns=rng.permuted(features, axis=1).T))
            for _ in range(max(CHANCE_SHUFFLES, permutations))
        ]
        values = dimensionality(data)._asdict()
        for (name, value), null in zip(values.items(), np.transpose(nulls), strict=True):
            row = (name, "all", float(value), null[:CHANCE_SHUFFLES].mean())
            yield row, p_value(-value, -null[:permutations])


# The measures that shuffled labels test, in the order of their rows.
OF_LABELS: dict[str, Callable[[Geometry, Labels | None, LinearSVM], Iterator[Score]]] = {
    "decoding": Geometry.decoding,
    "ccgp": Geometry.ccgp,
    "parallelism": Geometry.parallelism,
    "shattering": Geometry.shattering,
    "interaction": Geometry.interaction,
}
MEASURES = (*OF_LABELS, *Dimensionality._fields)
NEED_TWO_FACTORS = ("ccgp", "parallelism", "interaction")
