"""Simulated BOLD in MNI space, with a known geometry planted in each ROI.

Signal and noise are in units of one voxel's noise SD until they are written to an image.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from nilearn.glm.first_level import compute_regressor
from numpy.typing import NDArray
from scipy.ndimage import find_objects, gaussian_filter
from scipy.signal import lfilter

from taskgeom.errors import InputError
from taskgeom.imaging.images import Image
from taskgeom.imaging.masks import on_grid
from taskgeom.imaging.series import SIMULATED
from taskgeom.pfc.task import ANY_COIN, COINS, LIKELY, OUTCOME_SECONDS

Floats = NDArray[np.floating]
Voxels = NDArray[np.bool_]

BOX = np.array([[-78, -112, -70], [78, 76, 85]])  # mm, SPM's bounding box
SMOOTHNESS = 6.0  # mm, FWHM of the smooth part of noise and patterns
SMOOTH_SHARE = 0.5  # of their variance
AUTOCORRELATION = 0.3  # between neighbouring volumes
DRIFT = (1.5, 0.5)  # SD of the linear and of the quadratic drift at a session's ends
TASK_RESPONSE = 0.5  # in every voxel, on every trial
EFFECT_RANGE = (0.6, 1.4)  # a participant's effect, relative to the group's
SECONDS_AFTER = 14.0  # scanned after the last outcome
BASELINE, NOISE_SD = 1000, 10  # image units
CELLS = [(goal, uncertainty) for goal in (*COINS, ANY_COIN) for uncertainty in LIKELY]


def mni_grid(voxel_size: float) -> tuple[NDArray[np.float64], tuple[int, ...]]:
    """Return the affine and the shape of a whole-brain grid; the size is in mm."""
    affine = np.diag([voxel_size] * 3 + [1.0])
    affine[:3, 3] = BOX[0]
    return affine, tuple(int(span // voxel_size) + 1 for span in BOX[1] - BOX[0])


def cell_loadings(geometry: str) -> Floats:
    """Say how each of CELLS combines independent directions: (cells, directions).

    Compressed has a direction per goal, and factorised adds one for uncertainty. Nonlinear has one
    per cell. Two goals are sqrt(2) apart, and so are the two uncertainties. As in the paper,
    uncertainty counts only under a specific goal.
    """
    goals = np.array([goal for goal, _ in CELLS])
    by_goal = (goals[:, None] == np.unique(goals)).astype(float)
    side = np.array([1.0 if level == "high" else -1.0 for _, level in CELLS]) * (goals != ANY_COIN)
    by_cell = np.unique(np.column_stack([goals, side]), axis=0, return_inverse=True)[1].ravel()
    loadings: dict[str, Floats] = {
        "none": np.zeros((len(CELLS), 1)),
        "compressed": by_goal,
        "factorised": np.column_stack([by_goal, side / np.sqrt(2)]),
        "nonlinear": np.eye(by_cell.max() + 1)[by_cell],
    }
    return loadings[geometry]


def spatial_noise(n: int, inside: Voxels, voxel_size: float, rng: np.random.Generator) -> Floats:
    """Draw n maps (n, voxels) of unit variance, in which neighbouring voxels correlate."""
    inside = inside[find_objects(inside.astype(np.uint8))[0]]
    sigma = SMOOTHNESS / np.sqrt(8 * np.log(2)) / voxel_size
    # Wrapping keeps the variance even up to the edges; the margin keeps opposite edges apart.
    inside = np.pad(inside, (0, int(np.ceil(3 * sigma))))
    white = rng.standard_normal((n, *inside.shape), dtype=np.float32)
    smooth = gaussian_filter(white, sigma, mode="wrap", axes=(1, 2, 3))[:, inside]
    smooth *= np.sqrt(SMOOTH_SHARE) / smooth.std()
    return np.asarray(smooth + np.sqrt(1 - SMOOTH_SHARE) * rng.standard_normal(smooth.shape))


def scanner_noise(
    n_volumes: int, inside: Voxels, voxel_size: float, rng: np.random.Generator
) -> Floats:
    """Draw a session's noise and drift, shape (volumes, voxels)."""
    fresh = np.sqrt(1 - AUTOCORRELATION**2) * spatial_noise(n_volumes, inside, voxel_size, rng)
    time = np.linspace(-1, 1, n_volumes)[:, None]
    drift = (DRIFT * time ** [1, 2]) @ rng.standard_normal((2, fresh.shape[1]))
    return np.asarray(lfilter([1], [1, -AUTOCORRELATION], fresh, axis=0) + drift)


