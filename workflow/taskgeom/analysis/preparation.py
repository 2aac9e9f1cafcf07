"""Carry out a `Plan`: from the trials that were read to those that are measured."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from taskgeom.analysis.plan import Plan, series_of
from taskgeom.geometry.dataset import Column, Dataset, Design, Labels, Values, class_means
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
        return Prepared(data, _numbered(data.folds), scales=None)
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
    patterns = _zero_where_constant(patterns, trials.patterns)
    data = Dataset(patterns, replace(design, gap=plan.gap(design, groups.codes)), groups.codes)
    return Prepared(data, groups, _scales([patterns], weights))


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
    arrays = [*map(_zero_where_constant, arrays, (session.patterns for session in sessions))]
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
    means = class_means(patterns, stretches, stretches.max() + 1)
    return np.asarray(patterns - means[..., stretches, :])


def _zero_where_constant(cleaned: Values, given: Values) -> Values:
    """Give a feature exactly 0 at each time at which all trials had one value, as a silent unit.

    Any other constant leaves rounding errors in residuals, which z-scores would turn into noise.
    """
    if given.ndim == 2:  # constant features were dropped
        return cleaned
    varies = by_feature(given, lambda block: (block != block[:, :1]).any(axis=1, keepdims=True))
    return cleaned if varies.all() else mapped(cleaned, np.multiply, varies)


def _scales(sessions: Sequence[Values], weights: Sequence[Values] | None) -> Values | None:
    """Return what makes each feature's SD its weight: (1, features) or (times, 1, features)."""
    if weights is None:
        return None
    spreads = [by_feature(session, lambda block: block.std(axis=-2)) for session in sessions]
    weight, sd = np.concatenate(weights, axis=-1), np.concatenate(spreads, axis=-1)
    return np.asarray(weight / np.where(weight * sd > 0, sd, np.inf))[..., None, :]
