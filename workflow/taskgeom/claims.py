"""Verdicts on the papers' claims, by the criteria of resources/claims.yaml."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.provenance import simulated_parts

Spec = Mapping[str, Any]

STUDIES = ("cpro", "pfc")
PUBLISHED_PARTICIPANTS = 20
COLUMNS = ["id", "study", "figure", "claim", "published", "ours", "verdict", "protocol"]
BOUNDS: dict[str, Callable[[Any, Any], Any]] = {
    "above": np.greater,
    "below": np.less,
    "at_least": np.greater_equal,
    "near": lambda values, bound: np.abs(values - bound[0]) <= bound[1],
}


def judge(claims: Spec, tables: Mapping[str, pd.DataFrame], config: Spec) -> pd.DataFrame:
    """Return a row of COLUMNS per claim. ``tables`` are by name, without folder or suffix."""
    departures = _departures(claims["protocol"], config, tables["pfc_participants"])
    rows = []
    for study in STUDIES:
        for claim in claims[study]:
            row = {**claim, "study": study, "verdict": "not run"}
            if "checks" in claim:
                row["ours"], row["verdict"] = _outcome(claim["checks"], tables)
                reduced = [text for basis in claim["rests_on"] for text in departures[basis]]
                row["protocol"] = "; ".join(reduced) or "full"
            rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)


def _outcome(checks: list[Spec], tables: Mapping[str, pd.DataFrame]) -> tuple[str, str]:
    """Return our figures in words, and the verdict."""
    texts, passed = [], True
    for check in checks:
        values = _select(tables[check["table"]], check["where"])[check["column"]].to_numpy(float)
        if not len(values):
            raise LookupError(f"No row of {check['table']} matches {check['where']}.")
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
    if "event" in table:  # claims are about the mean over events
        table = table[table["event"] == "mean"]
    matches = [
        np.all([table[column].isin(np.atleast_1d(v)) for column, v in option.items()], axis=0)
        for option in (where if isinstance(where, list) else [where])
    ]
    return table[np.any(matches, axis=0)]


def _span(values: Any) -> str:
    known = values[~np.isnan(values)]
    ends = [f"{x:.3f}" if x == 0 or abs(x) >= 1e-3 else f"{x:.0e}" for x in np.sort(known)]
    return " to ".join(dict.fromkeys(ends[:1] + ends[-1:])) or "undefined"


def _departures(protocol: Spec, config: Spec, participants: pd.DataFrame) -> dict[str, list[str]]:
    """List, for each thing that a claim can rest on, how this run departs from the paper."""
    departures: dict[str, list[str]] = {basis: [] for basis in protocol}
    for basis, settings in protocol.items():
        for key, published in settings.items():
            ours: Any = config
            for part in key.split("."):
                ours = ours[part]
            if ours != published:
                departures[basis].append(f"{key} {ours} (paper: {published})")
    included = participants[participants["included"]]
    if simulated_parts(participants):
        departures["behaviour"].append(f"{len(included)} simulated participants")
    elif not participants["published"].all() or len(included) != PUBLISHED_PARTICIPANTS:
        departures["behaviour"].append(f"{len(included)} participants, not the paper's cohort")
    return departures
