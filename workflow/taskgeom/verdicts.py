"""Verdicts on the papers' claims, by the criteria of resources/claims.yaml."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.checks import absent_rois, select, span
from taskgeom.claims import Spec
from taskgeom.protocol import protocol_of
from taskgeom.provenance import simulated_parts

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
            row["protocol"] = protocol_of(claim, tables, protocol, config)
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)


def _outcome(checks: list[Spec], tables: Mapping[str, pd.DataFrame]) -> tuple[str, str]:
    """Return our figures in words, and the verdict."""
    texts, passed = [], True
    for check in checks:
        rows = select(tables[check["table"]], check["where"])
        if absent := absent_rois(rows, check["where"]):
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
        texts.append(f"{check['label']} {span(values)}{count}")
    if any(simulated_parts(tables[check["table"]]) for check in checks):
        return "simulated: " + "; ".join(texts), "simulated"
    return "; ".join(texts), "reproduced" if passed else "differs"
