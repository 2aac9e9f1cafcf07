"""Patterns that are too many to copy, and so stay in the user's array or file.

All that cleans or remakes patterns treats each feature at each time on its own. So it can be noted
as a step, and taken whenever a piece is read. The functions here take an array just as well, and so
one code serves both. Patterns are (trials, features), or a stack (layers, trials, features).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import ceil, prod
from typing import Any, NoReturn, cast

import numpy as np
from numpy.typing import NDArray

PIECE = 20_000_000  # values that are held at once
READ = 2_000_000  # values that are read at once, if the caller leaves it open
ALL = slice(None)

Array = NDArray[Any]
Index = slice | NDArray[np.integer]
Step = tuple[Callable[..., Array], tuple[Array, ...]]


@dataclass(frozen=True)
class Stored:
    """Stands for an array of patterns, but can only be read by this module's functions."""

    source: Array  # (trials, features) or (trials, features, times), of any type of number
    places: tuple[Array, ...]  # what is taken along each of its axes
    shape: tuple[int, ...]
    steps: tuple[Step, ...] = ()

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("These patterns are too many to hold. Read them by Dataset.layers.")

    def read(self, layers: Index, features: Index) -> Array:
        """Return some layers' features in all trials, in double precision and after every step."""
        trials, *columns = self.places
        chosen = [
            trials,
            *(at[part] for at, part in zip(columns, (features, layers), strict=False)),
        ]
        if all(len(at) and (np.diff(at) == 1).all() for at in chosen[1:]):  # many times quicker
            spans = tuple(slice(at[0], at[-1] + 1) for at in chosen[1:])
            values = self.source[(ALL, *spans)][trials]
        else:
            values = self.source[np.ix_(*chosen)]
        block = as_layers(values).astype(np.float64, order="C")
        for function, parameters in self.steps:
            parts = [part[layers] if part.ndim == 3 else part for part in parameters]
            block = function(block, *(part[..., features] for part in parts))
        return block


def chosen_from(source: Array, *places: Array, hold: bool = False) -> Array:
    """Take some trials, features and any times of a user's array, with a layer per time.

    Few are copied, in double precision, and so are many with ``hold``. Otherwise they are `Stored`.
    """
    trials, features, *times = map(len, places)
    stored = Stored(source, places, shape=(*times, trials, features))
    return stored.read(ALL, ALL) if hold or stored.size <= PIECE else cast(Array, stored)


def as_layers(patterns: Array) -> Array:
    """Put the times of (trials, features, times) first."""
    return np.moveaxis(patterns, 2, 0) if patterns.ndim == 3 else patterns


def is_stored(patterns: Any) -> bool:
    """Say whether patterns are no array."""
    return isinstance(patterns, Stored)


def mapped(patterns: Any, function: Callable[..., Array], *parameters: Array) -> Array:
    """Return ``function(patterns, *parameters)``, which may mix trials but nothing else.

    Each parameter is (any, features) or (layers, any, features). The function must not change its
    arguments, or draw random numbers.
    """
    if not isinstance(patterns, Stored):
        return function(patterns, *parameters)
    return cast(Array, replace(patterns, steps=(*patterns.steps, (function, parameters))))


def of_trials(patterns: Any, chosen: Array) -> Array:
    """Keep some trials, given by a mask or by their numbers."""
    rows = np.arange(patterns.shape[-2])[chosen]
    kept: Any = mapped(patterns, lambda block: block[..., rows, :])
    shape = (*patterns.shape[:-2], len(rows), patterns.shape[-1])
    return cast(Array, replace(kept, shape=shape) if isinstance(kept, Stored) else kept)


def of_features(patterns: Any, chosen: Array) -> Array:
    """Keep some features, given by their numbers."""
    if not isinstance(patterns, Stored):
        return np.asarray(patterns[..., chosen])
    trials, features, *times = patterns.places
    steps = tuple((f, tuple(part[..., chosen] for part in parts)) for f, parts in patterns.steps)
    shape = (*patterns.shape[:-1], len(chosen))
    return cast(Array, Stored(patterns.source, (trials, features[chosen], *times), shape, steps))


def read(patterns: Any, layers: Index = ALL, features: Index = ALL) -> Array:
    """Return some layers and features as an array. It may be a view."""
    if isinstance(patterns, Stored):
        return patterns.read(layers, features)
    return np.asarray((patterns[layers] if patterns.ndim == 3 else patterns)[..., features])


def blocks(patterns: Any) -> Iterator[Array]:
    """Yield a few features after another, each in all layers and trials."""
    for features in _slices(patterns, prod(patterns.shape[:-1])):
        yield read(patterns, ALL, features)


def by_feature(patterns: Any, function: Callable[[Array], Array]) -> Array:
    """Apply what takes each feature on its own, and has the features as its result's last axis."""
    return np.concatenate([*map(function, blocks(patterns))], axis=-1)


def stack_of(patterns: Any, layers: slice, trials: NDArray[np.bool_]) -> Array:
    """Copy some trials as (layers, trials, features), in single precision if they are very many."""
    *stack, _, features = patterns.shape
    shape = (len(range(prod(stack))[layers]), int(trials.sum()), int(features))
    if not isinstance(patterns, Stored):
        chosen = read(patterns, layers).compress(trials, axis=-2)
        return np.asarray(chosen.reshape(shape).astype(np.float64, copy=False))
    copy = np.empty(shape, np.float32 if prod(shape) > PIECE else np.float64)
    for part in _slices(patterns, shape[0] * len(trials)):
        copy[..., part] = patterns.read(layers, part)[..., trials, :]
    return copy


def sample(patterns: Any, layers: int | None = None) -> Array:
    """Return (trials, layers, features), with all layers or so many that are evenly spread.

    Past PIECE values, the features are thinned evenly too. They do for a test.
    """
    *stack, trials, features = patterns.shape
    most = min(layers or prod(stack), prod(stack))
    if isinstance(patterns, Stored):  # as many layers as features, if both must be thinned
        most = min(most, max(PIECE // (trials * features), int((PIECE / trials) ** 0.5)))
    taken = np.arange(0, prod(stack), ceil(prod(stack) / most))
    step = max(1, ceil(trials * features * len(taken) / PIECE))
    block = read(patterns, taken, slice(None, None, step))
    return (np.moveaxis(block, 0, 2) if stack else block).reshape(
        trials, len(taken), block.shape[-1]
    )


def _slices(patterns: Any, values_per_feature: int) -> list[slice]:
    features = patterns.shape[-1]
    width = max(1, READ // values_per_feature) if isinstance(patterns, Stored) else max(1, features)
    return [slice(start, start + width) for start in range(0, max(1, features), width)]
