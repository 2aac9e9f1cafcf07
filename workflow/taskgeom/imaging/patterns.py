"""One participant's event patterns in some masks."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.imaging.bids import NATIVE_SPACES, find_derivatives, find_subject
from taskgeom.imaging.estimates import GLM_METHODS, cleaned, glm_weights, percent_change, windows
from taskgeom.imaging.events import (
    Clock,
    Confounds,
    fill_durations,
    read_clock,
    read_confounds,
    read_events,
    with_one_spelling,
)
from taskgeom.imaging.extraction import mask_runs
from taskgeom.imaging.glm import (
    Drift,
    Floats,
    RunModel,
    choose_drift,
    model_run,
    share_of_neighbour,
)
from taskgeom.imaging.images import open_image
from taskgeom.imaging.masks import make_masks, require_mni
from taskgeom.imaging.rois import Roi, images_of, is_surface
from taskgeom.imaging.runs import Run, find_runs
from taskgeom.imaging.surfaces import mask_surfaces, surface_masks
from taskgeom.io.labels import select_trials

log = logging.getLogger(__name__)

CHILDRENS_SPACES = ("MNIInfant", "MNIPediatricAsym")
SPARE_VOLUMES = 5  # beyond the confounds; with fewer, cleaning leaves next to nothing
LAG = 6.1  # seconds, as in study 2
MOST_AT_ONCE = 4  # rows with one onset, as for the parts of one stimulus
MOST_LATE = 0.25  # the share of a run's events that may start after its scan
# A warning says if a pattern holds more than this share of a neighbour's response.
MOST_MIXED = 0.2
DRIFT_NOTES = {
    Drift.TREND: (
        "The events are too long or too dense to be told from slow drifts, so the model removes "
        "only a linear trend."
    ),
    Drift.NO_BASELINE: (
        "The events leave no rest to measure them against, so each is measured against the mean "
        "and the linear trend of its run's events. To measure against rows of rest, name them as "
        "the baseline."
    ),
}


@dataclass(frozen=True)
class Request:
    """What to read and how. docs/reference/bold.md explains the fields."""

    task: str | None = None
    space: str | None = None
    derivatives: str | None = None
    select: Mapping[str, str] = field(default_factory=dict)
    # By default average if there is a lag, and otherwise lsa.
    method: str | None = None
    lag: float | None = None
    confounds: Sequence[str] | None = None
    baseline: Mapping[str, Sequence[str]] = field(default_factory=dict)
    start_time: float | None = None

    @property
    def chosen_method(self) -> str:
        return self.method or ("lsa" if self.lag is None else "average")

    @property
    def models_events(self) -> bool:
        return self.chosen_method in GLM_METHODS


@dataclass(frozen=True)
class EventPatterns:
    """Rows are events, in order of run and then of onset."""

    patterns: dict[str, NDArray[np.float32]]  # (events, voxels) per mask
    labels: pd.DataFrame
    voxels: dict[str, Any]  # an image of those behind the columns, which are in C order
    simulated: bool
    space: str | None


class _RunEvents(NamedTuple):
    """The events of one run that get a pattern."""

    source: Path
    labels: pd.DataFrame
    volumes: NDArray[np.bool_]  # (events, steady volumes): those that show each
    model: RunModel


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
    masks: Any = surface_masks(rois) if surface else make_masks(rois)
    if any("atlas" in roi for roi in rois.values()):
        _require_mni(runs[0])
    if derivatives and request.confounds is None and not all(run.confounds for run in runs):
        log.warning("Some runs have no desc-confounds table, and nothing is removed from them.")
    events = with_one_spelling([read_events(run.events) for run in runs])  # before the slow part
    events = _without_baseline(events, request.baseline, f"The events of sub-{subject}")
    read_masked = mask_surfaces if surface else mask_runs
    masked = read_masked([run.bold for run in runs], masks)
    exact, start = request.models_events, request.start_time
    clocks = [
        read_clock(run, volumes, tr, start, exact)
        for run, volumes, tr in zip(runs, masked.lengths, masked.trs, strict=True)
    ]
    _require_in_scan(runs, events, clocks)
    found = [_find_events(*parts, request) for parts in zip(runs, events, clocks, strict=True)]
    usable = {at: run_events for at, run_events in enumerate(found) if run_events}
    if not usable:
        raise InputError(
            f"No event of {runs[0].events} or the other runs is in the scan. Give onsets in "
            "seconds."
        )
    estimates = dict(zip(usable, _estimators([*usable.values()], request), strict=True))
    patterns = {
        name: np.vstack([estimates[at](series[at]) for at in usable], dtype=np.float32)
        for name, series in masked.rois.items()
    }
    return EventPatterns(
        patterns=patterns,
        labels=pd.concat([run.labels for run in usable.values()], ignore_index=True),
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
        require_mni(run.bold, open_image(run.bold))


def _require_in_scan(runs: list[Run], events: list[pd.DataFrame], clocks: list[Clock]) -> None:
    """One run may have been stopped early. If all seem so, the TR or the onsets' unit is wrong."""
    late = {
        at: (table["onset"] > clocks[at].times[-1] + clocks[at].tr).mean()
        for at, table in enumerate(events)
        if len(table)
    }
    if late and late[best := min(late, key=late.__getitem__)] > MOST_LATE:
        raise InputError(
            f"{late[best]:.0%} of the events of {runs[best].events} start after the scan's "
            f"{clocks[best].volumes} volumes of {clocks[best].tr:g} s, and no run fits better. "
            "Give onsets in seconds, check RepetitionTime, or remove rows that were not scanned."
        )


