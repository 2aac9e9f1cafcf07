"""One check of a claim or a conclusion: the rows that it reads, and what they show.

A test returns the figures in words, and an outcome: passed, failed, open or absent.
"""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.report.claims import Spec, is_significance, operands

Tables = Mapping[str, pd.DataFrame]
Values = NDArray[np.float64]
Finding = tuple[str, str]

BOUNDS: dict[str, Callable[..., NDArray[np.bool_]]] = {
    "above": np.greater,
    "below": np.less,
    "at_least": np.greater_equal,
    "near": lambda values, bound: np.abs(values - bound[0]) <= bound[1],
}


def by_value(check: Spec, tables: Tables, few_seeds: bool = False) -> Finding:
    """Hold each row's value, their average or their number against the bound.

    With ``few_seeds``, the whole interval must lie on one side of it, and a test that is not
    significant leaves the check open.
    """
    if absent := _absent_rois(check, tables):
        return absent
    rows = [select(operand, tables) for operand in operands(check)]
    if "column" not in check:
        value = low = high = np.array([len(rows[0])], dtype=float)
        text = f"{check['label']} {len(rows[0])}"
    elif any(selected.empty for selected in rows):
        return f"{check['table']} has no row for {check['label']}", "absent"
    else:
        value, low, high = _estimate(check, *rows)
        known = not np.isnan([low, high]).any()
        text = f"{check['label']} {_span(value)}" + (f" [{_ends(low, high)}]" if known else "")
    if check.get("only_shown"):
        return text, "passed"

    if len(names := check.keys() & BOUNDS.keys()) != 1:
        raise InputError(
            f"claims.yaml: the check {check['label']} needs one of {', '.join(BOUNDS)}."
        )
    (name,) = names
    bound, meets = check[name], BOUNDS[name]
    met = meets(value, bound)
    if len(met) > 1 and not met.all():
        text += f" ({met.sum()} of {len(met)} {name.replace('_', ' ')} {np.ravel(bound)[0]:g})"
    missed = ~met & ~np.isnan(value)
    if few_seeds and is_significance(check):
        missed[:] = False
    elif few_seeds:
        nearest = [np.clip(bound[0], low, high)] if name == "near" else []
        inside = np.array([meets(point, bound) for point in (low, high, *nearest)])
        met[:], missed[:] = inside.all(axis=0), ~inside.any(axis=0) & ~np.isnan(low + high)
    return text, "passed" if met.all() else "failed" if missed.any() else "open"


def by_interval(check: Spec, tables: Tables, few_seeds: bool = False) -> Finding:
    """Hold each row's interval against the bounds. One that spans a bound leaves the check open."""
    if absent := _absent_rois(check, tables):
        return absent
    if (rows := select(check, tables)).empty:
        return f"{check['label']} was not measured", "absent"
    check = {"column": "mean", **check}
    value, low, high = _estimate(check, rows)
    floor, ceiling = check.get("above", -np.inf), check.get("below", np.inf)
    least, most = check.get("not_below", floor), check.get("not_above", ceiling)
    ruled_out = (high < least) | (low > most)
    high_enough = low > floor if "above" in check else (low >= least) | np.isinf(least)
    low_enough = high < ceiling if "below" in check else (high <= most) | np.isinf(most)
    confirmed = high_enough & low_enough
    outcome = "failed" if ruled_out.any() else "passed" if confirmed.all() else "open"
    one_sided = _with_interval(check["column"])[-1] not in rows
    interval = f"at least {_span(low.min(keepdims=True))}" if one_sided else _ends(low, high)
    return f"{check['label']} {_span(value)} [{interval}]", outcome


def select(check: Spec, tables: Tables) -> pd.DataFrame:
    """Return the rows that match ``where``, or any item of a list of them."""
    table, where = tables[check["table"]], check["where"]
    matches = [
        np.all([table[column].isin(np.atleast_1d(v)) for column, v in option.items()], axis=0)
        for option in (where if isinstance(where, list) else [where])
    ]
    return table[np.any(matches, axis=0)]


def _absent_rois(check: Spec, tables: Tables) -> Finding | None:
    """A statement about several ROIs cannot be judged by some of them."""
    if isinstance(check["where"], list) or "roi" not in check["where"]:
        return None
    present = set(select(check, tables)["roi"])
    absent = [roi for roi in np.atleast_1d(check["where"]["roi"]).tolist() if roi not in present]
    return (f"the run lacks {', '.join(absent)}", "absent") if absent else None


def _estimate(check: Spec, rows: pd.DataFrame, minus: pd.DataFrame | None = None) -> Values:
    """Return values and their intervals' ends, (3, values).

    The ends of an average or a difference are those of its terms, which errs on the wide side.
    """
    columns = _with_interval(check["column"])
    estimate: Values = rows.reindex(columns=columns).to_numpy(float).T
    if check.get("average") or minus is not None:
        estimate = estimate.mean(axis=1, keepdims=True)
    if minus is not None:
        estimate -= minus.reindex(columns=columns).to_numpy(float).mean(axis=0)[[0, 2, 1], None]
    return estimate


def _with_interval(column: str) -> list[str]:
    prefix = "" if column in ("mean", "r") else f"{column}_"
    return [column, f"{prefix}low", f"{prefix}high"]


def _ends(low: Values, high: Values) -> str:
    return f"{_span(low.min(keepdims=True))}, {_span(high.max(keepdims=True))}"


def _span(values: Values) -> str:
    """Write an array's one value, or its range."""
    known = values[~np.isnan(values)]
    ends = [f"{x:.3f}" if x == 0 or abs(x) >= 1e-3 else f"{x:.0e}" for x in np.sort(known)]
    return " to ".join(dict.fromkeys(ends[:1] + ends[-1:])) or "undefined"
