"""From a user's patterns and labels to what is measured: one recording, or several sessions."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError, listing
from taskgeom.geometry import cautions
from taskgeom.geometry.dataset import Column, Dataset
from taskgeom.geometry.folds import stratified_folds
from taskgeom.geometry.pseudo import Sessions
from taskgeom.io.arrays import check_shape, load_patterns, times_of
from taskgeom.io.labels import (
    as_text,
    load_labels,
    make_confounds,
    make_design,
    require_testable,
    select_trials,
    warn_of_leaks,
    warn_of_order,
    with_derived,
)
from taskgeom.io.tables import column
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

FEW_GAPS = 0.1  # of the trials. With more missing values, the fault is the feature's.
MANY_SESSIONS = 10


@dataclass(frozen=True, kw_only=True)
class Request:
    """Which columns mean what. These are `measure_geometry`'s arguments, checked."""

    factors: list[str]
    group: str | None
    where: Mapping[str, Sequence[Any]]
    folds: int
    seed: int
    variable: str | None = None
    blocks: str | None = None
    derived: Sequence[str] = ()
    dichotomies: bool = False
    audit: Sequence[str] = ()
    times: Any = None

    @property
    def needed(self) -> list[str]:
        """The columns in which a trial must have a value."""
        names = (*self.factors, self.group, self.blocks, *self.derived)
        return [name for name in names if name is not None]


class Recording(NamedTuple):
    """The centred ``data`` has a layer per time, if there are ``times``."""

    data: Dataset
    folds: list[str]
    times: NDArray[Any] | None
    confounds: list[Column]
    features: NDArray[np.bool_] | None = None  # which of those that were given are in the data
    sessions: Sessions | None = None
    testable: bool = True  # False where random folds split trials that share noise


def is_sessions(labels: Any) -> bool:
    """Say whether there is a table of labels for each of several sessions."""
    tables = pd.DataFrame | Mapping | str | PathLike
    return isinstance(labels, list | tuple) and all(isinstance(table, tables) for table in labels)


def load_recording(patterns: Any, labels: Any, request: Request) -> Recording:
    """Read features that were recorded together."""
    table, labels_name = load_labels(labels, [*request.needed, *request.where, *request.audit])
    table = as_text(table)
    matrix, patterns_name = _paired(patterns, labels, table, labels_name, request)
    times = _times(request, patterns, matrix, patterns_name)
    chosen = select_trials(table, request.needed, request.where, labels_name)
    chosen, features = _usable(matrix, chosen, patterns_name)
    if not features.any():
        raise InputError(
            f"{patterns_name}: no feature is finite and varies over the {chosen.sum()} labelled "
            "trials. Check the patterns and the labels."
        )
    if not features.all():
        log.warning(
            "%s: dropped %d constant or not finite features.", patterns_name, (~features).sum()
        )
    table, matrix = table[chosen], np.compress(features, matrix[chosen], axis=1)
    if matrix.ndim == 3:
        matrix = np.moveaxis(matrix, 2, 0)  # a layer per time
    matrix = matrix.astype(np.float64, order="C")
    design, groups = make_design(table, request.factors, request.group, request.blocks, labels_name)
    design = with_derived(design, table, request.derived, request.dichotomies, labels_name)
    if not groups:
        codes = stratified_folds(design.cells, request.folds, stream(request.seed, "folds"))
        groups = Column("fold", codes, [str(fold + 1) for fold in np.unique(codes)])
        require_testable(design, groups, labels_name)
    taken = [*request.factors, request.group] if request.group else request.factors
    confounds = make_confounds(table, request.audit, taken, labels_name)
    warn_of_leaks(matrix, table, request.factors, patterns_name)
    # Beside a large offset, the variance would pass for rounding.
    matrix -= matrix.mean(axis=tuple(range(matrix.ndim - 1)))
    data = Dataset(matrix, design, groups.codes)
    whole = replace(data, patterns=_side_by_side(matrix))
    cautions.warn_of_gaps(design, groups)
    cautions.warn_of_copies(whole, groups, patterns_name)
    cautions.warn_of_unequal_noise(whole, patterns_name)
    fix = "So there are no p-values until you give a group: the run, or stretches of trials."
    dependent = request.group is None and cautions.warn_of_dependence([whole], fix)
    return Recording(
        data=data,
        folds=groups.levels,
        times=times,
        confounds=confounds,
        features=features,
        testable=not dependent,
    )


