"""The geometric null of Bernardi et al. (2020): the cells' means at random places."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import ROUNDING, Dataset, Labels, Values, class_means, class_sums
from taskgeom.geometry.regression import centred_within
from taskgeom.geometry.stored import PIECE, by_feature, mapped


class _Moved(NamedTuple):
    """One layer, in units of ``unit`` (features,). Each draw's places are in two parts."""

    noise: Values  # (trials, features)
    unit: Values
    axes: Values  # (axes, features): the noise's principal ones
    along: Values  # (draws, cells, axes)
    beside: Values  # (draws, cells, features): where there is no noise


class _Code(NamedTuple):
    """What moves: each cell's mean, or with ``values`` (trials,) its slope on those."""

    cells: Labels
    values: Values | None

    def of(self, patterns: Values) -> Values:
        """Return (..., cells, features)."""
        if self.values is None:
            return class_means(patterns, self.cells, self.cells.max() + 1)
        sums, _ = class_sums(patterns, self.cells, self.cells.max() + 1, self.values)
        return np.asarray(sums / np.bincount(self.cells, self.values**2).clip(1e-300)[:, None])

    def spread(self, code: Values) -> Values:
        """Means spread around their centre, and slopes around 0."""
        return code - code.mean(axis=-2, keepdims=True) if self.values is None else code

    def added(self, patterns: Values, code: Values) -> Values:
        moves = code[..., self.cells, :]
        return np.asarray(
            patterns + (moves if self.values is None else self.values[:, None] * moves)
        )

    def noise(self, layer: Dataset) -> Values:
        residuals = layer.residuals()
        return residuals if self.values is None else self.added(residuals, -self.of(residuals))


def random_places(
    data: Dataset,
    per_feature: bool,
    draws: int,
    rng: np.random.Generator,
    compact: bool = False,
    slopes_on: str | None = None,
) -> Iterator[Dataset]:
    """Yield the data with its cells at random places, so many times.

    Each trial keeps its distance from its cell's mean, and the means keep their spread. Features
    that correlate leave fewer directions to choose from. So we sort the noise's principal axes into
    octaves of its SD, and keep the spread within each. ``per_feature`` first measures each feature
    in its own noise's SD. The places of a stack's layers are as alike as its means are.

    With ``compact``, each layer is rotated into at most as many coordinates as it has trials. Those
    must not be z-scored. With ``per_feature`` they have the size of z-scores already.

    ``slopes_on`` names a continuous variable. The means then stay, and it is each cell's axis of
    that variable that takes a random direction.
    """
    cells, values = np.unique(data.design.cells, return_inverse=True)[1], None
    if slopes_on is not None:
        values = centred_within(data.design.continuous[slopes_on], combine(data.folds, cells))
        values = values / (values.std() or 1)
    code = _Code(cells, values)
    given = by_feature(data.patterns, code.of)
    means = given.reshape(-1, *given.shape[-2:])
    spreads = code.spread(means)
    mixing, size = _mixing(data, code, spreads, per_feature), max(1, PIECE // means.size)
    for start in range(0, draws, size):
        drawn = rng.standard_normal((min(size, draws - start), *means.shape))
        drawn = code.spread((mixing @ drawn.reshape(*drawn.shape[:2], -1)).reshape(drawn.shape))
        noises = map(code.noise, data.layers())
        layers = map(partial(_move, per_feature), noises, spreads, drawn.swapaxes(0, 1))
        if compact:
            noise, places = zip(*(_compact(moved, per_feature) for moved in layers), strict=True)
            base, shifts = np.reshape(noise, (*given.shape[:-2], *noise[0].shape)), np.array(places)
        else:
            places = tuple(
                moved.unit * (moved.along @ moved.axes + moved.beside) for moved in layers
            )
            base, shifts = data.patterns, np.array(places) - means[:, None]
        for shift in shifts.swapaxes(0, 1):
            shift = shift.reshape(*given.shape[:-1], -1)
            yield replace(data, patterns=mapped(base, code.added, shift))


def _unit(noise: Values, means: Values, per_feature: bool) -> Values:
    if not per_feature:
        return np.ones(noise.shape[1])
    return np.asarray(noise.std(axis=0) + ROUNDING * means.std(axis=0)).clip(1e-300)


def _mixing(data: Dataset, code: _Code, means: Values, per_feature: bool) -> Values:
    """Return what makes independent draws (layers, ...) as alike as the layers' means are."""
    if len(means) == 1:
        return np.ones((1, 1))
    pairs = zip(data.layers(), means, strict=True)
    flat = np.array([part / _unit(code.noise(layer), part, per_feature) for layer, part in pairs])
    flat = flat.reshape(len(means), -1)
    flat /= np.linalg.norm(flat, axis=1, keepdims=True).clip(1e-300)
    sizes, axes = np.linalg.eigh(flat @ flat.T)
    return np.asarray(axes * np.sqrt(sizes.clip(0)) @ axes.T)


def _move(per_feature: bool, noise: Values, means: Values, drawn: Values) -> _Moved:
    """Give draws (draws, cells, features) the spread that the means have in each octave."""
    unit = _unit(noise, means, per_feature)
    noise, means = noise / unit, means / unit
    # The smaller Gram matrix has the principal axes, at a fraction of an SVD's cost.
    wide = len(noise) < noise.shape[1]
    squares, vectors = np.linalg.eigh(noise @ noise.T if wide else noise.T @ noise)
    real = squares > ROUNDING**2 * (squares[-1] + np.vdot(means, means))
    sizes, axes = np.sqrt(squares[real]), vectors[:, real].T
    axes = axes @ noise / sizes[:, None] if wide else axes
    octaves = np.log2(sizes[-1:] / sizes).astype(int)
    bands = octaves[:, None] == np.unique(octaves)

    both = np.concatenate([means[None], drawn]).reshape(-1, len(unit))
    along = both @ axes.T
    beside = (both - along @ axes).reshape(-1, *means.shape)
    along = along.reshape(*beside.shape[:2], -1)
    spreads = np.sqrt(
        np.column_stack([(along**2).sum(axis=1) @ bands, (beside**2).sum(axis=(1, 2))])
    )
    gains = spreads[0] / np.where(spreads[1:] > 0, spreads[1:], 1)
    along = along[1:] * (gains[:, :-1] @ bands.T)[:, None]
    return _Moved(noise, unit, axes, along, beside[1:] * gains[:, -1, None, None])


def _compact(moved: _Moved, per_feature: bool) -> tuple[Values, Values]:
    """Return the noise (trials, coordinates) and the places (draws, cells, coordinates)."""
    (trials, features), axes = moved.noise.shape, len(moved.axes)
    width = min(trials, features)
    noise, places = np.zeros((trials, width)), np.zeros((*moved.along.shape[:2], width))
    noise[:, :axes], places[..., :axes] = moved.noise @ moved.axes.T, moved.along
    beside = np.asarray(np.linalg.qr(moved.beside.mT, "r")).mT[..., : width - axes]
    places[..., axes : axes + beside.shape[2]] = beside
    if per_feature:  # one scale for all features and draws, which share their spread
        total = np.vdot(noise, noise) / trials + np.vdot(places[0], places[0]) / places.shape[1]
        scale = np.sqrt(features / total) if total else 1.0
        return scale * noise, scale * places
    return noise, places
