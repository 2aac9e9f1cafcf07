"""The table of `measure_geometry`: each measure of a design, with its chance level and p-value."""

import logging
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from taskgeom.geometry import cautions, nulls
from taskgeom.geometry.balance import mean_of_known
from taskgeom.geometry.confounds import audit, matched_share, matching_strata, predictability
from taskgeom.geometry.dataset import Column, Dataset, Values
from taskgeom.geometry.decoding import ccgp, decoding, shattering
from taskgeom.geometry.dichotomies import Dichotomies, list_dichotomies
from taskgeom.geometry.dimensionality import OF_TRIALS, dimensionality
from taskgeom.geometry.interaction import interaction
from taskgeom.geometry.parallelism import parallelism
from taskgeom.geometry.svm import BATCH, LinearSVM
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

CHANCE_DRAWS = 5  # of independent features, for the chance level of dimensionality
NULL_ROUNDS = 5  # at most. Fewer than the value has widen the null a little, which is safe.
MAX_SURROGATES = 5  # of each model
FEW_MATCHED = 0.25
REPORT_EVERY = 10  # seconds

Row = tuple[str, str, float, float]  # measure, target, value, chance
Plans = Mapping[str, list[nulls.Exchange]]  # how labels are shuffled, for each column of p-values


class Score(NamedTuple):
    """What a measure finds, with a value for each labelling of the data."""

    target: str
    chance: float
    values: Values
    statistics: Values  # what the test compares