def haemodynamic_design(session: pd.DataFrame, tr: float) -> Floats:
    """Return each cell's response (volumes, cells), for activity from S1 to the outcome's end."""
    start, end = session["onset_s1"], session["onset_s3"] + OUTCOME_SECONDS
    times = tr * (np.arange(np.ceil((end.max() + SECONDS_AFTER) / tr)) + 0.5)
    boxcars = np.array([start, end - start, np.ones(len(session))])
    design = np.zeros((len(times), len(CELLS)))
    for cell, rows in session.groupby(["goal", "uncertainty"]).indices.items():
        design[:, CELLS.index(cell)] = compute_regressor(boxcars[:, rows], "spm", times)[0][:, 0]
    return design


def planted_code(
    geometry: str, inside: Voxels, coding: Voxels, voxel_size: float, rng: np.random.Generator
) -> Floats:
    """Draw each cell's pattern (cells, voxels) from directions of length 1 on ``coding`` voxels."""
    loadings = cell_loadings(geometry)
    directions = spatial_noise(loadings.shape[1], inside, voxel_size, rng) * coding[inside]
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-12)
    return loadings @ directions


def simulate_bold(
    trials: pd.DataFrame,
    masks: Mapping[str, Image],
    geometries: Mapping[str, str],
    effect: float,
    voxel_size: float,
    tr: float,
    rng: np.random.Generator,
) -> Iterator[Image]:
    """Yield one participant's sessions as int16 images that are zero outside the masks.

    ``geometries`` is by ROI, and an ROI without one shows only what it overlaps. ``effect`` is the
    length of a coding direction over a whole mask, so large and small ROIs carry equally much. It
    varies between participants, whatever they do.
    """
    affine, shape = mni_grid(voxel_size)
    voxels = on_grid(masks, affine, shape)
    planted = {name: geometries.get(name.rsplit("_", 1)[0]) for name in voxels}
    # Those with a geometry come last, so that no other overwrites them.
    voxels = dict(sorted(voxels.items(), key=lambda item: planted[item[0]] is not None))
    # The two atlases overlap. A shared voxel gets no code, or one ROI's would show in another.
    unshared = sum((voxels[name] for name in voxels if planted[name]), np.zeros(shape)) == 1
    effect *= rng.uniform(*EFFECT_RANGE)
    patterns = {}
    for name, inside in voxels.items():
        geometry = planted[name] or "none"
        if geometry != "none" and not unshared[inside].any():
            raise InputError(
                f"{name} lies wholly in other ROIs, which leaves no voxel for its {geometry} code. "
                "Take one of them out of fmri.simulation.geometry, or omit it."
            )
        code = planted_code(geometry, inside, unshared, voxel_size, rng)
        patterns[name] = TASK_RESPONSE + effect * code

    for _, session in trials.groupby("session"):
        design = haemodynamic_design(session, tr)
        data = np.zeros((*shape, len(design)), dtype=np.int16, order="F")
        for name, inside in voxels.items():
            signal = design @ patterns[name] + scanner_noise(len(design), inside, voxel_size, rng)
            data[inside] = np.rint(BASELINE + NOISE_SD * signal.T)
        image = Image(data, affine)
        image.set_sform(affine, "mni")
        image.header.set_zooms((*[voxel_size] * 3, tr))
        image.header.set_xyzt_units("mm", "sec")
        image.header["descrip"] = SIMULATED
        yield image
