"""Verdicts on the papers' claims, by the criteria of resources/claims.yaml."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.claims import PARTICIPANTS, Spec, protocol_table
from taskgeom.provenance import simulated_parts

PUBLISHED_PARTICIPANTS = 20
COLUMNS = ["id", "study", "figure", "claim", "published", "ours", "verdict", "protocol"]
BOUNDS: dict[str, Callable[[Any, Any], Any]] = {
    "above": np.greater,
    "below": np.less,
    "at_least": np.greater_equal,
    "near": lambda values, bound: np.abs(values - bound[0]) <= bound[1],
}


def judge(
    claims: list[Spec], tables: Mapping[str, pd.DataFrame], protocol: Spec, config: Spec
) -> pd.DataFrame:
    """Return a row of COLUMNS per claim of `claims.in_scope`. ``tables`` are by name."""
    rows = []
    for claim in claims:
        row = {**claim, "verdict": "not run"}
        if "checks" in claim:
            row["ours"], row["verdict"] = _outcome(claim["checks"], tables)
            reduced = []
            for basis in claim["rests_on"]:
                if claim["study"] == "cpro":
                    reduced += _sweep_departures(basis, tables)
                else:
                    reduced += _departures(protocol[basis], config)
                    reduced += _cohort(tables[PARTICIPANTS]) if basis == "behaviour" else []
            row["protocol"] = "; ".join(reduced) or "full"
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)


def _outcome(checks: list[Spec], tables: Mapping[str, pd.DataFrame]) -> tuple[str, str]:
    """Return our figures in words, and the verdict."""
    texts, passed = [], True
    for check in checks:
        rows = _select(tables[check["table"]], check["where"])
        if absent := _absent_rois(rows, check["where"]):
            return f"the run lacks {', '.join(absent)}", "not run"
        if rows.empty and "column" in check:
            return f"{check['table']} has no row for {check['label']}", "not run"
        values = (
            rows[check["column"]].to_numpy(float) if "column" in check else np.array([len(rows)])
        )
        if check.get("average"):
            values = values.mean(keepdims=True)
        (bound,) = check.keys() & BOUNDS.keys()
        met = BOUNDS[bound](values, check[bound])  # false for a missing value
        passed &= bool(met.all())
        count = f" ({met.sum()} of {len(met)} meet it)" if len(met) > 1 and not met.all() else ""
        texts.append(f"{check['label']} {_span(values)}{count}")
    if any(simulated_parts(tables[check["table"]]) for check in checks):
        return "simulated: " + "; ".join(texts), "simulated"
    return "; ".join(texts), "reproduced" if passed else "differs"


def _select(table: pd.DataFrame, where: Spec | list[Spec]) -> pd.DataFrame:
    matches = [
        np.all([table[column].isin(np.atleast_1d(v)) for column, v in option.items()], axis=0)
        for option in (where if isinstance(where, list) else [where])
    ]
    return table[np.any(matches, axis=0)]


def _absent_rois(rows: pd.DataFrame, where: Spec | list[Spec]) -> list[str]:
    """A claim about several ROIs cannot be judged by some of them."""
    named = [] if isinstance(where, list) else np.atleast_1d(where.get("roi", [])).tolist()
    return [roi for roi in named if roi not in set(rows["roi"])]


def _span(values: Any) -> str:
    if values.dtype.kind == "i":
        return str(values.item())
    known = values[~np.isnan(values)]
    ends = [f"{x:.3f}" if x == 0 or abs(x) >= 1e-3 else f"{x:.0e}" for x in np.sort(known)]
    return " to ".join(dict.fromkeys(ends[:1] + ends[-1:])) or "undefined"


def _sweep_departures(sweep: str, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    text = tables[protocol_table(sweep)]["protocol"].iloc[0]
    return [] if text == "full" else [text if sweep == "main" else f"{sweep}: {text}"]


def _departures(settings: Spec, config: Spec) -> list[str]:
    departures = []
    for key, full in settings.items():
        ours: Any = config
        for part in key.split("."):
            ours = ours[part]
        if ours != full:
            if isinstance(ours, dict | list):
                departures.append(f"{key} {' '.join(ours)}")
            else:
                departures.append(f"{key} {ours} (full: {full})")
    return departures


def _cohort(participants: pd.DataFrame) -> list[str]:
    included = participants["included"].sum()
    if simulated_parts(participants):
        return [f"{included} simulated participants"]
    if not participants["published"].all() or included != PUBLISHED_PARTICIPANTS:
        return [f"{included} participants, not the paper's cohort"]
    return []