def _find_events(
    run: Run, events: pd.DataFrame, clock: Clock, request: Request
) -> _RunEvents | None:
    """Return the events that the scan shows, if there are any."""
    asked = [] if list(request.confounds or []) == ["none"] else request.confounds
    confounds = read_confounds(run, clock.volumes, asked)
    steady = confounds.steady
    if steady.sum() < confounds.regressors.shape[1] + SPARE_VOLUMES:
        raise InputError(
            f"{run.bold} has {steady.sum()} steady volumes for {confounds.regressors.shape[1]} "
            "confounds. Take fewer confounds, or move the run away."
        )
    piles = events["onset"].value_counts()
    if request.models_events and piles.max() > MOST_AT_ONCE:
        raise InputError(
            f"{run.events}: {piles.max()} rows have the onset {piles.idxmax():g}, and no model can "
            "tell them apart. If they are fillers, delete them, or name them with --baseline."
        )
    timed = fill_durations(events, run.events)
    lag = LAG if request.lag is None else request.lag
    chosen = windows(timed, clock, request.chosen_method, lag)[:, steady]
    if not request.models_events:
        chosen &= ~confounds.scrubbed
    shown = np.asarray(chosen.any(axis=1))
    if not shown.all():
        log.warning(
            "%s: dropped %d events that peak after the last volume, or on an unusable one.",
            run.events.name,
            (~shown).sum(),
        )
    if not shown.any():
        log.warning("%s has no event to estimate, and its run is left out.", run.events.name)
        return None
    run_columns = {"run": run.name, **({"session": run.session} if run.session else {})}
    labels = events[shown].rename(columns={name: f"events_{name}" for name in run_columns})
    model = model_run(timed, shown, clock, confounds)
    return _RunEvents(run.events, labels.assign(**run_columns), chosen[shown], model)


def _estimators(runs: list[_RunEvents], request: Request) -> list[Callable[[Floats], Floats]]:
    """Return, per run, what takes its BOLD (volumes, voxels) to patterns (events, voxels)."""
    if request.models_events:
        weights = _glm_weights(runs, request)
    else:
        weights = [run.volumes / run.volumes.sum(axis=1, keepdims=True) for run in runs]
    if request.chosen_method != "lsa":
        mixed = np.median([*map(share_of_neighbour, (run.model for run in runs), weights)])
        share = f"about {mixed:.0%}" if mixed < 1 else "over 100%"
        if mixed > MOST_MIXED and request.method is None:
            raise InputError(
                f"A lag asks for an average, which here holds {share} of a neighbouring event's "
                "response. Leave out the lag, or name the method average to accept that."
            )
        if mixed > MOST_MIXED:
            log.warning(
                "By %s, a pattern holds %s of a neighbouring event's response, and so shows its "
                "code too. lsa keeps them apart.",
                request.chosen_method,
                share,
            )

    def estimate(confounds: Confounds, weights: Floats, bold: Floats) -> Floats:
        steady = bold[confounds.steady]
        series = percent_change(steady) if request.models_events else cleaned(steady, confounds)
        return np.asarray(weights @ series)

    pairs = zip(runs, weights, strict=True)
    return [partial(estimate, run.model.confounds, run_weights) for run, run_weights in pairs]


def _glm_weights(runs: list[_RunEvents], request: Request) -> list[Floats]:
    drift = choose_drift((run.model for run in runs), request.chosen_method)
    weights = []
    for run in runs:
        try:
            weights.append(glm_weights(run.model, request.method, drift))
        except InputError as error:
            raise InputError(f"{run.source}: {error}") from None
    if drift in DRIFT_NOTES:
        log.info(DRIFT_NOTES[drift])
    if request.lag is not None:
        log.info("The lag is not used: it is for the methods volume and average.")
    return weights
