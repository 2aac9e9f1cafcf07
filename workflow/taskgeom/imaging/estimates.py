"""A pattern per event, from one run.

Throughout, ``bold`` is (steady volumes, voxels), and the result is (events, voxels).
"""

import logging

import numpy as np
import pandas as pd
from nilearn.glm.first_level import compute_regressor, make_first_level_design_matrix, mean_scaling
from nilearn.signal import clean
from numpy.typing import NDArray
from scipy.linalg import orth

from taskgeom.errors import InputError
from taskgeom.imaging.events import Clock, Confounds

log = logging.getLogger(__name__)

Floats = NDArray[np.floating]

GLM_METHODS = ("lsa", "lss")
RISE = 4.0  # seconds that a scan must last after an onset, for a model to estimate the response
HIGH_PASS = 1 / 128  # Hz
MAX_INFLATION = 1e4  # of an estimate's variance by the other events; past it, LSA returns noise
HIGH_INFLATION = 5  # a usual bound for collinear regressors
LEAD = 24.0  # seconds before the first volume from which nilearn models an event
MOST_COVERED = 0.9
NO_BASELINE = (
    "The events cover nearly the whole run, so the model has no baseline to measure them against. "
    "If some rows are rest or delay, name them as the baseline: --baseline trial_type=rest."
)


def windows(events: pd.DataFrame, clock: Clock, method: str, lag: float) -> NDArray[np.bool_]:
    """Say which volumes (events, volumes) show each event. One outside the scan has none."""
    start = clock.position(events["onset"] + (RISE if method in GLM_METHODS else lag))[:, None]
    volume = np.arange(clock.volumes)
    if method == "volume":  # the paper's rule, which counts from 1
        return np.asarray(volume == np.where(start == 0, 0, np.ceil(start) - 1))
    end = start + np.round(events["duration"].to_numpy()[:, None] / clock.tr, 6)
    inside = (volume >= start) & (volume < end)
    closest = volume == np.floor((start + end) / 2 + 0.5)
    return np.asarray(np.where(inside.any(axis=1, keepdims=True), inside, closest))


def average(bold: Floats, confounds: Confounds, chosen: NDArray[np.bool_]) -> Floats:
    """Detrend, remove the confounds, z-score, and average the ``chosen`` (events, volumes)."""
    regressors = confounds.regressors if confounds.regressors.size else None
    cleaned = clean(
        bold.astype(np.float64),
        detrend=True,
        standardize="zscore_sample",
        confounds=regressors,
        standardize_confounds=False,  # they are already
    )
    return np.asarray(chosen / chosen.sum(axis=1, keepdims=True) @ cleaned)


def glm_weights(
    events: pd.DataFrame, wanted: NDArray[np.bool_], clock: Clock, confounds: Confounds, method: str
) -> Floats:
    """Return the matrix (wanted events, steady volumes) that takes a time series to its estimates.

    ``lsa`` is one model with a regressor per event. ``lss`` is a model per event, with one more
    regressor for all others (Mumford et al., 2012). Neither sees a label. An event that is not
    ``wanted`` stays in the model, or its neighbours would take up its response.
    """
    times, steady = clock.times, confounds.steady
    near = wanted | events["onset"].between(times[0] - LEAD, times[-1], inclusive="neither")
    events, wanted = events[near], wanted[near]
    boxcars = events[["onset", "duration"]].assign(height=1.0).to_numpy()
    responses = np.array(
        [compute_regressor(box[:, None], "spm", times)[0][:, 0] for box in boxcars]
    )
    drift = make_first_level_design_matrix(times, high_pass=HIGH_PASS).to_numpy()
    nuisance = orth(np.column_stack([drift[steady], confounds.regressors]))
    regressors = responses[:, steady] - responses[:, steady] @ nuisance @ nuisance.T
    if method == "lsa":
        weights = np.linalg.pinv(regressors.T, rcond=1e-14)
    else:
        others = regressors.sum(axis=0) - regressors
        slopes = (regressors * others).sum(axis=1) / (others**2).sum(axis=1).clip(1e-30)
        unique = regressors - others * slopes[:, None]  # what the other events do not explain
        weights = unique / (unique**2).sum(axis=1, keepdims=True).clip(1e-30)
    regressors, weights = regressors[wanted], weights[wanted]
    inflation = (regressors**2).sum(axis=1) * (weights**2).sum(axis=1)
    unbiased = np.allclose((weights * regressors).sum(axis=1), 1)
    covered = _covered(events, times) > MOST_COVERED
    if not (unbiased and (inflation < MAX_INFLATION).all()):
        fix = "Use lss, or remove" if method == "lsa" else "Remove"
        raise InputError(
            f"{method} cannot tell the {len(regressors)} events apart in {steady.sum()} volumes. "
            + (NO_BASELINE if covered else f"{fix} rows that repeat another's time.")
        )
    if covered:
        log.warning(NO_BASELINE)
    elif (typical := np.median(inflation)) > HIGH_INFLATION:
        log.warning(
            "The events follow so closely that %s inflates an estimate's variance about %.0f "
            "times.%s",
            method,
            float(f"{typical:.1g}"),
            " Use lss." if method == "lsa" else "",
        )
    return np.asarray(weights)


def _covered(events: pd.DataFrame, times: Floats) -> float:
    """Return the share of the volumes that lie within some event."""
    start = events["onset"].to_numpy()[:, None]
    inside = (times >= start) & (times < start + events["duration"].to_numpy()[:, None])
    return float(inside.any(axis=0).mean())


def percent_change(bold: Floats) -> Floats:
    """Scale each voxel by its mean, as nilearn's models do."""
    return np.asarray(mean_scaling(bold.astype(np.float64))[0])
