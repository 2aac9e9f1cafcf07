"""The geometry of a user's own patterns."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from taskgeom.errors import InputError, listing, nearest
from taskgeom.geometry import cautions
from taskgeom.geometry.dataset import Dataset
from taskgeom.geometry.dimensionality import Dimensionality
from taskgeom.geometry.nulls import plan_exchanges
from taskgeom.geometry.table import MEASURES, NEED_TWO_FACTORS, ON_REQUEST, Geometry
from taskgeom.io.arrays import load_patterns
from taskgeom.io.labels import (
    load_labels,
    make_confounds,
    make_design,
    select_trials,
    warn_of_leaks,
    warn_of_order,
)

log = logging.getLogger(__name__)

MAX_ROUNDS, MAX_PERMUTATIONS = 1000, 100_000
SMALL = 1000  # trials or features


def measure_geometry(
    patterns: Any,
    labels: Any,
    factors: str | Sequence[str],
    group: str,
    *,
    measures: str | Sequence[str] | None = None,
    rounds: int | None = None,
    permutations: int = 0,
    seed: int = 0,
    where: Mapping[str, Any] | None = None,
    blocks: str = "auto",
    standardise: bool = True,
    variable: str | None = None,
    both_nulls: bool = False,
    surrogates: bool = False,
    audit: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Measure decoding, CCGP, parallelism, shattering, interaction and dimensionality.

    Args:
        patterns: (trials, features), as an array, a tensor, or a .npy, .npz, .mat, CSV or TSV file.
        labels: A row per trial, in order of time, as a DataFrame, a dict, or a CSV or TSV file.
        factors: The columns of ``labels`` that make the design.
        group: The column whose values are left out in turn, such as the run.
        measures: Compute only these, by their names in the table. ``dimensionality`` stands for
            ``effective_rank`` and ``participation_ratio``. By default, all that the design allows
            but ``participation_ratio_unsquared``, which is study 1's formula.
        rounds: Of undersampling. By default 20, and fewer past 200 trials.
        permutations: For the p-values, which are NaN without any.
        seed: Of every random draw.
        where: Keep only trials with these values, as in ``{"kind": ["face", "house"]}``.
        blocks: What the null keeps whole: ``auto`` for runs of one label, ``none``, or a column.
        standardise: Whether to z-score each feature, for all measures but dimensionality.
        variable: The matrix to take from a .npz or .mat file that has several.
        both_nulls: Whether to add the column ``p_trials``, from a null that ignores any blocks.
        surrogates: Whether to set shattering against additive and single-factor surrogates.
        audit: The columns of ``labels`` to audit as confounds of each factor.

    Returns:
        ``measure target value chance p``. Accuracies run from 0 to 1.

    Raises:
        InputError: With the cause and the fix. Warnings go to the logger ``taskgeom``.

    Example:
        >>> labels = {"hand": ["left", "right"] * 20, "run": np.arange(40) // 10}
        >>> noise = np.random.default_rng(0).normal(size=(40, 5))
        >>> patterns = noise + 9 * (np.arange(40)[:, None] % 2)
        >>> measure_geometry(patterns, labels, "hand", "run", measures="decoding")
            measure target  value  chance   p
        0  decoding   hand    1.0     0.5 NaN
    """
    _require_count("rounds", 1 if rounds is None else rounds, 1, MAX_ROUNDS)
    _require_count("permutations", permutations, 0, MAX_PERMUTATIONS)
    _require_count("seed", seed, 0, 2**63)
    factors, audit = _names("factors", factors), _names("audit", audit)
    group, blocks = _name("group", group), _name("blocks", blocks)
    measures = _measures(measures, len(factors), surrogates)
    if both_nulls and not permutations:
        raise InputError(
            "Comparing both nulls needs permutations. Give their number, such as 1000."
        )
    if surrogates and len(factors) < 2:
        raise InputError("Surrogates have a simpler code than the data's, which needs two factors.")
    if not isinstance(where, Mapping | None):
        raise InputError(f"where is {where!r:.60}. Give a dict, like {{'kind': ['face']}}.")
    where = {
        str(name): np.atleast_1d(np.array(v, object)).tolist() for name, v in (where or {}).items()
    }
    block_column = None if blocks in ("auto", "none") else blocks
    needed = [*factors, group, *filter(None, [block_column])]

    if patterns is labels or (isinstance(patterns, str | Path) and str(patterns) == str(labels)):
        raise InputError("The patterns and the labels are one table. Split it in two.")
    table, labels_name = load_labels(labels, [*needed, *where, *audit])
    matrix, patterns_name = load_patterns(patterns, variable)
    if len(matrix) != len(table):
        fix = (
            "Transpose the patterns." if matrix.shape[1] == len(table) else "Give a row per trial."
        )
        raise InputError(
            f"{patterns_name} has the shape {matrix.shape} and {labels_name} {table.shape}, but "
            f"both need the same trials as rows. {fix}"
        )
    warn_of_order(patterns, labels)
    chosen = select_trials(table, needed, where, labels_name)
    matrix, chosen = _clean(matrix, chosen, patterns_name)
    design, groups = make_design(table[chosen], factors, group, block_column, labels_name)
    confounds = make_confounds(table[chosen], audit, [*factors, group], labels_name)
    warn_of_leaks(matrix, table[chosen], factors, patterns_name)
    matrix -= matrix.mean(axis=0)  # beside a large offset, the variance would pass for rounding
    data = Dataset(matrix, design, groups.codes)
    cautions.warn_of_gaps(design, groups)
    cautions.warn_of_copies(data, groups, patterns_name)
    cautions.warn_of_unequal_noise(data, patterns_name)

    nulls = {"p": plan_exchanges(design, groups.codes, blocks == "auto") if permutations else []}
    if permutations:
        cautions.warn_of_null(design, groups.codes, nulls["p"])
    if both_nulls:
        nulls["p_trials"] = plan_exchanges(replace(design, blocks=None), groups.codes, False)
    rounds = rounds or int(np.clip(4000 // len(matrix), 1, 20))
    geometry = Geometry(data, rounds, standardise, seed)
    # On a busy machine, threads that wait for each other make small products many times slower.
    with threadpool_limits(1 if min(matrix.shape) <= SMALL else None):
        result = geometry.table(measures, nulls, permutations)
        rows = [*geometry.surrogate_rows(result)] if surrogates else []
        rows += geometry.audit_rows(confounds) if confounds else []
    controls = pd.DataFrame(rows, columns=result.columns[:4])
    return pd.concat([result, controls], ignore_index=True) if rows else result


def _name(argument: str, value: Any) -> str:
    if not isinstance(value, str | Integral):  # pandas numbers the columns that have no name
        raise InputError(f"{argument} takes names, and not a {type(value).__name__}. Give a name.")
    return str(value)


def _names(argument: str, values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [_name(argument, value) for value in (values if several else [values])]


def _measures(asked: str | Sequence[str] | None, factors: int, surrogates: bool) -> list[str]:
    possible = [name for name in MEASURES if factors > 1 or name not in NEED_TWO_FACTORS]
    if asked is None:
        return [name for name in possible if name not in ON_REQUEST]
    meanings = {name: [name] for name in MEASURES} | {"dimensionality": [*Dimensionality._fields]}
    chosen = []
    for name in _names("measures", asked):
        if name.lower() not in meanings:
            raise InputError(
                f"{name} is not a measure. The nearest is {nearest(name, meanings)}, among "
                f"{listing(meanings, len(meanings))}."
            )
        chosen += meanings[name.lower()]
    if not chosen:
        raise InputError("The list of measures is empty. Name one, or leave it out for all.")
    if impossible := [name for name in chosen if name not in possible]:
        raise InputError(f"{impossible[0]} needs two factors. Name another, or leave it out.")
    if surrogates and "shattering" not in chosen:
        raise InputError("Surrogates are compared with shattering. Add it to the measures.")
    return chosen


def _require_count(name: str, value: Any, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def _clean(
    matrix: NDArray[Any], chosen: NDArray[np.bool_], source: str
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Drop trials without any value, and then features with a gap or without variance."""
    finite = np.isfinite(matrix)
    if (empty := chosen & ~finite.any(axis=1)).any():
        log.warning("%s: dropped %d trials without any finite value.", source, empty.sum())
    chosen = chosen & ~empty
    kept = matrix[chosen]
    usable = finite[chosen].all(axis=0) & (kept != kept[:1]).any(axis=0)
    if not usable.any():
        raise InputError(
            f"{source}: no feature is finite and varies over the {len(kept)} labelled trials. "
            "Check the patterns and the labels."
        )
    if not usable.all():
        log.warning("%s: dropped %d constant or not finite features.", source, (~usable).sum())
    return np.compress(usable, kept, axis=1).astype(np.float64, order="C"), chosen
