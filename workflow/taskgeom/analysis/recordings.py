"""From a user's patterns and labels to what is measured: one recording, or several sessions."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.analysis import limits
from taskgeom.analysis.designs import (
    make_confounds,
    make_design,
    refuse_leaks,
    require_testable,
    require_variation,
    with_continuous,
    with_derived,
    with_roles,
)
from taskgeom.analysis.models import make_models
from taskgeom.analysis.plan import Plan
from taskgeom.analysis.preparation import (
    Prepared,
    Trials,
    prepare_recording,
    prepare_sessions,
)
from taskgeom.analysis.request import Request
from taskgeom.analysis.times import over_common_times
from taskgeom.analysis.usable import Mask, Places, Reasons, usable
from taskgeom.errors import InputError, listing
from taskgeom.geometry import cautions
from taskgeom.geometry.dataset import Column, Design, Values
from taskgeom.geometry.stored import by_feature, chosen_from, mapped
from taskgeom.io.adapters import Array
from taskgeom.io.arrays import load_patterns
from taskgeom.io.labels import Table, joined, load_labels, select_trials
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

MANY_SESSIONS = 10
# These cannot clash with a user's headings, from which spaces are stripped.
ROLES = (" trained", " tested")


class Recording(NamedTuple):
    """What is measured. It has a layer per time, if there are ``times``."""

    prepared: Prepared
    plan: Plan
    source: str
    times: NDArray[Any] | None
    trials: int  # that were given
    features: (
        pd.DataFrame
    )  # a row for each that was given: ``feature kept reason``, and any ``session``
    confounds: Sequence[Column] = ()


def is_sessions(labels: Any) -> bool:
    """Say whether there is a table of labels for each of several sessions."""
    tables = pd.DataFrame | Mapping | str | PathLike
    return isinstance(labels, list | tuple) and all(isinstance(table, tables) for table in labels)


def load_recording(patterns: Any, labels: Any, request: Request) -> Recording:
    """Read features that were recorded together."""
    array, given = _read(patterns, labels, request)
    table, patterns_name, labels_name = joined([given]), array.source, given.source
    table, chosen = _select(table, request, labels_name)
    limits.check_size((chosen.sum(), *array.values.shape[1:]), patterns_name, request.by_region)
    (bins,), times = over_common_times([array], [chosen], request.times, request.cross_time)
    chosen, reasons = usable(array.values, chosen, bins, patterns_name)
    if not (features := reasons == "").any():
        raise InputError(
            f"{patterns_name}: no feature is finite and varies over the {chosen.sum()} labelled "
            "trials. Check the patterns and the labels."
        )
    if not features.all():
        log.warning(
            "%s: dropped %d constant or not finite features.", patterns_name, (~features).sum()
        )
    plan, rows = Plan(request.assume), np.flatnonzero(chosen)
    matrix = _taken(array, rows, features, bins)
    design, groups = _design(table.iloc[rows], request, labels_name)
    if (copies := plan.copies([matrix], [design.cells_in_any_role])).any():
        rows = rows[~copies]
        matrix = _taken(array, rows, features, bins)
        design, groups = _design(table.iloc[rows], request, labels_name)
    table = table.iloc[rows]
    confounds = make_confounds(table, request.audit, request.of_design, labels_name)
    refuse_leaks(matrix, design, table, patterns_name)
    prepared = prepare_recording(
        Trials(_centred(matrix), design, rows),
        groups,
        request.folds,
        plan,
        request.standardise,
        request.cross_time,
    )
    if not (groups or prepared.data.noiseless):
        require_testable(design, prepared.folds, labels_name)
    require_variation(design, prepared.folds, labels_name)
    cautions.warn_of_gaps(design, prepared.folds)
    return Recording(
        prepared=prepared,
        plan=plan,
        source=patterns_name,
        times=times,
        confounds=confounds,
        trials=given.trials,
        features=_account(reasons, labels).join(pd.DataFrame(array.features)),
    )


def _account(reasons: Reasons, labels: Any) -> pd.DataFrame:
    """List the features with their fate. Labels from `bin_spikes` bring the units' columns."""
    fates = {"feature": np.arange(len(reasons)), "kept": reasons == ""}
    account = pd.DataFrame(fates | {"reason": pd.Series(reasons, dtype="str").replace("", None)})
    units = pd.DataFrame(labels.attrs.get("units", {}) if isinstance(labels, pd.DataFrame) else {})
    units = units.rename(columns={name: f"{name} of the unit" for name in account})
    return account.join(units) if len(units) == len(account) else account


