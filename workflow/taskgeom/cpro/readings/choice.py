"""What the search over readings found: the closest reading, and what each claim depends on."""

import numpy as np
import pandas as pd

from taskgeom.cpro.readings.design import Settings, training_readings
from taskgeom.cpro.sweeps import MAIN
from taskgeom.report.checks import Tables
from taskgeom.report.claims import Spec

SHORT = "short "  # a short run is named by this and its number


def list_readings(runs: Tables, cpro: Settings, design: Spec) -> pd.DataFrame:
    """Stack `judge_analyses` of the ``main`` networks and of each short run, under ``run``.

    ``choosing`` and ``judging`` count the claims of each half that hold, and ``changes`` the
    settings that are not the defaults. One reading is ``closest``, as resources/readings.yaml says.
    """
    training, tables = training_readings(design), []
    for run, table in runs.items():
        settings = (
            {key: cpro[key] for key in training[0]} if run == MAIN else training[int(run) - 1]
        )
        changes = _changed(table, design).sum(axis=1)
        changes += sum(value != training[0][key] for key, value in settings.items())
        held = {half: (table[ids] == 1).sum(axis=1) for half, ids in design["halves"].items()}
        first = {"run": run if run == MAIN else SHORT + run, **held, "changes": changes}
        contexts = ", ".join(map(" ".join, settings["held_out"]))
        columns = first | {"closest": False} | settings | {"held_out": contexts}
        tables.append(pd.DataFrame(columns).join(table))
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
    return training_readings(design)[int(row["run"].removeprefix(SHORT)) - 1] | analysis


def claim_shares(readings: pd.DataFrame, claims: list[Spec], design: Spec) -> pd.DataFrame:
    """Return, per claim, the share (0-1) of readings that it holds under, and what that depends on.

    ``share_main`` is of the analyses of the main networks, and ``share_short`` of all readings in
    the short runs. ``short_runs`` counts those in which some analysis gives it. ``decided_by``
    lists the fewest changes of the analysis that turn the main networks' result, either way.
    """
    main, rows = readings["run"] == MAIN, []
    changed = _changed(readings[main], design)
    steps = changed.sum(axis=1)
    names = {key: f"{key}: {str(other).lower()}" for key, (_, other) in design["analysis"].items()}
    for claim in claims:
        holds = readings[claim["id"]] == 1
        by_default = holds[steps.idxmin()]
        turned = steps[holds[main] != by_default]
        fewest = changed.loc[turned.index[turned == turned.min()]].rename(columns=names)
        ways = [" and ".join(fewest.columns[marks]) for marks in fewest.to_numpy()[::-1]]
        found = {
            "the default": by_default,
            "another analysis": holds[main].any(),
            "short runs only": holds.any(),
        }
        rows.append(
            {
                **{key: claim[key] for key in ("id", "figure", "claim")},
                "half": next(half for half, ids in design["halves"].items() if claim["id"] in ids),
                "holds_under": next(filter(found.get, found), "none"),
                "share_main": holds[main].mean(),
                "share_short": holds[~main].mean(),
                "short_runs": readings.loc[holds & ~main, "run"].nunique(),
                "decided_by": ", or ".join(ways) or None,
            }
        )
    return pd.DataFrame(rows)


def _changed(readings: pd.DataFrame, design: Spec) -> pd.DataFrame:
    """Mark the settings of the analysis that are not at their defaults."""
    defaults = pd.Series({key: levels[0] for key, levels in design["analysis"].items()})
    return readings[defaults.index] != defaults
