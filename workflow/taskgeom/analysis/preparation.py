"""Carry out a `Plan`: from the trials that were read to those that are measured."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.analysis.plan import Plan, series_of
from taskgeom.geometry.dataset import (
    Column,
    Dataset,
    Design,
    Labels,
    Values,
    class_means,
    less_first,
)
from taskgeom.geometry.folds import alternating_folds
from taskgeom.geometry.pseudo import Sessions
from taskgeom.geometry.stored import by_feature, mapped
from taskgeom.geometry.trends import Trends

log = logging.getLogger(__name__)


class Trials(NamedTuple):
    """The chosen trials of one recording or session."""

    patterns: Values  # (trials, features) or (times, trials, features)
    design: Design
    rows: Labels  # their places among all that were recorded, which stand for their times
    number: int = 0  # of the session, among those that were given


class Prepared(NamedTuple):
    """Cleaned patterns in their folds.

    ``scales`` broadcast with the patterns, and take the place of z-scores if there are any.
    """

    data: Dataset
    folds: Column
    scales: Values | None
    sessions: Sessions | None = None
    numbers: Sequence[int] = ()  # of those sessions
    uncleaned: Dataset | None = None  # for the measures of the trials themselves


def prepare_recording(
    trials: Trials,
    groups: Column | None,
    folds: int,
    plan: Plan,
    standardise: bool,
    cross_time: bool,
) -> Prepared:
    """Split and clean features that were recorded together."""
    patterns, design, rows, _ = trials
    if groups is None and len(np.unique(design.cells)) == len(rows):
        plan.steps.append("each cell has one row, so the rows are taken as states without noise")
        data = Dataset(patterns, design, np.zeros_like(rows), noiseless=True)
        return Prepared(data, _numbered(data.folds), scales=None, uncleaned=data)
    weights = plan.weights([patterns]) if standardise else None
    if groups:
        degree = plan.within_groups(series_of(*trials[:2], groups.codes, rows), groups.name)
    else:
        cuts, degree = plan.without_groups([series_of(patterns, design, None, rows)], folds, False)
        cut = cuts[0] if cuts else None
        groups = _numbered(alternating_folds(design.cells, folds) if cut is None else cut)
        patterns = patterns if cut is None else mapped(patterns, partial(_less_means, cut))
    if degree:
        patterns = mapped(
            patterns, partial(Trends.of(groups.codes, rows).removed_from, degree=degree)
        )
    if cross_time:
        (patterns,) = plan.without_evoked([patterns], [design.cells])
    constant = _constant(trials.patterns)
    patterns = _zero_where(constant, patterns, cross_time and not plan.times_centred)
    data = Dataset(patterns, replace(design, gap=plan.gap(design, groups.codes)), groups.codes)
    uncleaned = replace(data, patterns=_zero_where(constant, trials.patterns, keep_steps=False))
    return Prepared(data, groups, _scales([patterns], weights), uncleaned=uncleaned)


def prepare_sessions(
    sessions: Sequence[Trials],
    folds: int,
    plan: Plan,
    standardise: bool,
    cross_time: bool,
    rng: np.random.Generator,
) -> Prepared:
    """Split and clean sessions that were recorded apart, and draw one pseudo-population."""
    series = [series_of(patterns, design, None, rows) for patterns, design, rows, _ in sessions]
    cuts, degree = plan.without_groups(series, folds, apart=True)
    if cuts and (uncut := [at for at, cut in enumerate(cuts) if cut is None]):
        lost = [sessions[at].patterns.shape[-1] for at in uncut]
        log.warning("Dropped %d neurons, whose sessions lack a cell in some stretch.", sum(lost))
        sessions = [session for at, session in enumerate(sessions) if at not in uncut]
    stretches = [cut for cut in cuts or [] if cut is not None]
    arrays = [session.patterns for session in sessions]
    weights = plan.weights(arrays) if standardise else None
    for at, cut in enumerate(stretches):
        trends = Trends.of(cut, sessions[at].rows)
        arrays[at] = trends.removed_from(_less_means(cut, arrays[at]), degree)
    if cross_time:
        arrays = plan.without_evoked(arrays, [session.design.cells for session in sessions])
    arrays = [
        _zero_where(_constant(session.patterns), array, cross_time and not plan.times_centred)
        for session, array in zip(sessions, arrays, strict=True)
    ]
    joined = Sessions(
        patterns=arrays,
        design=Design.joined([session.design for session in sessions]),
        folds=int(stretches[0].max()) + 1 if stretches else folds,
        stretches=np.concatenate(stretches) if stretches else None,
    )
    data = joined.draw(rng)
    numbers = [session.number for session in sessions]
    return Prepared(data, _numbered(data.folds), _scales(arrays, weights), joined, numbers)


def _numbered(folds: Labels) -> Column:
    return Column("fold", folds, [str(fold + 1) for fold in np.unique(folds)])


def _less_means(stretches: Labels, patterns: Values) -> Values:
    patterns = less_first(patterns, stretches)
    means = class_means(patterns, stretches, stretches.max() + 1)
    return np.asarray(patterns - means[..., stretches, :])


def _constant(patterns: Values) -> NDArray[np.bool_]:
    """Mark (times, 1, features) where all trials have one value, as when a neuron is silent."""
    if patterns.ndim == 2:  # such features were dropped
        return np.zeros((), dtype=bool)
    return by_feature(patterns, lambda block: (block == block[:, :1]).all(axis=1, keepdims=True))


def _zero_where(constant: NDArray[np.bool_], patterns: Values, keep_steps: bool) -> Values:
    """Make those constants 0. Any other leaves rounding errors in residuals, which pass for noise.

    A decoder that crosses times sees the steps between them. With ``keep_steps``, each feature is
    therefore shifted as a whole, by its first constant.
    """
    if not constant.any():
        return patterns
    if not keep_steps:
        return mapped(patterns, np.multiply, ~constant)
    values = by_feature(patterns, lambda block: block[:, :1].copy()) * constant
    first = np.take_along_axis(values, constant.argmax(axis=0)[None], axis=0)
    return mapped(patterns, np.subtract, first[0])


def _scales(sessions: Sequence[Values], weights: Sequence[Values] | None) -> Values | None:
    """Return what makes each feature's SD its weight: (1, features) or (times, 1, features)."""
    if weights is None:
        return None
    spreads = [by_feature(session, lambda block: block.std(axis=-2)) for session in sessions]
    weight, sd = np.concatenate(weights, axis=-1), np.concatenate(spreads, axis=-1)
    return np.asarray(weight / np.where(weight * sd > 0, sd, np.inf))[..., None, :]