def _select(table: pd.DataFrame, request: Request, source: str) -> tuple[pd.DataFrame, Mask]:
    """Mark the trials to use. With ``test_where``, the table gets a column for each role."""
    if request.test_where is None:
        return table, select_trials(table, request.needed, request.where, source)
    trained, tested = (
        select_trials(table, request.needed, where, source)
        for where in (request.where, request.test_where)
    )
    return table.assign(**dict(zip(ROLES, (trained, tested), strict=True))), trained | tested


def _design(table: pd.DataFrame, request: Request, source: str) -> tuple[Design, Column | None]:
    design, groups = make_design(table, request.factors, request.group, request.blocks, source)
    design = with_continuous(design, table, request.continuous, request.of_design, source)
    if request.test_where is not None:
        trained, tested = (table[role].to_numpy() for role in ROLES)
        design = with_roles(design, trained, tested, source)
    if groups:
        require_testable(design, groups, source)
    if request.models is not None:
        design = replace(design, models=make_models(request.models, design))
    return with_derived(design, table, request.derived, request.dichotomies, source), groups


def _taken(
    array: Array, rows: Places, features: Mask, bins: Places | None, hold: bool = False
) -> Values:
    places = (rows, np.flatnonzero(features), *([] if bins is None else [bins]))
    return chosen_from(array.values, *places, hold=hold)


def _centred(patterns: Values) -> Values:
    """Beside a large offset, the variance would pass for rounding."""
    means = by_feature(patterns, lambda block: block.mean(axis=(*range(block.ndim - 1),)))
    return mapped(patterns, np.subtract, means[None])


def load_sessions(patterns: Any, labels: Sequence[Any], request: Request) -> Recording:
    """Read sessions or neurons that were recorded apart, and drop those with too few trials."""
    if not isinstance(patterns, list | tuple) or len(patterns) != len(labels) or not labels:
        raise InputError(
            f"There are {len(labels)} tables of labels. Give a list of as many arrays of patterns."
        )
    pairs = enumerate(zip(patterns, labels, strict=True))
    given, tables = zip(*(_read(*pair, request, f"[{at}]") for at, pair in pairs), strict=True)
    table, ends = joined(tables), np.cumsum([table.trials for table in tables])
    table, selected = _select(table, request, "labels")
    chosen = np.split(selected, ends[:-1])
    sizes = [rows.sum() * array.values[0].size for array, rows in zip(given, chosen, strict=True)]
    limits.check_held(sum(sizes), "The sessions")
    bins, times = over_common_times(given, chosen, request.times, request.cross_time)
    first, *others = {array.values.shape[1] for array in given}
    if times is None and len(given) >= MANY_SESSIONS and first > 1 and not others:
        log.warning(
            "Each of the %d arrays is taken as %d neurons, without a time axis. If they are single "
            "neurons in %d time bins, give times.",
            *(len(given), first, first),
        )
    kept = [
        usable(array.values, chosen[at], bins[at], f"patterns[{at}]")
        for at, array in enumerate(given)
    ]
    design, _ = _design(table[np.concatenate([rows for rows, _ in kept])], request, "labels")
    sessions, start = [], 0
    for at, (rows, reasons) in enumerate(kept):
        trials = np.arange(start, start := start + rows.sum())
        matrix = _taken(given[at], np.flatnonzero(rows), reasons == "", bins[at], hold=True)
        sessions.append(Trials(matrix, design.where(trials), np.flatnonzero(rows), at))
    if idle := sum((reasons != "").sum() for _, reasons in kept):
        log.warning("Dropped %d constant or not finite neurons.", idle)

    plan = Plan(request.assume)
    copies = plan.copies([s.patterns for s in sessions], [s.design.cells for s in sessions])
    originals = np.split(~copies, np.cumsum([len(session.rows) for session in sessions])[:-1])
    sessions = [
        Trials(
            session.patterns[..., rows, :],
            session.design.where(rows),
            session.rows[rows],
            session.number,
        )
        for session, rows in zip(sessions, originals, strict=True)
    ]
    sessions = _with_enough_trials(sessions, design, request.folds)
    neurons = sum(session.patterns.shape[-1] for session in sessions)
    typical = int(np.median([len(session.rows) for session in sessions]))
    shape = (typical, neurons, *sessions[0].patterns.shape[:-2])
    limits.check_size(shape, "The pseudo-population")
    limits.check_held(prod(shape), "The pseudo-trials")
    prepared = prepare_sessions(
        [session._replace(patterns=_centred(session.patterns)) for session in sessions],
        request.folds,
        plan,
        request.standardise,
        request.cross_time,
        stream(request.seed, "pseudo-trials"),
    )
    cautions.warn_of_gaps(prepared.data.design, prepared.folds)
    enough, accounts = {session.number for session in sessions}, []
    for at, (_, reasons) in enumerate(kept):
        if at not in prepared.numbers:
            reasons[reasons == ""] = "a stretch lacks a cell" if at in enough else "too few trials"
        accounts.append(_account(reasons, labels[at]))
    features = pd.concat(accounts, keys=range(len(accounts))).droplevel(1)
    features = features.drop(columns="session", errors="ignore").reset_index(names="session")
    return Recording(prepared, plan, "patterns", times, trials=int(ends[-1]), features=features)


