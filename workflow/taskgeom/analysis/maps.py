"""Geometry as a map: of a sphere around each voxel, or of each parcel."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.analysis import arguments, limits
from taskgeom.analysis.api import default_rounds
from taskgeom.analysis.arguments import names_of, require_count
from taskgeom.analysis.measures import MEASURES, Measure
from taskgeom.analysis.methods import record_of
from taskgeom.analysis.plan import Plan
from taskgeom.analysis.recordings import Recording, load_recording
from taskgeom.analysis.request import request_of
from taskgeom.analysis.scoring import Geometry
from taskgeom.analysis.table import Layers, Tabulator
from taskgeom.errors import InputError
from taskgeom.geometry.dataset import Patterns, Values
from taskgeom.geometry.stored import read
from taskgeom.imaging.betas import in_mask
from taskgeom.imaging.regions import (
    MAX_RADIUS,
    Columns,
    Volume,
    centre_columns,
    image_of,
    load_picture,
    parcel_labels,
    spheres,
)
from taskgeom.maps import Maps
from taskgeom.parallel import run_all

log = logging.getLogger(__name__)

PIECE = 1_500_000  # values of the regions that are measured as one stack


def map_geometry(
    patterns: Any,
    labels: Any,
    factors: str | Sequence[str] | None = None,
    group: str | None = None,
    *,
    mask: Any = None,
    regions: Any = (),
    radius: float | None = None,
    parcels: Any = None,
    centres: Any = None,
    measures: str | Sequence[str] | None = None,
    rounds: int | None = None,
    seed: int = 0,
    where: Mapping[str, Any] | None = None,
    test_where: Mapping[str, Any] | None = None,
    continuous: str | Sequence[str] = (),
    models: Any = None,
    standardise: bool = True,
    variable: str | None = None,
    folds: int = 5,
    derived: str | Sequence[str] = (),
    C: float = 1.0,
    classifier: Any = None,
    assume: Mapping[str, bool] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Maps:
    """Measure the geometry in a sphere around each voxel, or in each parcel.

    A region's value is what `measure_geometry` gives for its voxels, and the arguments that are not
    listed here are those of that function. Only unequal noise is looked for region by region. The
    rest of the plan is made once, from the whole mask.

    Args:
        patterns: (trials, voxels). The columns are the mask's voxels in C order, as
            ``taskgeom patterns`` and nilearn's maskers give them. Or images with a volume per
            trial.
        mask: An image or its path, which is not 0 at those voxels. For a surface, the
            ``vertices.dscalar.nii`` of ``taskgeom patterns``. For images, by default
            all voxels that have estimates.
        radius: The radius of the spheres, in mm, up to 50.
        parcels: Instead, an image of labels in the mask's space: NIfTI on any grid, CIFTI or GIFTI.
        centres: An image that is not 0 at the voxels to put spheres on. By default, all.
        measures: By default decoding, and with two factors CCGP and parallelism, and what any
            ``models`` and ``continuous`` variables are for.
        rounds: Rounds of undersampling. One is enough for a first look, and is much faster.

    Returns:
        A dict from ``(measure, target)`` to an image, with NaN outside. Its attribute ``chance``
        has their chance levels, and ``parcels`` a table with a row per parcel, measure and target.

    Example:
        >>> import nibabel as nib
        >>> import numpy as np
        >>> from taskgeom import map_geometry
        >>> labels = {"hand": ["left", "right"] * 20, "run": np.arange(40) // 10}
        >>> patterns = np.random.default_rng(0).normal(size=(40, 6))
        >>> patterns[::2, 0] += 9
        >>> mask = nib.Nifti1Image(np.ones((6, 1, 1)), np.diag([3, 3, 3, 1]))
        >>> maps = map_geometry(patterns, labels, "hand", "run", mask=mask, radius=3)
        >>> maps["decoding", "hand"].get_fdata().ravel() == 1
        array([ True,  True, False, False, False, False])
    """
    require_count("rounds", 1 if rounds is None else rounds, 1, arguments.MAX_ROUNDS)
    require_count("seed", seed, 0, 2**63)
    require_count("folds", folds, 2, arguments.MAX_FOLDS)
    arguments.require_jobs(n_jobs)
    arguments.require_switches(standardise=standardise)
    request, asked = request_of(
        factors, group, measures, where, test_where, continuous, models, derived, assume
    )
    request = replace(
        request, folds=folds, seed=seed, variable=variable, standardise=standardise, by_region=True
    )
    chosen = [measure for name, measure in MEASURES.items() if name in asked]
    if measures is None:
        chosen = [measure for measure in chosen if measure.mapped_by_default]
    estimator = arguments.classifier_of(classifier, C, seed)
    if (radius is None) == (parcels is None) or (parcels is not None and centres is not None):
        raise InputError("A map needs either a radius, with any centres, or parcels. Give one.")
    if not (radius is None or (arguments.is_number(radius) and 0 < radius <= MAX_RADIUS)):
        raise InputError(f"radius must be mm above 0 and up to {MAX_RADIUS}, not {radius!r}.")

    patterns, mask = in_mask(patterns, mask, names_of("regions", regions), variable, whole=True)
    if radius is not None and not isinstance(mask, Volume):
        raise InputError("Spheres need a volume. On a surface, give parcels.")
    recording = load_recording(patterns, labels, request)
    usable, size = recording.features["kept"].to_numpy(), np.count_nonzero(mask.values)
    if recording.times is not None:
        raise InputError(
            f"{patterns.source} has a time axis. A map takes trials × {size:,} voxels."
        )
    # A voxel shows the value of one region: its parcel, or the sphere around it.
    members: Callable[[int], Columns]  # of the region with a number
    if radius is None:
        parcels = load_picture(parcels, "parcels")
        kind, region_of_voxel = "parcel", parcel_labels(parcels, mask)
        names = parcels.names  # before the slow part, in case the table of names is faulty
        numbers = np.unique(region_of_voxel[region_of_voxel != 0])
        members = partial(_places_of, region_of_voxel[usable])
    else:
        kind, region_of_voxel = "sphere", np.arange(size)
        numbers = region_of_voxel
        if centres is not None:
            numbers = centre_columns(load_picture(centres, "centres"), mask)
        members = spheres(mask, float(radius), usable)
    sizes = np.array([len(members(number)) for number in numbers])
    if not sizes.any():
        raise InputError("No region has a voxel with a signal. Check that all are in one space.")
    if len(sizes) > 1 and sizes.max() == 1 and parcels is None:
        log.warning("A radius of %g mm holds single voxels. It is not a number of voxels.", radius)

    trials = len(recording.prepared.data.folds)
    limits.check_size((trials, sizes.max()), f"The largest {kind}")
    limits.fitting([measure.name for measure in chosen], False, [], (trials, sizes.max()))
    recording.plan.announce(recording.source)
    geometry = Geometry(
        data=recording.prepared.data,
        rounds=rounds or default_rounds(trials),
        standardise=standardise,
        seed=seed,
        c=float(C),
        estimator=estimator,
    )
    geometry.prepare(chosen)
    pieces = [Layers(kind, numbers[piece]) for piece in _pieces(sizes, trials)]
    work = (
        partial(
            _measure, geometry, recording, chosen, piece, np.array([*map(members, piece.names)])
        )
        for piece in pieces
    )
    table = pd.concat(run_all(work, len(pieces), "Regions", n_jobs, progress), ignore_index=True)

    maps, by_key = Maps(), table.groupby(["measure", "target"], sort=False)
    maps.statistics = {}
    for key, rows in by_key:
        values = rows.set_index(kind)["value"].reindex(region_of_voxel)
        maps[key] = image_of(values.to_numpy(), mask, " ".join(key))
        measure, tested = MEASURES[key[0]], None
        if measure.has_statistic:
            tested = rows["statistic"]
        elif (
            measure.of_labels and rows["chance"].nunique() > 1
        ):  # each region has a level of its own
            tested = rows["value"] - rows["chance"]
        if tested is not None:
            values = tested.set_axis(rows[kind]).reindex(region_of_voxel)
            maps.statistics[key] = image_of(values.to_numpy(), mask, " ".join([*key, "statistic"]))
    where_measured = {"radius": float(radius)} if radius else {"parcels": int((sizes > 0).sum())}
    names_taken = [measure.name for measure in chosen]
    maps.attrs = {"methods": record_of(recording, request, geometry, names_taken, **where_measured)}
    maps.chance = by_key["chance"].mean().to_dict()
    if parcels is not None:
        table = table.sort_values("parcel", kind="stable", ignore_index=True)
        maps.parcels = table.assign(
            name=table["parcel"].map(names), features=table["parcel"].map(pd.Series(sizes, numbers))
        )
    return maps


def _places_of(labels: Columns, number: int) -> Columns:
    return np.flatnonzero(labels == number)


def _pieces(sizes: Columns, trials: int) -> Iterator[Columns]:
    """Deal the regions into stacks, each of one size."""
    for size in np.unique(sizes[sizes > 0])[::-1]:
        alike = np.flatnonzero(sizes == size)
        stacks = ceil(len(alike) * size * trials / PIECE)
        yield from np.array_split(alike, min(len(alike), stacks))


def _measure(
    geometry: Geometry,
    recording: Recording,
    measures: list[Measure],
    layers: Layers,
    columns: Columns,
) -> pd.DataFrame:
    """Measure regions of one size as a stack. ``columns`` is (regions, voxels)."""

    def stack(patterns: Patterns) -> Values:
        voxels, places = np.unique(columns, return_inverse=True)  # since spheres overlap
        return np.ascontiguousarray(read(patterns, features=voxels).T.copy()[places].mT)

    layered, scales = copy(geometry), recording.prepared.scales  # the copy keeps its dichotomies
    layered.data = replace(geometry.data, patterns=stack(geometry.data.patterns))
    layered = layered.weighted(None if scales is None else stack(scales))
    if any(measure.needs.classifier for measure in measures):
        layered.unequal = Plan(recording.plan.assume).unequal([layered.data], "regions")
    uncleaned = None
    if (given := recording.prepared.uncleaned) and not all(m.of_labels for m in measures):
        uncleaned = replace(given, patterns=stack(given.patterns))
    tabulator = Tabulator(geometry=layered, layers=layers, progress=False, uncleaned=uncleaned)
    return tabulator.tables(measures)["geometry"]
