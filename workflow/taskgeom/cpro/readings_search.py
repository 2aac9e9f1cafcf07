"""The claims under every reading, the share of readings that each holds under, and the closest."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from taskgeom.cpro.readings import Settings, crossings, measure_behind, training_readings
from taskgeom.cpro.statistics import changes, compare, regressions, summarise, trends
from taskgeom.cpro.sweeps import MAIN, Analysis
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
        across = {"trends": trends, "regressions": regressions}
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
        tables[name] = {str(suffix): Derived(own, given) for suffix, own in rows}
        variants[name] = [Analysis.of(cpro | settings, name).suffix for settings in analyses]

    def meets(check: Spec) -> list[bool]:
        (name,) = {measure_behind(own["table"]) for own in operands(check)}
        outcomes = {suffix: by_value(check, own)[1] for suffix, own in tables[name].items()}
        return [outcomes[suffix] == "passed" for suffix in variants[name]]

    table = pd.DataFrame(analyses)
    for claim in claims:
        checks = [own for own in claim["checks"] if significance or not is_significance(own)]
        table[claim["id"]] = np.mean([*map(meets, checks)], axis=0)
    return table


def list_readings(runs: Tables, design: Spec) -> pd.DataFrame:
    """Stack `judge_analyses` of the ``main`` networks and of each short run, under ``run``.

    ``choosing`` and ``judging`` count the claims of each half that hold, and ``changes`` the
    settings that are not the defaults. One reading is ``closest``, as resources/readings.yaml says.
    """
    training, tables = training_readings(design), []
    defaults = {key: levels[0] for key, levels in design["analysis"].items()}
    for run, table in runs.items():
        own = {} if run == MAIN else training[int(run) - 1]
        changed = (table[[*defaults]] != pd.Series(defaults)).sum(axis=1)
        changed += sum(value != training[0][key] for key, value in own.items())
        if own:
            own = own | {"held_out": ", ".join(map(" ".join, own["held_out"]))}
        held = {half: (table[ids] == 1).sum(axis=1) for half, ids in design["halves"].items()}
        first = pd.DataFrame({"run": run, **held, "changes": changed, "closest": False, **own})
        tables.append(first.reindex(columns=[*first.columns[:5], *training[0]]).join(table))
    readings = pd.concat(tables, ignore_index=True)
    short = readings[readings["run"] != MAIN]
    checks = short[design["halves"]["choosing"]].sum(axis=1).round(6)
    best = np.lexsort((short["changes"], -checks, -short["choosing"]))[0]
    readings.loc[short.index[best], "closest"] = True
    return readings


def closest_settings(readings: pd.DataFrame, design: Spec) -> Settings:
    """Return the closest of `list_readings` as keys of the config's section ``cpro``."""
    (row,) = readings[readings["closest"]].to_dict("records")
    analysis = {key: row[key] for key in design["analysis"]}
    return training_readings(design)[int(row["run"]) - 1] | analysis


def claim_shares(readings: pd.DataFrame, claims: list[Spec], design: Spec) -> pd.DataFrame:
    """Return, per claim, the share (0-1) of readings that it holds under, and what that depends on.

    ``share_main`` is of the analyses of the main networks, and ``share_short`` of all readings in
    the short runs. ``analysis`` and ``training`` name the value of a setting that raises it most.
    """
    main, rows = readings["run"] == MAIN, []
    default = main & (readings["changes"] == 0)
    training = [key for key in design["training"]["settings"] if key != "held_out"]
    for claim in claims:
        holds = readings[claim["id"]] == 1
        where = {"the default": default, "another analysis": main, "short runs only": ~main}
        best = partial(_most_helpful, holds)
        rows.append(
            {
                **{key: claim[key] for key in ("id", "figure", "claim")},
                "half": next(half for half, ids in design["halves"].items() if claim["id"] in ids),
                "holds_under": next((n for n, own in where.items() if holds[own].any()), "none"),
                "share_main": holds[main].mean(),
                "share_short": holds[~main].mean(),
                "analysis": best(readings.loc[main, [*design["analysis"]]]),
                "training": best(readings.loc[~main, training]),
            }
        )
    return pd.DataFrame(rows)


def _most_helpful(holds: pd.Series, settings: pd.DataFrame) -> str | None:
    """Name the values under which a claim holds most often, if any of them makes a difference."""
    shares = {
        f"{key}: {str(value).lower()}": share
        for key, values in settings.items()
        for value, share in holds.groupby(values).mean().items()
        if share > holds[settings.index].mean() + 1e-9
    }
    return ", ".join(name for name in shares if shares[name] > max(shares.values()) - 1e-9) or None
