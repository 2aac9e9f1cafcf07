"""Verdicts on the papers' claims, and on their conclusions under the controls.

resources/claims.yaml and resources/conclusions.yaml hold the criteria. Both are statements with
checks on tables. They differ in how a check reads its rows, and in their words for the outcome.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from taskgeom.io.results import simulated_parts
from taskgeom.report.claims import PARTICIPANTS, Spec, protocol_table

PUBLISHED_PARTICIPANTS = 20
BOUNDS: dict[str, Callable[[Any, Any], Any]] = {
    "above": np.greater,
    "below": np.less,
    "at_least": np.greater_equal,
    "near": lambda values, bound: np.abs(values - bound[0]) <= bound[1],
}


class Kind(NamedTuple):
    """How one kind of statement is judged."""

    columns: list[str]  # of the table, between ``figure`` and ``ours``
    test: Callable[[Spec, pd.DataFrame], tuple[str, str]]  # a check's figures in words, and outcome
    verdicts: dict[str, str]  # by outcome. The first outcome that any check has decides.


def by_value(check: Spec, rows: pd.DataFrame) -> tuple[str, str]:
    """Hold each row's value, their average or their number against a bound, if there is one."""
    if rows.empty and "column" in check:
        return f"{check['table']} has no row for {check['label']}", "absent"
    values = rows[check["column"]].to_numpy(float) if "column" in check else np.array([len(rows)])
    if check.get("average"):
        values = values.mean(keepdims=True)
    if not (bounds := check.keys() & BOUNDS.keys()):
        return f"{check['label']} {_span(values)}", "passed"
    (bound,) = bounds
    met = BOUNDS[bound](values, check[bound])
    outcome = "passed" if met.all() else "open" if np.isnan(values[~met]).all() else "failed"
    count = f" ({met.sum()} of {len(met)} meet it)" if len(met) > 1 and not met.all() else ""
    return f"{check['label']} {_span(values)}{count}", outcome


def by_interval(check: Spec, rows: pd.DataFrame) -> tuple[str, str]:
    """Hold each row's interval against the bounds. One that spans a bound leaves the check open."""
    if rows.empty:
        return f"{check['label']} was not measured", "absent"
    column = check.get("column", "mean")
    ends = [end if column in ("mean", "r") else f"{column}_{end}" for end in ("low", "high")]
    value, low, high = rows.reindex(columns=[column, *ends]).to_numpy(float).T
    floor, ceiling = check.get("above", -np.inf), check.get("below", np.inf)
    least, most = check.get("not_below", floor), check.get("not_above", ceiling)
    ruled_out = (high < least) | (low > most)
    high_enough = low > floor if "above" in check else (low >= least) | np.isinf(least)
    low_enough = high < ceiling if "below" in check else (high <= most) | np.isinf(most)
    confirmed = high_enough & low_enough
    outcome = "failed" if ruled_out.any() else "passed" if confirmed.all() else "open"
    limits = [_span(end) for end in (low.min(keepdims=True), high.max(keepdims=True))]
    interval = f"at least {limits[0]}" if ends[1] not in rows else ", ".join(limits)
    return f"{check['label']} {_span(value)} [{interval}]", outcome


CLAIMS = Kind(
    ["claim", "published"],
    by_value,
    {
        "absent": "not run",
        "simulated": "simulated",
        "failed": "differs",
        "open": "inconclusive",
        "passed": "reproduced",
    },
)
CONCLUSIONS = Kind(
    ["conclusion", "control"],
    by_interval,
    {
        "simulated": "undecided",
        "failed": "weakens",
        "absent": "undecided",
        "open": "undecided",
        "passed": "holds",
    },
)


def judge(
    statements: list[Spec],
    tables: Mapping[str, pd.DataFrame],
    protocol: Spec,
    config: Spec,
    kind: Kind = CLAIMS,
) -> pd.DataFrame:
    """Return a row per statement of `claims.in_scope`. ``tables`` are by name."""
    rows = []
    for statement in statements:
        row = {**statement, "verdict": kind.verdicts["absent"]}
        if "checks" in statement:
            row["ours"], row["verdict"] = _verdict(statement["checks"], tables, kind)
            row["protocol"] = _protocol(statement, tables, protocol, config)
        rows.append(row)
    columns = ["id", "study", "figure", *kind.columns, "ours", "verdict", "protocol"]
    return pd.DataFrame(rows, columns=columns)


def _verdict(checks: list[Spec], tables: Mapping[str, pd.DataFrame], kind: Kind) -> tuple[str, str]:
    """Return our figures in words, and the verdict."""
    texts, outcomes = zip(*(_check(own, tables[own["table"]], kind) for own in checks), strict=True)
    if any(simulated_parts(tables[check["table"]]) for check in checks):
        outcomes += ("simulated",)
    outcome = next(own for own in kind.verdicts if own in outcomes)
    verdict = kind.verdicts[outcome]
    if verdict == "not run":
        return texts[outcomes.index(outcome)], verdict
    # Several checks may lack the same ROI, which is said once.
    said = [t for at, t in enumerate(texts) if outcomes[at] != "absent" or t not in texts[:at]]
    ours = "; ".join(said)
    return f"simulated: {ours}" if outcome == "simulated" else ours, verdict


def _check(check: Spec, table: pd.DataFrame, kind: Kind) -> tuple[str, str]:
    """Test the rows that match ``where``, or any item of a list of them."""
    where = check["where"]
    matches = [
        np.all([table[column].isin(np.atleast_1d(v)) for column, v in option.items()], axis=0)
        for option in (where if isinstance(where, list) else [where])
    ]
    rows = table[np.any(matches, axis=0)]
    # A statement about several ROIs cannot be judged by some of them.
    named = [] if isinstance(where, list) else np.atleast_1d(where.get("roi", [])).tolist()
    if absent := [roi for roi in named if roi not in set(rows["roi"])]:
        return f"the run lacks {', '.join(absent)}", "absent"
    return kind.test(check, rows)


def _span(values: Any) -> str:
    """Write an array's one value, or its range."""
    if values.dtype.kind == "i":
        return str(values.item())
    known = values[~np.isnan(values)]
    ends = [f"{x:.3f}" if x == 0 or abs(x) >= 1e-3 else f"{x:.0e}" for x in np.sort(known)]
    return " to ".join(dict.fromkeys(ends[:1] + ends[-1:])) or "undefined"


def _protocol(claim: Spec, tables: Mapping[str, pd.DataFrame], protocol: Spec, config: Spec) -> str:
    """Return ``full``, or the departures in what the claim ``rests_on`` and in its ``settings``."""
    reduced = []
    for basis in claim["rests_on"]:
        if claim["study"] == "cpro":
            reduced += _sweep_departures(basis, tables)
        else:
            reduced += _departures(protocol[basis], config)
            reduced += _cohort(tables[PARTICIPANTS]) if basis == "behaviour" else []
    return "; ".join(reduced + _departures(claim.get("settings", {}), config)) or "full"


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
