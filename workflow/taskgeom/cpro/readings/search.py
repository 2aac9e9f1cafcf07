"""The claims on one set of networks, under every reading of the analysis."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from taskgeom.cpro.readings.design import Settings, crossings, measure_behind
from taskgeom.cpro.statistics import MODELS, changes, compare, trends
from taskgeom.cpro.sweeps import Analysis
from taskgeom.regimes.statistics import regressions, summarise
from taskgeom.report.checks import Tables, by_value
from taskgeom.report.claims import Spec, is_significance, operands

STATISTICS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "": summarise,
    "tests": compare,
    "changes": changes,
}


class Derived(dict[str, pd.DataFrame]):
    """A sweep's tables under one analysis of one measure. Each is made when it is first read."""

    def __init__(self, measure: pd.DataFrame, given: Tables) -> None:
        super().__init__(given)
        self.measure = measure

    def __missing__(self, table: str) -> pd.DataFrame:
        _, name, kind, *_ = [*table.split("_"), ""]
        across: dict[str, Callable[..., pd.DataFrame]] = {
            "trends": trends,
            "regressions": partial(regressions, models=MODELS),
        }
        if name in across:
            self[table] = across[name](self.measure, self["cpro_accuracy_networks"])
        else:
            self[table] = STATISTICS[kind](self.measure.query("regime != 'between'"))
        return self[table]


def judge_analyses(
    claims: list[Spec],
    measures: Tables,
    given: Tables,
    cpro: Settings,
    design: Spec,
    significance: bool = True,
) -> pd.DataFrame:
    """Return a row per analysis: its settings, and the share (0-1) of each claim's checks it meets.

    ``measures`` are one sweep's, gathered, with the ``analysis`` that each row is from. ``given``
    are its tables that no analysis changes. Without ``significance``, p and q are not checked.
    """
    analyses = crossings(design["analysis"])
    # A check reads one measure, and so is made once for all analyses that agree on that measure.
    tables: dict[str | None, Mapping[str, Tables]] = {None: {"": given}}
    variants: dict[str | None, list[str]] = {None: [""] * len(analyses)}
    for name, measure in measures.items():
        rows = measure.drop(columns="analysis").groupby(measure["analysis"])
        tables[name] = {str(suffix): Derived(table, given) for suffix, table in rows}
        variants[name] = [Analysis.of(cpro | settings, name).suffix for settings in analyses]

    def meets(check: Spec) -> list[bool]:
        (name,) = {measure_behind(operand["table"]) for operand in operands(check)}
        outcomes = {suffix: by_value(check, derived)[1] for suffix, derived in tables[name].items()}
        return [outcomes[suffix] == "passed" for suffix in variants[name]]

    table = pd.DataFrame(analyses)
    for claim in claims:
        checks = [check for check in claim["checks"] if significance or not is_significance(check)]
        table[claim["id"]] = np.mean([*map(meets, checks)], axis=0)
    return table
