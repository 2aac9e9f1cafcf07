"""Verdicts on the papers' main conclusions, by the criteria of resources/conclusions.yaml."""

from collections.abc import Mapping

import pandas as pd

from taskgeom.checks import absent_rois, select, span
from taskgeom.claims import Spec
from taskgeom.protocol import protocol_of
from taskgeom.provenance import simulated_parts

COLUMNS = ["id", "study", "figure", "conclusion", "control", "ours", "verdict", "protocol"]


def weigh(
    conclusions: list[Spec], tables: Mapping[str, pd.DataFrame], protocol: Spec, config: Spec
) -> pd.DataFrame:
    """Return a row of COLUMNS per conclusion, which ``holds``, ``weakens`` or is ``undecided``."""
    rows = []
    for conclusion in conclusions:
        checks = conclusion["checks"]
        texts, verdicts = zip(*(_check(own, tables[own["table"]]) for own in checks), strict=True)
        ours = "; ".join(dict.fromkeys(texts))
        verdict = next(word for word in ("weakens", "undecided", "holds") if word in verdicts)
        if any(simulated_parts(tables[check["table"]]) for check in checks):
            ours, verdict = f"simulated: {ours}", "undecided"
        departures = protocol_of(conclusion, tables, protocol, config)
        rows.append({**conclusion, "ours": ours, "verdict": verdict, "protocol": departures})
    return pd.DataFrame(rows, columns=COLUMNS)


def _check(check: Spec, table: pd.DataFrame) -> tuple[str, str]:
    """Return the figures in words, and what they say. A missing figure decides nothing."""
    rows = select(table, check["where"])
    if absent := absent_rois(rows, check["where"]):
        return f"the run lacks {', '.join(absent)}", "undecided"
    if rows.empty:
        return f"{check['label']} was not measured", "undecided"
    column = check.get("column", "mean")
    ends = [end if column in ("mean", "r") else f"{column}_{end}" for end in ("low", "high")]
    value, low, high = rows.reindex(columns=[column, *ends]).to_numpy(float).T
    floor, ceiling = check.get("above", -float("inf")), check.get("below", float("inf"))
    verdict = "undecided"
    too_low, too_high = high < check.get("not_below", floor), low > check.get("not_above", ceiling)
    if too_low.any() or too_high.any():
        verdict = "weakens"
    elif ("above" not in check or (low > floor).all()) and (
        "below" not in check or (high < ceiling).all()
    ):
        verdict = "holds"
    limits = [span(end) for end in (low.min(keepdims=True), high.max(keepdims=True))]
    interval = f"at least {limits[0]}" if ends[1] not in rows else ", ".join(limits)
    return f"{check['label']} {span(value)} [{interval}]", verdict