def load_sessions(patterns: Any, labels: Sequence[Any], request: Request) -> Recording:
    """Read sessions or neurons that were recorded apart, and drop those with too few trials."""
    if not isinstance(patterns, list | tuple) or len(patterns) != len(labels) or not labels:
        raise InputError(
            f"There are {len(labels)} tables of labels. Give a list of as many arrays of patterns."
        )
    wanted, tables = [*dict.fromkeys([*request.needed, *request.where])], []
    arrays: list[NDArray[Any]] = []
    for number, (session_patterns, session_labels) in enumerate(zip(patterns, labels, strict=True)):
        table, labels_name = load_labels(session_labels, wanted, f"labels[{number}]")
        matrix, name = _paired(
            session_patterns, session_labels, table, labels_name, request, f"patterns[{number}]"
        )
        if matrix.ndim == 2 and request.times is not None:  # one neuron over time
            matrix = matrix[:, None]
        if arrays and matrix.shape[2:] != arrays[0].shape[2:]:
            raise InputError(
                f"{name} has the shape {matrix.shape} and the first {arrays[0].shape}. Give all "
                "sessions the same times."
            )
        arrays.append(matrix)
        tables.append({name: column(table, name, labels_name).to_numpy(object) for name in wanted})
    times = _times(request, patterns[0], arrays[0], "patterns[0]")
    first, *others = {array.shape[1] for array in arrays}
    if times is None and len(arrays) >= MANY_SESSIONS and first > 1 and not others:
        log.warning(
            "Each of the %d arrays is taken as %d neurons, without a time axis. If they are single "
            "neurons in %d time bins, give times.",
            *(len(arrays), first, first),
        )
    table = as_text(
        pd.DataFrame(
            {name: np.concatenate([columns[name] for columns in tables]) for name in wanted}
        )
    )
    chosen = select_trials(table, request.needed, request.where, "labels")
    ends = np.cumsum([*map(len, arrays)])
    usable = [
        _usable(array, rows, f"patterns[{n}]")
        for n, (array, rows) in enumerate(zip(arrays, np.split(chosen, ends[:-1]), strict=True))
    ]
    table = table[np.concatenate([rows for rows, _ in usable])]
    design, _ = make_design(table, request.factors, None, request.blocks, "labels")
    design = with_derived(design, table, request.derived, request.dichotomies, "labels")

    session = np.repeat(np.arange(len(arrays)), [rows.sum() for rows, _ in usable])
    counts = np.zeros((len(arrays), np.prod(design.shape)), dtype=int)
    np.add.at(counts, (session, design.cells), 1)
    fewest = counts[:, counts.any(axis=0)].min(axis=1)
    neurons = np.array([features.sum() for _, features in usable])
    kept, scarce = (fewest >= request.folds) & (neurons > 0), fewest < request.folds
    if not kept.any():
        raise InputError(
            f"No neuron varies and has {request.folds} trials in every cell; the best session has "
            f"{fewest.max()}. Set folds lower, or take fewer factors or levels."
        )
    if scarce.any():
        log.warning(
            "Dropped %d of %d neurons, which have fewer than %d trials in a cell: those of the "
            "sessions %s, counted from 0.",
            *(neurons[scarce].sum(), neurons.sum(), request.folds, listing(np.flatnonzero(scarce))),
        )
    if idle := sum((~features).sum() for _, features in usable):
        log.warning("Dropped %d constant or not finite neurons.", idle)
    centred = []
    for at in np.flatnonzero(kept):
        rows, features = usable[at]
        array = arrays[at][rows][:, features].astype(np.float64)
        centred.append(array - array.mean(axis=(0, *range(2, array.ndim)), keepdims=True))
    sessions = Sessions(patterns=centred, design=design.where(kept[session]), folds=request.folds)
    check_shape(
        (sessions.trials, int(neurons[kept].sum()), *arrays[0].shape[2:]), "The pseudo-population"
    )
    data = sessions.draw(stream(request.seed, "pseudo-trials"))
    folds = Column("fold", data.folds, [str(fold + 1) for fold in range(request.folds)])
    cautions.warn_of_gaps(data.design, folds)
    cautions.warn_of_unequal_noise(replace(data, patterns=_side_by_side(data.patterns)), "patterns")
    if request.blocks is None:
        fix = "To keep that in the null, give stretches of trials as blocks."
        cautions.warn_of_dependence([*sessions.each()], fix)
    return Recording(data=data, folds=folds.levels, times=times, confounds=[], sessions=sessions)