def _with_enough_trials(sessions: list[Trials], design: Design, folds: int) -> list[Trials]:
    """Keep the sessions that have a neuron, and a trial of each of the cells for every fold."""
    cells = np.unique(design.cells)
    counts = [np.bincount(s.design.cells, minlength=cells.max() + 1)[cells] for s in sessions]
    fewest, neurons = np.min(counts, axis=1), np.array([s.patterns.shape[-1] for s in sessions])
    scarce = fewest < folds
    rarest = np.unravel_index(cells[np.minimum(counts, folds).sum(axis=0).argmin()], design.shape)
    name = " × ".join(factor.levels[at] for factor, at in zip(design.factors, rarest, strict=True))
    if not (kept := ~scarce & (neurons > 0)).any():
        raise InputError(
            f"No neuron varies and has {folds} trials in every cell; the best session has "
            f"{fewest.max()}. The rarest cell is {name}. Leave a stray level out with where, set "
            "folds lower, or take fewer factors."
        )
    if scarce.any():
        log.warning(
            "Dropped %d of %d neurons, which have fewer than %d trials in a cell: those of the "
            "sessions %s, counted from 0. The rarest cell is %s.",
            *(neurons[scarce].sum(), neurons.sum(), folds, listing(np.flatnonzero(scarce)), name),
        )
    return [sessions[at] for at in np.flatnonzero(kept)]


def _read(patterns: Any, labels: Any, request: Request, place: str = "") -> tuple[Array, Table]:
    """Read patterns and their labels, and pair their rows by position."""
    if patterns is labels or (
        isinstance(patterns, str | PathLike) and str(patterns) == str(labels)
    ):
        raise InputError("The patterns and the labels are one table. Split it in two.")
    wanted = [*request.needed, *request.where, *(request.test_where or ()), *request.audit]
    table = load_labels(labels, wanted, f"labels{place}")
    array = load_patterns(patterns, request.variable, f"patterns{place}", table.trials)
    shape = array.values.shape
    if shape[0] != table.trials:
        fix = "Transpose the patterns." if table.trials in shape else "Give a row per trial."
        size = f"{shape[0]} volumes" if array.advice else f"the shape {shape}"
        raise InputError(
            f"{array.source} has {size} and {table.source} {table.trials} rows, but both need the "
            f"same trials. {array.advice or fix}"
        )
    ours, theirs = array.rows, table.rows
    if not (ours is None or theirs is None or ours.equals(theirs)) and set(ours) == set(theirs):
        raise InputError(
            f"{array.source} and {table.source} have one index in different orders. To pair their "
            "rows by it, give labels.loc[patterns.index]. To pair them by position, give "
            "patterns.to_numpy()."
        )
    if place and len(shape) == 2 and request.times is not None:  # one neuron over time
        array = array._replace(values=array.values[:, None])
    return array, table
