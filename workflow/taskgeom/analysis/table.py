"""The tables of `measure_geometry`: each measure of a design, with its chance level and p-value."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, groupby, islice
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.analysis.controls import Row, audit_rows, surrogate_rows
from taskgeom.analysis.details import DETAILS
from taskgeom.analysis.estimates import Estimate, estimate
from taskgeom.analysis.measures import Measure
from taskgeom.analysis.scoring import WHOLE, Geometry
from taskgeom.analysis.significance import ADDITIVE, Block, Plans, Test, draw_null, list_blocks
from taskgeom.geometry import nulls
from taskgeom.geometry.dataset import Column, Dataset, Values
from taskgeom.geometry.noise import shares_noise
from taskgeom.parallel import Task, run_all
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

CHANCE_DRAWS = 5  # of independent features, for the chance level of dimensionality
BAND_DRAWS = 200  # so many of a null's first draws give its band
TABLES = ("folds", "null", *DETAILS, "features")
NULL_NAMES = {"p": "shuffled labels", "p_trials": "shuffled trials"}

Part = dict[str, NDArray[Any]]  # some rows of a table, by column


class Layers(NamedTuple):
    """What the layers of a stack are, such as times or parcels."""

    column: str
    names: NDArray[Any]  # (layers,)


@dataclass(kw_only=True)
class Tabulator:
    """Runs what is asked for. ``layers`` is None for a single matrix. ``folds`` are their names."""

    geometry: Geometry
    layers: Layers | None
    plans: Plans = field(default_factory=dict)
    permutations: int = 0
    folds: Sequence[str] = ()
    intervals: bool = False
    details: Collection[str] = ()
    n_jobs: int | None = None
    progress: bool | None = None
    uncleaned: Dataset | None = None  # for the measures of the trials, if that is not the data
    slow_noise: bool = False  # whether the plan has found any
    parts: dict[str, list[Part]] = field(default_factory=dict)

    def tables(
        self,
        measures: Sequence[Measure],
        surrogates: bool = False,
        confounds: Sequence[Column] = (),
    ) -> dict[str, pd.DataFrame]:
        """Return the table ``geometry``, and those of the ``details``."""
        estimates = self._of_labels([measure for measure in measures if measure.of_labels])
        if of_trials := [measure for measure in measures if not measure.of_labels]:
            self._of_trials(of_trials)
        controls: list[Row] = [*surrogate_rows(self.geometry, estimates)] if surrogates else []
        controls += audit_rows(self.geometry, confounds) if confounds else []
        for control, target, value, chance in controls:
            self._add(
                "geometry", {"measure": control, "target": target}, value=value, chance=chance
            )
        for name in (name for name in DETAILS if name in self.details):
            for keys, value in DETAILS[name](self.geometry):
                self._add(name, keys, value=value)
        tables = {name: _joined(self.parts.get(name, [])) for name in ("geometry", *self.details)}
        return tables | {"geometry": tables["geometry"].reindex(columns=self._columns(measures))}

    def _columns(self, measures: Sequence[Measure]) -> list[str]:
        columns = ["measure", "target", "value", "chance", *self.plans]
        if self.layers:
            columns.append(self.layers.column)
            if self.geometry.data.across_layers:
                columns.append(f"test_{self.layers.column}")
            if self.permutations:
                columns.append("p_corrected")
        if self.intervals:
            columns += ["low", "high"]
            if self.permutations:
                columns += ["null_low", "null_high"]
        if any(measure.has_statistic for measure in measures):
            columns.append("statistic")
        return columns

    def _test(self, observed: Values) -> Test:
        """Start a test that keeps as many values of each null as the tables need."""
        keep = self.permutations if "null" in self.details else BAND_DRAWS if self.intervals else 0
        return Test(observed, self.permutations, keep)

    def _of_labels(self, measures: list[Measure]) -> list[Estimate]:
        """Add the measures that shuffled labels test."""
        geometry, spread = self.geometry, self.intervals or "folds" in self.details
        geometry.prepare(measures)
        work = [partial(estimate, geometry, measure, spread) for measure in measures]
        estimates = [*chain.from_iterable(self._run(work, len(work), "Measures"))]
        tests = [self._test(row.statistic) for row in estimates]
        if not geometry.data.noiseless:  # one row per cell gives a null nothing to go by
            self._permute(estimates, tests)
        for row, test in zip(estimates, tests, strict=True):
            self._add_tested(row, test)
            if "folds" in self.details and row.folds is not None:
                keys = {"measure": row.measure.name, "target": row.target}
                for at, fold in enumerate(self.folds):
                    self._add("folds", keys | {"fold": fold}, value=row.folds[..., at])
        return estimates

    def _permute(self, estimates: list[Estimate], tests: list[Test]) -> None:
        """Give each test its nulls. The targets of one measure and variable share their draws."""
        sharing: dict[tuple[Measure, str], list[Test]] = {}
        for row, test in zip(estimates, tests, strict=True):
            sharing.setdefault((row.measure, row.variable), []).append(test)
        blocks = [
            block
            for (measure, variable), shared in sharing.items()
            if not np.isnan([test.observed for test in shared]).all()
            for block in list_blocks(
                self.geometry, measure, variable, self.plans, self.permutations
            )
        ]

        def fed_by(block: Block) -> list[Test]:
            """The nonlinear dichotomies are the last of their measure's targets."""
            shared = sharing[block.measure, block.variable]
            return shared[-1:] if block.null == ADDITIVE else shared

        def is_needed(block: Block) -> bool:
            return any(test.needs(block.null, self.plans) for test in fed_by(block))

        # Whether a block is still needed is decided as it is handed out. A spare one is ignored.
        work = (
            partial(draw_null, self.geometry, b, self.plans) if is_needed(b) else None
            for b in blocks
        )
        for block, drawn in zip(blocks, self._run(work, len(blocks), "Permutations"), strict=True):
            for at, test in enumerate(fed_by(block) if drawn else []):
                test.add(block.null, drawn[0][:, at], drawn[1][:, at])

    def _of_trials(self, measures: list[Measure]) -> None:
        """Add the measures whose p is for a lower value than independent features give."""
        data, permutations = self.uncleaned or self.geometry.data, self.permutations
        if permutations and (self.slow_noise or any(map(shares_noise, data.layers()))):
            log.warning(
                "Neighbouring trials, or those of a group, share noise. That lowers the "
                "dimensionality even of independent features, so it gets no p-value."
            )
            permutations = 0
        rng = stream(self.geometry.seed, "features")

        def of_independent_features(layer: Dataset) -> list[float]:
            return _values_of(measures, nulls.independent_features(layer, rng))

        values = data.by_layer(partial(_values_of, measures))
        draws = (data.by_layer(of_independent_features) for _ in count())
        first_draws = [*islice(draws, CHANCE_DRAWS)]
        chances = np.mean(first_draws, axis=0)

        def statistics_of(measured: Values) -> Values:
            """Times differ in their chance level, so they compete by their ratio to it."""
            return np.asarray(-measured / chances.clip(1e-300))

        tests = [self._test(statistic) for statistic in statistics_of(values)]
        for draw in islice(chain(first_draws, draws), permutations):
            for test, value, statistic in zip(tests, draw, statistics_of(draw), strict=True):
                for plan in self.plans:
                    test.add(plan, value[None], statistic[None])
            if not any(test.needs("p", self.plans) for test in tests):
                break
        for measure, test, value, chance in zip(measures, tests, values, chances, strict=True):
            row = Estimate(
                measure=measure,
                variable=WHOLE,
                target="all",
                value=value,
                statistic=test.observed,
                chance=chance,
            )
            self._add_tested(row, test)

    def _add_tested(self, row: Estimate, test: Test) -> None:
        keys = {"measure": row.measure.name, "target": row.target}
        columns: dict[str, Any] = {plan: test.p(plan) for plan in self.plans}
        columns["p_corrected"] = test.p("p", corrected=True)
        if row.excess is not None:  # the null is then that of the statistic, and not of the value
            columns["statistic"] = row.excess
        elif self.intervals:
            columns["null_low"], columns["null_high"] = test.band()
        if row.interval is not None:
            columns["low"], columns["high"] = row.interval
        self._add("geometry", keys, value=row.value, chance=row.chance, **columns)
        if "null" in self.details:
            for null, draws in test.kept.items():
                of_labels = row.measure.of_labels
                name = NULL_NAMES.get(null, null) if of_labels else "independent features"
                self._add("null", keys | {"null": name}, draws=len(draws), value=np.array(draws))

    def _add(self, table: str, keys: dict[str, Any], draws: int = 0, **columns: Any) -> None:
        """Add a row per layer, or pair of layers, after a first axis of any ``draws``."""
        shape = np.shape(columns["value"])
        rows = {
            **{name: np.full(prod(shape), key, dtype=object) for name, key in keys.items()},
            **{name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()},
        }
        places = [*np.indices(shape).reshape(len(shape), -1)] if shape else []
        if draws:
            rows["permutation"] = places.pop(0) + 1
        if self.layers:
            rows[self.layers.column] = self.layers.names[places[0]]
            if self.geometry.data.across_layers and table in ("geometry", "folds", "null"):
                rows[f"test_{self.layers.column}"] = self.layers.names[places[-1]]
        self.parts.setdefault(table, []).append(rows)

    def _run(self, work: Iterable[Task], total: int, title: str) -> Iterator[Any]:
        size = min(self.geometry.data.patterns.shape[-2:])
        return run_all(work, total, title, n_jobs=self.n_jobs, progress=self.progress, size=size)


def _joined(parts: list[Part]) -> pd.DataFrame:
    """Put parts below each other. Those with the same columns make one frame, which is quicker."""
    frames = []
    for columns, alike in groupby(parts, key=tuple):
        values = zip(*(part.values() for part in alike), strict=True)
        frames.append(pd.DataFrame(dict(zip(columns, map(np.concatenate, values), strict=True))))
    return pd.concat(frames or [pd.DataFrame()], ignore_index=True).infer_objects()


def _values_of(measures: list[Measure], layer: Dataset) -> list[float]:
    """Take measures of the trials alone. A function that several share is called once."""
    functions = {measure.function for measure in measures}
    results = {function: function(layer) for function in functions}
    values = []
    for measure in measures:
        result = results[measure.function]
        values.append(float(result[measure.name] if isinstance(result, Mapping) else result))
    return values