def _side_by_side(patterns: NDArray[Any]) -> NDArray[Any]:
    """Take a stack's times as further features. A few of them are enough for a warning."""
    return np.hstack([*patterns[:: ceil(len(patterns) / 5)]]) if patterns.ndim == 3 else patterns


def _paired(
    patterns: Any,
    labels: Any,
    table: pd.DataFrame,
    labels_name: str,
    request: Request,
    name: str = "patterns",
) -> tuple[NDArray[Any], str]:
    """Read the patterns that go with a table of labels."""
    if patterns is labels or (
        isinstance(patterns, str | PathLike) and str(patterns) == str(labels)
    ):
        raise InputError("The patterns and the labels are one table. Split it in two.")
    matrix, name = load_patterns(patterns, request.variable, name)
    if len(matrix) != len(table):
        fix = "Transpose the patterns." if len(table) in matrix.shape else "Give a row per trial."
        raise InputError(
            f"{name} has the shape {matrix.shape} and {labels_name} {table.shape}, but both need "
            f"the same trials as rows. {fix}"
        )
    warn_of_order(patterns, labels)
    return matrix, name


def _times(request: Request, given: Any, matrix: NDArray[Any], source: str) -> NDArray[Any] | None:
    times = times_of(given) if request.times is None else request.times
    if times is None:
        return np.arange(matrix.shape[2]) if matrix.ndim == 3 else None
    times = np.asarray(times)
    if times.shape != matrix.shape[2:] or matrix.ndim != 3:
        raise InputError(
            f"There are {times.size} times, and {source} has the shape {matrix.shape}. Give trials "
            "× features × times, and one time for each bin."
        )
    if pd.Series(times).duplicated().any() or pd.isna(times).any():
        raise InputError("A time repeats or is missing. Give each bin its own.")
    return times


def _usable(
    matrix: NDArray[Any], chosen: NDArray[np.bool_], source: str
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the chosen trials that have any value, and the features that vary and have no gap."""
    finite = np.isfinite(matrix).reshape(*matrix.shape[:2], -1)
    if (empty := chosen & ~finite.any(axis=(1, 2))).any():
        log.warning("%s: dropped %d trials without any finite value.", source, empty.sum())
    chosen = chosen & ~empty
    gaps = ~finite.all(axis=2) & chosen[:, None]
    whole = ~gaps.any(axis=0)
    gaps &= gaps.sum(axis=0) <= FEW_GAPS * chosen.sum()
    if gaps.any():
        log.warning(
            "%s: %d features are lost to missing values in the trials %s, counted from 1. To keep "
            "them, leave those trials out or fill the gaps.",
            *(source, gaps.any(axis=0).sum(), listing(np.flatnonzero(gaps.any(axis=1)) + 1)),
        )
    kept = matrix[chosen].reshape(-1, *finite.shape[1:])
    return chosen, whole & (kept != kept[:1]).any(axis=(0, 2))
