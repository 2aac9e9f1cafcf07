"""The tables of `measure_geometry`: each measure of a design, with its chance level and p-value."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.analysis.controls import Row, audit_rows, surrogate_rows
from taskgeom.analysis.details import DETAILS
from taskgeom.analysis.estimates import estimate
from taskgeom.analysis.measures import OF_LABELS, Geometry
from taskgeom.analysis.significance import Plans, Test, draw_null, list_blocks
from taskgeom.geometry import cautions, nulls
from taskgeom.geometry.dataset import Column, Dataset, Values
from taskgeom.geometry.dimensionality import OF_TRIALS, dimensionality
from taskgeom.parallel import run_all
from taskgeom.seeds import stream

CHANCE_DRAWS = 5  # of independent features, for the chance level of dimensionality
BAND_DRAWS = 200  # the first of a null, which give its band
TABLES = ("folds", "null", *DETAILS)
NULL_NAMES = {"p": "shuffled labels", "p_trials": "shuffled trials"}


@dataclass
class Tabulator:
    """Runs what is asked for. ``times`` name a stack's layers, and ``folds`` the folds."""

    geometry: Geometry
    plans: Plans
    permutations: int
    times: NDArray[Any] | None
    folds: Sequence[str]
    intervals: bool = False
    details: Collection[str] = ()
    n_jobs: int | None = None
    progress: bool | None = None
    testable: bool = True  # if not, the columns of p-values stay empty
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=dict)

    def tables(
        self, measures: Collection[str], surrogates: bool = False, confounds: Sequence[Column] = ()
    ) -> dict[str, pd.DataFrame]:
        """Return the table ``geometry``, and those of the ``details``."""
        shattering = self._of_labels([name for name in OF_LABELS if name in measures])
        if names := [name for name in OF_TRIALS if name in measures]:
            self._of_trials(names)
        controls: list[Row] = [*surrogate_rows(self.geometry, shattering)] if surrogates else []
        controls += audit_rows(self.geometry, confounds) if confounds else []
        for measure, target, value, chance in controls:
            self._add(
                "geometry", {"measure": measure, "target": target}, value=value, chance=chance
            )
        for name in (name for name in DETAILS if name in self.details):
            for keys, value in DETAILS[name](self.geometry):
                self._add(name, keys, value=value)
        tables = {
            name: pd.concat(self.parts.get(name, [pd.DataFrame()]), ignore_index=True)
            for name in ("geometry", *self.details)
        }
        timed, tested = self.times is not None, self.permutations > 0
        columns = [
            *("measure", "target", "value", "chance", *self.plans),
            *["time"] * timed,
            *["test_time"] * self.geometry.data.across_layers,
            *["p_corrected"] * (timed and tested),
            *["low", "high"] * self.intervals,
            *["null_low", "null_high"] * (self.intervals and tested),
        ]
        return tables | {"geometry": tables["geometry"].reindex(columns=columns)}

    def _of_labels(self, names: list[str]) -> dict[str, Values]:
        """Add the measures that shuffled labels test. Returns the shattering of each target."""
        geometry, spread = self.geometry, self.intervals or "folds" in self.details
        if "shattering" in names:
            _ = geometry.dichotomies  # listed in this process, where a warning is heard
        work = [partial(estimate, geometry, name, spread) for name in names]
        found = dict(zip(names, self._run(work, "Measures"), strict=True))
        keep = self.permutations if "null" in self.details else BAND_DRAWS * self.intervals
        tests: dict[tuple[str, str], list[Test]] = {}
        for name, estimates in found.items():
            for own in estimates:
                tests.setdefault((name, own.variable), []).append(Test(own.statistic, keep))
        blocks = [
            block
            for key, own in tests.items()
            if self.testable and not np.isnan([test.observed for test in own]).all()
            for block in list_blocks(geometry, *key, self.plans, self.permutations)
        ]
        draws = [partial(draw_null, geometry, block, self.plans) for block in blocks]
        for block, (values, statistics) in zip(
            blocks, self._run(draws, "Permutations"), strict=True
        ):
            for at, test in enumerate(tests[block.measure, block.variable]):
                test.add(block.null, values[:, at], statistics[:, at])

        for name, estimates in found.items():
            for own in estimates:
                keys = {"measure": name, "target": own.target}
                self._add_tested(
                    keys, tests[name, own.variable].pop(0), own.value, own.chance, own.interval
                )
                if "folds" in self.details and own.folds is not None:
                    for at, fold in enumerate(self.folds):
                        self._add("folds", keys | {"fold": fold}, value=own.folds[..., at])
        return {own.target: own.value for own in found.get("shattering", [])}

    def _of_trials(self, names: list[str]) -> None:
        """Add dimensionality. Its p is for fewer dimensions than independent features have."""
        data, permutations = self.geometry.data, self.permutations if self.testable else 0
        if permutations and any(map(cautions.warn_of_slow_noise, data.layers())):
            permutations = 0

        def measure(data: Dataset) -> list[float]:
            kinds = [OF_TRIALS[name] for name in names]
            found = {own: dimensionality(data, squared=own) for own in {own for _, own in kinds}}
            return [float(getattr(found[squared], summary)) for summary, squared in kinds]

        rng, values = stream(self.geometry.seed, "features"), data.by_layer(measure)
        keep = permutations if "null" in self.details else BAND_DRAWS * self.intervals
        draws = map(
            data.by_layer, repeat(lambda own: measure(nulls.independent_features(own, rng)))
        )
        first = [next(draws) for _ in range(CHANCE_DRAWS)]
        chances = np.mean(first, axis=0)
        # Times differ in their chance level, so they compete by their ratio to it.
        tests = [Test(-own, keep) for own in values / chances.clip(1e-300)]
        for null in islice(chain(first, draws), permutations):
            for test, own, chance in zip(tests, null, chances, strict=True):
                for plan in self.plans:
                    test.add(plan, own[None], -own[None] / chance.clip(1e-300))
        for name, test, value, chance in zip(names, tests, values, chances, strict=True):
            self._add_tested({"measure": name, "target": "all"}, test, value, chance, None)

    def _add_tested(
        self,
        keys: dict[str, str],
        test: Test,
        value: Values,
        chance: Values,
        interval: Values | None,
    ) -> None:
        columns: dict[str, Any] = {plan: test.p(plan) for plan in self.plans} | {
            "p_corrected": test.p("p", True)
        }
        if self.intervals:
            columns["null_low"], columns["null_high"] = test.band()
        if interval is not None:
            columns["low"], columns["high"] = interval
        self._add("geometry", keys, value=value, chance=chance, **columns)
        for null, draws in test.kept.items() if "null" in self.details else []:
            name = (
                "independent features"
                if keys["measure"] in OF_TRIALS
                else NULL_NAMES.get(null, null)
            )
            self._add("null", keys | {"null": name}, draws=len(draws), value=np.array(draws))

    def _add(self, table: str, keys: dict[str, str], draws: int = 0, **columns: Any) -> None:
        """Add a row per time, or pair of times, after a first axis of any ``draws``."""
        shape = np.shape(columns["value"])
        rows = {
            **keys,
            **{name: np.broadcast_to(own, shape).ravel() for name, own in columns.items()},
        }
        places = [*np.indices(shape).reshape(len(shape), -1)] if shape else []
        if draws:
            rows["permutation"] = places.pop(0) + 1
        if self.times is not None:
            rows["time"] = np.asarray(self.times)[places[0]]
            if self.geometry.data.across_layers and table in ("geometry", "folds", "null"):
                rows["test_time"] = np.asarray(self.times)[places[-1]]
        self.parts.setdefault(table, []).append(pd.DataFrame(rows))

    def _run(self, work: Sequence[Callable[[], Any]], title: str) -> Iterator[Any]:
        return run_all(
            work, title, self.n_jobs, self.progress, min(self.geometry.data.patterns.shape[-2:])
        )
