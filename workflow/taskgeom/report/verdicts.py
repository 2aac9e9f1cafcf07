"""Verdicts on the papers' claims, on their conclusions under the controls, and on our predictions.

Each has a file in resources/, of statements with checks on tables. They differ in how a check reads
its rows, and in their words for the outcome.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from taskgeom.io.results import simulated_parts
from taskgeom.report.checks import Finding, Tables, by_interval, by_value, select
from taskgeom.report.claims import (
    PARTICIPANTS,
    SMOKE_EPOCHS,
    Spec,
    direction_checks,
    protocol_table,
)

PUBLISHED_PARTICIPANTS = 20


class Kind(NamedTuple):
    """How one kind of statement is judged."""

    columns: list[str]  # of the table, after ``figure``
    test: Callable[[Spec, Tables, bool], Finding]
    verdicts: dict[str, str]  # by outcome. The first outcome that any check has decides.


CLAIMS = Kind(
    ["claim", "published", "ours", "verdict", "protocol", "direction"],
    by_value,
    {
        "absent": "not run",
        "simulated": "simulated",
        "short": "inconclusive",
        "failed": "differs",
        "open": "inconclusive",
        "passed": "reproduced",
    },
)
CONCLUSIONS = Kind(
    ["conclusion", "control", "ours", "verdict", "protocol"],
    by_interval,
    {
        "simulated": "undecided",
        "failed": "weakens",
        "absent": "undecided",
        "open": "undecided",
        "passed": "holds",
    },
)
PREDICTIONS = Kind(
    ["statement", "ours", "verdict", "protocol"],
    by_interval,
    {
        "simulated": "simulated",
        "failed": "does not hold",
        "absent": "undecided",
        "open": "undecided",
        "passed": "holds",
    },
)


def judge(
    statements: list[Spec], tables: Tables, full: Spec, config: Spec, kind: Kind = CLAIMS
) -> pd.DataFrame:
    """Return a row per statement of `claims.in_scope`.

    ``tables`` are by name, and ``full`` has the ``sweeps`` and ``protocol`` of claims.yaml.
    """
    rows = []
    for statement in statements:
        row = {**statement, "verdict": kind.verdicts["absent"], "direction": None}
        if "checks" in statement:
            lacks = _lacks(statement, tables, full)
            row["ours"], row["verdict"] = _verdict(statement["checks"], tables, kind, lacks)
            row["protocol"] = _protocol(statement, tables, full, config)
            if "direction" in kind.columns and row["verdict"] not in ("simulated", "not run"):
                row["direction"] = _direction(statement, tables)
        rows.append(row)
    return pd.DataFrame(rows, columns=["id", "study", "figure", *kind.columns])


def judge_groups(statements: list[Spec], tables: Tables, by: str) -> pd.DataFrame:
    """Return a row per statement and value of the tables' column ``by``, where it was measured."""
    rows = []
    for statement in statements:
        measured = select(statement["checks"][0], tables)
        for group, group_rows in measured.groupby(by, sort=False):
            theirs = {name: table[table[by] == group] for name, table in tables.items()}
            ours, verdict = _verdict(statement["checks"], theirs, PREDICTIONS, set())
            protocol = group_rows.iloc[0].get("protocol")
            found = {"ours": ours, "verdict": verdict, "protocol": protocol}
            rows.append({**statement, by: group, **found})
    return pd.DataFrame(rows, columns=["id", by, *PREDICTIONS.columns])


def _verdict(checks: list[Spec], tables: Tables, kind: Kind, lacks: set[str]) -> tuple[str, str]:
    """Return our figures in words, and the verdict."""
    texts, outcomes = zip(
        *(kind.test(check, tables, "seeds" in lacks) for check in checks), strict=True
    )
    if any(simulated_parts(tables[check["table"]]) for check in checks):
        outcomes += ("simulated",)
    if lacks - {"seeds"}:
        outcomes += ("short",)
    outcome = next(outcome for outcome in kind.verdicts if outcome in outcomes)
    verdict = kind.verdicts[outcome]
    if verdict == "not run":
        return texts[outcomes.index(outcome)], verdict
    # Several checks may lack the same ROI, which is said once.
    said = [t for at, t in enumerate(texts) if outcomes[at] != "absent" or t not in texts[:at]]
    ours = "; ".join(said)
    return f"simulated: {ours}" if outcome == "simulated" else ours, verdict


def _direction(claim: Spec, tables: Tables) -> str | None:
    """Say whether the effects go the paper's way, whatever their size and significance."""
    if any(sweep["epoch"].max() < SMOKE_EPOCHS for sweep in _sweeps(claim, tables).values()):
        return None
    outcomes = {by_value(check, tables)[1] for check in direction_checks(claim)}
    if not outcomes or outcomes - {"passed", "failed"}:
        return None
    return "mixed" if len(outcomes) > 1 else "same" if "passed" in outcomes else "opposite"


def _sweeps(claim: Spec, tables: Tables) -> Tables:
    """Return the accuracy table of each sweep behind a claim. Study 2's claims have none."""
    sweeps = claim["rests_on"] if claim["study"] == "cpro" else []
    return {sweep: tables[protocol_table(sweep)] for sweep in sweeps}


def _lacks(claim: Spec, tables: Tables, full: Spec) -> set[str]:
    """Name what a claim's networks have fewer of than the paper's: epochs, scales or seeds."""
    lacks: set[str] = set()
    for sweep, ours in _sweeps(claim, tables).items():
        paper = full["sweeps"][sweep]
        counts = {
            "epochs": (ours["epoch"].max(), paper["epochs"]),
            "scales": (ours["scale"].nunique(), len(paper["scales"])),
            "seeds": (ours["n"].min(), paper["seeds"]),
        }
        lacks |= {name for name, (have, need) in counts.items() if have < need}
    return lacks


def _protocol(claim: Spec, tables: Tables, full: Spec, config: Spec) -> str:
    """Return ``full``, or the departures in what the claim ``rests_on`` and in its ``settings``."""
    reduced = []
    for basis in claim["rests_on"]:
        if claim["study"] == "cpro":
            reduced += _sweep_departures(basis, tables)
        else:
            reduced += _departures(full["protocol"][basis], config)
            reduced += _cohort(tables[PARTICIPANTS]) if basis == "behaviour" else []
    return "; ".join(reduced + _departures(claim.get("settings", {}), config)) or "full"


def _sweep_departures(sweep: str, tables: Tables) -> list[str]:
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