@dataclass(frozen=True)
class Geometry:
    """Centred patterns, and how to measure them. Each measure has its own random draws."""

    data: Dataset
    rounds: int
    standardise: bool
    seed: int

    def table(self, measures: Collection[str], plans: Plans, permutations: int) -> pd.DataFrame:
        """Return ``measure target value chance``, and a column of p-values named as each plan."""
        rows = []
        for name in (name for name in OF_LABELS if name in measures):
            svm = self.svm(name, self.rounds)
            for factor in self.data.design.sizes if name in OF_ONE_FACTOR else [""]:
                scores = OF_LABELS[name](self, self.data, factor, svm)
                tests = self._test(name, factor, scores, plans, permutations)
                rows += [
                    (name, score.target, score.values.item(), score.chance, *p)
                    for score, p in zip(scores, tests, strict=True)
                ]
        if names := [name for name in OF_TRIALS if name in measures]:
            rows += [(*row, *[p] * len(plans)) for row, p in self._spectra(names, permutations)]
        return pd.DataFrame(rows, columns=["measure", "target", "value", "chance", *plans])

    def svm(self, purpose: str, rounds: int = 1) -> LinearSVM:
        """Return the classifier, with the random draws of one purpose."""
        rng = stream(self.seed, "rounds" if purpose == "decoding" else purpose)
        return LinearSVM(rounds, rng, standardise=self.standardise, quiet=True)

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

    def decoding(self, data: Dataset, factor: str, svm: LinearSVM) -> list[Score]:
        accuracy = decoding(data, factor, svm)
        return [Score(factor, 1 / data.design.sizes[factor], accuracy, accuracy)]

    def ccgp(self, data: Dataset, factor: str, svm: LinearSVM) -> list[Score]:
        accuracy = ccgp(data, factor, svm).ccgp
        return [Score(factor, 0.5, accuracy, accuracy)]

    def parallelism(self, data: Dataset, factor: str, _: LinearSVM) -> list[Score]:
        cosine = parallelism(self._points(data), factor, vectors="between_halves").score
        return [Score(factor, 0.0, cosine, cosine)]

    def shattering(self, data: Dataset, _: str, svm: LinearSVM) -> list[Score]:
        return [Score(kind, 0.5, own, own) for kind, own in self._by_type(data, svm).items()]

    def interaction(self, data: Dataset, _: str, __: LinearSVM) -> list[Score]:
        return [Score("all", 0.0, *interaction(self._points(data)))]

    def surrogate_rows(self, table: pd.DataFrame) -> Iterator[Row]:
        """Set a `table`'s shattering of each mixed type of dichotomy against simpler codes'."""
        found = table[table["measure"] == "shattering"].set_index("target")["value"]
        svm = self.svm("surrogates")
        for name, model in nulls.simpler_models(self.data.design.sizes).items():
            draws = [
                self._by_type(nulls.surrogate(self.data, model, svm.rng), svm)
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

    def _points(self, data: Dataset) -> Dataset:
        points = data.standardised() if self.standardise else data
        return points if data.labellings is None else points.compact()

    def _test(
        self, name: str, factor: str, scores: list[Score], plans: Plans, permutations: int
    ) -> Values:
        """Return the p-values (scores, plans) of a measure, of one factor or of none.

        Shuffled labels test for any code. A code is abstract only if it also beats cells at random
        places, and so CCGP and parallelism get the larger of two p-values.
        """
        observed = [score.statistics.item() for score in scores]
        if not permutations or np.isnan(observed).all():
            return np.full((len(scores), len(plans)), np.nan)
        # Shattering averages over dichotomies, which steadies it as rounds would.
        rounds = 1 if name == "shattering" else min(self.rounds, NULL_ROUNDS)
        place = [*self.data.design.sizes, ""].index(factor)

        def against(null: Callable[[np.random.Generator], Iterable[Dataset]]) -> Values:
            svm = self.svm(f"null of {name} {place}", rounds)
            draws = [
                [score.statistics for score in OF_LABELS[name](self, data, factor, svm)]
                for data in _with_progress(null(svm.rng), f"{name} {factor}".strip(), permutations)
            ]
            return np.array([*map(nulls.p_value, observed, np.hstack(draws))])

        def moved(rng: np.random.Generator) -> Iterator[Dataset]:
            return islice(nulls.random_places(self.data, self.standardise, rng), permutations)

        shuffled = partial(self._shuffled, name, place, permutations)
        p = np.array([against(partial(shuffled, plan)) for plan in plans.values()])
        return (np.maximum(p, against(moved)) if name in ABSTRACT else p).T

    def _shuffled(
        self, name: str, factor: int, n: int, plan: list[nulls.Exchange], rng: np.random.Generator
    ) -> Iterator[Dataset]:
        """Give the data n labellings for a measure, in batches that fit in memory."""
        codes, problems = self.data.design.codes, int(np.prod(self.data.design.shape))
        if name in OF_ONE_FACTOR:
            plan = nulls.moving([factor], codes, plan)
        elif name == "interaction":
            # The slowest factor stays. If it moved too, slow noise would narrow the null.
            plan = nulls.moving([f for own in plan for f in own.factors][1:], codes, plan)
        else:
            problems = len(self.dichotomies.types)
        size = max(1, BATCH // (4 * problems * codes.shape[1]))
        for done in range(0, n, size):
            labellings = nulls.shuffle(codes, plan, min(size, n - done), rng)
            yield replace(self.data, labellings=labellings)

    def _spectra(self, names: list[str], permutations: int) -> Iterator[tuple[Row, float]]:
        """Labels play no part here. The null has independent features, and p is for fewer."""
        data = self.data
        if permutations and cautions.warn_of_slow_noise(data):
            permutations = 0

        def measure(data: Dataset) -> list[float]:
            kinds = [OF_TRIALS[name] for name in names]
            found = {own: dimensionality(data, squared=own) for own in {own for _, own in kinds}}
            return [float(getattr(found[squared], summary)) for summary, squared in kinds]

        rng, draws = stream(self.seed, "features"), range(max(CHANCE_DRAWS, permutations))
        null = np.transpose([measure(nulls.independent_features(data, rng)) for _ in draws])
        for name, value, own in zip(names, measure(data), null, strict=True):
            row = (name, "all", value, own[:CHANCE_DRAWS].mean())
            yield row, nulls.p_value(-value, -own[:permutations])


def _with_progress(draws: Iterable[Dataset], name: str, total: int) -> Iterator[Dataset]:
    done, reported = 0, time.monotonic()
    for data in draws:
        if time.monotonic() > reported + REPORT_EVERY:
            log.info("%s: %d of %d permutations.", name, done, total)
            reported = time.monotonic()
        yield data
        done += 1 if data.labellings is None else data.labellings.shape[1]


# The measures that shuffled labels test, in the order of their rows.
OF_LABELS: dict[str, Callable[[Geometry, Dataset, str, LinearSVM], list[Score]]] = {
    "decoding": Geometry.decoding,
    "ccgp": Geometry.ccgp,
    "parallelism": Geometry.parallelism,
    "shattering": Geometry.shattering,
    "interaction": Geometry.interaction,
}
ABSTRACT = ("ccgp", "parallelism")
OF_ONE_FACTOR = ("decoding", *ABSTRACT)
NEED_TWO_FACTORS = (*ABSTRACT, "interaction")
MEASURES = (*OF_LABELS, *OF_TRIALS)
ON_REQUEST = ("participation_ratio_unsquared",)
