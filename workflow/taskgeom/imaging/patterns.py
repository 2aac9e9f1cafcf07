"""One participant's event patterns in some masks."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.imaging.bids import NATIVE_SPACES, find_derivatives, find_subject
from taskgeom.imaging.estimates import GLM_METHODS, average, glm_weights, percent_change, windows
from taskgeom.imaging.events import (
    Clock,
    fill_durations,
    read_clock,
    read_confounds,
    read_events,
    with_one_spelling,
)
from taskgeom.imaging.extraction import mask_runs
from taskgeom.imaging.masks import make_masks
from taskgeom.imaging.rois import Roi, images_of, is_surface
from taskgeom.imaging.runs import Run, find_runs
from taskgeom.imaging.surfaces import mask_surfaces, surface_masks
from taskgeom.io.labels import select_trials

log = logging.getLogger(__name__)

CHILDRENS_SPACES = ("MNIInfant", "MNIPediatricAsym")
SPARE_VOLUMES = 5  # beyond the confounds; with fewer, cleaning leaves next to nothing


@dataclass(frozen=True)
class Request:
    """What to read and how. docs/own-data.md explains the fields."""

    task: str | None = None
    space: str | None = None
    derivatives: str | None = None
    select: Mapping[str, str] = field(default_factory=dict)
    method: str = "average"
    lag: float = 6.1
    confounds: Sequence[str] | None = None
    baseline: Mapping[str, Sequence[str]] = field(default_factory=dict)
    start_time: float | None = None


@dataclass(frozen=True)
class EventPatterns:
    """Rows are events, in order of run and then of onset."""

    patterns: dict[str, NDArray[np.float32]]  # (events, voxels) per mask
    labels: pd.DataFrame
    voxels: dict[str, Any]  # an image of those behind the columns, which are in C order
    simulated: bool
    space: str | None


def extract_patterns(
    root: Path, subject: str | None, rois: Mapping[str, Roi], request: Request
) -> EventPatterns:
    """Read each run once, and estimate a pattern for each of its events in each mask."""
    subject = find_subject(root, subject)
    derivatives = find_derivatives(root, request.derivatives, request.space)
    named = {"task": request.task, "space": request.space}
    select = {key: value.removeprefix(f"{key}-") for key, value in named.items() if value}
    kinds = {any(map(is_surface, images_of(roi).values())) for roi in rois.values()}
    if len(kinds) > 1:
        raise InputError("Some ROIs are on the surface and some in a volume. Run them apart.")
    (surface,) = kinds
    runs = find_runs(root, derivatives, subject, {**select, **request.select}, surface)
    if any("atlas" in roi for roi in rois.values()):
        _require_mni(runs[0])
    masks: Any = surface_masks(rois) if surface else make_masks(rois)
    if derivatives and request.confounds is None and not all(run.confounds for run in runs):
        log.warning("Some runs have no desc-confounds table, and nothing is removed from them.")
    events = with_one_spelling([read_events(run.events) for run in runs])  # before the slow part
    events = _without_baseline(events, request.baseline, f"The events of sub-{subject}")
    read_masked = mask_surfaces if surface else mask_runs
    masked = read_masked([run.bold for run in runs], masks)
    tables, estimates = [], []
    for at, run in enumerate(runs):
        clock = read_clock(run, masked.lengths[at], masked.trs[at], start=request.start_time)
        bold = {name: series[at] for name, series in masked.rois.items()}
        run_labels, run_patterns = _estimate(run, events[at], clock, bold, request)
        if len(run_labels):
            tables.append(run_labels)
            estimates.append(run_patterns)
    if not tables:
        raise InputError(
            f"No event of {runs[0].events} or the other runs is in the scan. Give onsets in "
            "seconds."
        )
    patterns = {
        name: np.vstack([by_mask[name] for by_mask in estimates], dtype=np.float32)
        for name in masks
    }
    return EventPatterns(
        patterns=patterns,
        labels=pd.concat(tables, ignore_index=True),
        voxels=masked.voxels,
        simulated=masked.simulated,
        space=runs[0].space,
    )


def _without_baseline(
    tables: list[pd.DataFrame], baseline: Mapping[str, Sequence[str]], source: str
) -> list[pd.DataFrame]:
    """Drop the rows that stand for no event, so that a model measures the others against them."""
    rows = pd.concat(tables, ignore_index=True).astype("str")
    kept = np.ones(len(rows), dtype=bool)
    for name, values in baseline.items():
        kept &= ~select_trials(rows, [], {name: values}, source)
    kept_by_run = np.split(kept, np.cumsum([len(table) for table in tables])[:-1])
    return [table[is_event] for table, is_event in zip(tables, kept_by_run, strict=True)]


def _require_mni(run: Run) -> None:
    if run.space in NATIVE_SPACES:
        raise InputError(
            f"{run.bold} is in the participant's own space, and the atlas in MNI space. Choose an "
            "MNI space, or give a mask."
        )
    if run.space in CHILDRENS_SPACES:
        raise InputError(
            f"{run.bold} is in a children's template, and the atlas is of adults. Give a mask in "
            f"{run.space}."
        )
    if not (run.space or "").startswith("MNI"):
        log.warning("The atlas is in MNI space. Check that %s is too.", run.bold.name)


def _estimate(
    run: Run,
    events: pd.DataFrame,
    clock: Clock,
    bold: Mapping[str, NDArray[np.float32]],
    request: Request,
) -> tuple[pd.DataFrame, dict[str, NDArray[np.floating]]]:
    asked = [] if list(request.confounds or []) == ["none"] else request.confounds
    confounds = read_confounds(run, clock.volumes, asked)
    steady = confounds.steady
    if steady.sum() < confounds.regressors.shape[1] + SPARE_VOLUMES:
        raise InputError(
            f"{run.bold} has {steady.sum()} steady volumes for {confounds.regressors.shape[1]} "
            "confounds. Take fewer confounds, or move the run away."
        )
    timed = fill_durations(events, run.events)
    chosen = windows(timed, clock, request.method, request.lag)[:, steady]
    if request.method not in GLM_METHODS:
        chosen &= ~confounds.scrubbed
    elif 0 < (timed["duration"] == 0).sum() < len(timed):
        log.warning("Some events last 0 s, and their estimates are on a far larger scale.")
    shown = np.asarray(chosen.any(axis=1))
    if not shown.all():
        log.warning(
            "%s: dropped %d events that peak after the last volume, or on an unusable one.",
            run.events.name,
            (~shown).sum(),
        )
    events, chosen = events[shown], chosen[shown]
    run_columns = {"run": run.name, **({"session": run.session} if run.session else {})}
    labels = events.rename(columns={name: f"events_{name}" for name in run_columns})
    labels = labels.assign(**run_columns)
    if events.empty:
        log.warning("%s has no event to estimate, and its run is left out.", run.events.name)
        return labels, {}
    if request.method not in GLM_METHODS:
        return labels, {
            name: average(part[steady], confounds, chosen) for name, part in bold.items()
        }
    try:
        weights = glm_weights(timed, shown, clock, confounds, request.method)
    except InputError as error:
        raise InputError(f"{run.events}: {error}") from None
    return labels, {name: weights @ percent_change(part[steady]) for name, part in bold.items()}
