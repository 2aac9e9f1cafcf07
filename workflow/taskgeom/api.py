"""The geometry of a user's own patterns."""

import logging
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from taskgeom.errors import InputError
from taskgeom.geometry.decoding import Decoder
from taskgeom.geometry.design import Design
from taskgeom.geometry.dichotomies import list_dichotomies
from taskgeom.geometry.factorial import Geometry
from taskgeom.geometry.shuffling import Exchange, plan_exchanges, smallest_p
from taskgeom.inputs.labels import load_labels, make_design, select_trials
from taskgeom.inputs.patterns import load_patterns
from taskgeom.inputs.tables import as_numbers, column
from taskgeom.seeds import stream
from taskgeom.spelling import listing

log = logging.getLogger(__name__)

MAX_ROUNDS, MAX_PERMUTATIONS = 1000, 100_000
SMALL = 1000  # trials or features


def measure_geometry(
    patterns: Any,
    labels: Any,
    factors: str | Sequence[str],
    group: str,
    *,
    rounds: int | None = None,
    permutations: int = 0,
    seed: int = 0,
    where: Mapping[str, Any] | None = None,
    blocks: str = "auto",
    standardise: bool = True,
    variable: str | None = None,
) -> pd.DataFrame:
    """Measure decoding, CCGP, parallelism, shattering, interaction and dimensionality.

    Args:
        patterns: (trials, features), as an array, a tensor, or a .npy, .npz, .mat, CSV or TSV file.
        labels: A row per trial, in order of time, as a DataFrame, a dict, or a CSV or TSV file.
        factors: The columns of ``labels`` that make the design.
        group: The column whose values are left out in turn, such as the run.
        rounds: Of undersampling. By default 20, and fewer past 200 trials.
        permutations: For the p-values, which are NaN without any.
        seed: Of every random draw.
        where: Keep only trials with these values, as in ``{"kind": ["face", "house"]}``.
        blocks: What the null keeps whole: ``auto`` for runs of one label, ``none``, or a column.
        standardise: Whether decoders z-score each feature, by their training trials.
        variable: The matrix to take from a .npz or .mat file that has several.

    Returns:
        ``measure target value chance p``. Accuracies run from 0 to 1.

    Raises:
        InputError: With the cause and the fix. Warnings go to the logger ``taskgeom``.
    """
    _require_count("rounds", 1 if rounds is None else rounds, 1, MAX_ROUNDS)
    _require_count("permutations", permutations, 0, MAX_PERMUTATIONS)
    _require_count("seed", seed, 0, 2**63)
    factors = [factors] if isinstance(factors, str) else [str(name) for name in factors]
    where = {name: np.atleast_1d(np.array(v, object)).tolist() for name, v in (where or {}).items()}
    block_column = None if blocks in ("auto", "none") else blocks
    needed = [*factors, group, *filter(None, [block_column])]

    if patterns is labels or (isinstance(patterns, str | Path) and str(patterns) == str(labels)):
        raise InputError("The patterns and the labels are one table. Split it in two.")
    table, labels_name = load_labels(labels, [*needed, *where])
    matrix, patterns_name = load_patterns(patterns, variable)
    if len(matrix) != len(table):
        fix = (
            "Transpose the patterns." if matrix.shape[1] == len(table) else "Give a row per trial."
        )
        raise InputError(
            f"{patterns_name} has the shape {matrix.shape} and {labels_name} {table.shape}, but "
            f"both need the same trials as rows. {fix}"
        )
    chosen = select_trials(table, needed, where, labels_name)
    matrix, chosen = _clean(matrix, chosen, patterns_name)
    design = make_design(table[chosen], factors, group, block_column, labels_name)
    _report_gaps(design)
    _report_leaks(matrix, table[chosen], factors, patterns_name)

    counts = np.bincount(design.cells(design.codes), minlength=np.prod(design.shape))
    levels = dict(zip(factors, design.shape, strict=True))
    dichotomies = list_dichotomies(levels, counts > 0, stream(seed, "dichotomies"))
    if len(dichotomies.types) < 2 ** (int((counts > 0).sum()) - 1) - 1:
        log.warning(
            "Shattering samples %d of the 2^%d - 1 dichotomies, with the seed %d.",
            *(len(dichotomies.types), (counts > 0).sum() - 1, seed),
        )
    exchanges = plan_exchanges(design, blocks == "auto") if permutations else []
    _report_null(design, exchanges)
    rounds = rounds or int(np.clip(4000 // len(matrix), 1, 20))
    decoder = Decoder(rounds, stream(seed, "rounds"), standardise=standardise, quiet=True)
    # On a busy machine, threads that wait for each other make small products many times slower.
    with threadpool_limits(1 if min(matrix.shape) <= SMALL else None):
        return Geometry(matrix, design, dichotomies, decoder, seed).table(exchanges, permutations)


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


def _report_leaks(
    matrix: NDArray[np.float64], table: pd.DataFrame, factors: list[str], source: str
) -> None:
    for name in factors:
        values = as_numbers(column(table, name, "labels")).to_numpy()
        if (matrix == values[:, None]).all(axis=0).any():
            log.warning("%s has a feature that is the label %s itself. Remove it.", source, name)


def _report_gaps(design: Design) -> None:
    for f, factor in enumerate(design.factors):
        if not (complete := design.complete(f)).all():
            log.warning(
                "%s is confounded: only %d of the %d combinations of the other factors have all "
                "its levels. Decoding uses those alone, but shattering may reflect the others.",
                *(factor.name, complete.sum(), len(complete)),
            )
    if gaps := design.gaps():
        group, cells = next(iter(gaps.items()))
        log.warning(
            "%s %s lacks %s. Groups with a gap: %s. Each is left out of the scores that it lacks "
            "a class for.",
            *(design.groups.name, group, listing(cells, 4), listing(gaps)),
        )
    counts = np.unique(design.cells(design.codes), return_counts=True)[1]
    if 3 * counts.min() < np.median(counts):
        log.warning(
            "The rarest cell has %d trials and the typical one %d. Decoders learn from equally "
            "many of each, so consider leaving the rare level out.",
            *(counts.min(), np.median(counts)),
        )


def _report_null(design: Design, exchanges: list[Exchange]) -> None:
    for exchange in exchanges:
        for factor in (design.factors[f] for f in exchange.factors):
            if exchange.blocked:
                log.warning(
                    "%s comes in %d blocks, which the null keeps whole. If the rows are only "
                    "sorted, and not in order of time, set blocks to none.",
                    *(factor.name, exchange.units.max() + 1),
                )
            if (floor := smallest_p(factor.codes, exchange)) > 0.01:
                log.warning(
                    "%s has so few orders that its decoding cannot reach p < %.2g.",
                    factor.name,
                    floor,
                )
