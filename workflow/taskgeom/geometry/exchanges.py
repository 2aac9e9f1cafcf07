"""How labels are shuffled, so that a null keeps whatever slow noise could make use of."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from taskgeom.geometry.balance import combine, random_order
from taskgeom.geometry.dataset import Design, Labels

STREAKS_Z = 3  # how far labels must repeat beyond a random order to count as being in streaks
NEARBY = 10  # the fewest trials among which labels are shuffled under slow noise
NESTED_SHARE = 0.9  # a factor is nested in another if it varies in this share of its blocks


class Exchange(NamedTuple):
    """The labels of some factors move between the units of a stratum. Both are (trials,).

    With ``jointly``, a unit holds one combination of the factors, such as their XOR. It then takes
    the whole sequence of another unit's cells, and no factor can move without the others.
    """

    factors: list[int]
    units: Labels
    strata: Labels
    jointly: bool = False

    @property
    def blocked(self) -> bool:
        return bool(self.units.max() + 1 < len(self.units))


def plan_exchanges(design: Design, groups: Labels, slow_noise: bool = True) -> list[Exchange]:
    """Decide how each factor is shuffled. Labels never leave their group, and blocks move whole.

    Given blocks carry the factors that are constant in them. Otherwise, under ``slow_noise``, a
    factor whose labels come in streaks has those as its blocks. The other factors move trial by
    trial within the blocks, or under ``slow_noise`` without any, among nearby trials.
    """
    codes, blocks = design.codes, groups
    if jointly := _joint_exchanges(design, groups, slow_noise):
        return jointly
    exchanges = []
    if design.blocks is not None:
        blocks = combine(groups, design.blocks)
        constant = [f for f, labels in enumerate(codes) if _constant_in(labels, blocks)]
        exchanges = [Exchange(constant, blocks, groups)] if constant else []
    elif slow_noise:
        runs = {
            f: _runs(labels, groups) for f, labels in enumerate(codes) if in_streaks(labels, groups)
        }
        for f in sorted(runs, key=lambda f: runs[f].max()):
            varies = np.bincount(blocks[_firsts(combine(blocks, codes[f]))]) > 1
            strata = blocks if varies.mean() >= NESTED_SHARE else groups
            exchanges.append(Exchange([f], combine(strata, runs[f]), strata))
            blocks = combine(blocks, runs[f])
        if not runs:
            blocks = _nearby(design, groups)
    in_blocks = {f for exchange in exchanges for f in exchange.factors}
    rest = [f for f in range(len(codes)) if f not in in_blocks]
    if rest:
        exchanges.append(Exchange(rest, np.arange(len(groups)), blocks))
    return exchanges


def _joint_exchanges(design: Design, groups: Labels, slow_noise: bool) -> list[Exchange]:
    """Move all factors together, if a combination of them is slower than any one of them."""
    variables = variables_of(design)
    if design.blocks is not None:
        blocks = combine(groups, design.blocks)
        slow = [name for name, labels in variables.items() if _constant_in(labels, blocks)]
        if not slow or slow[0] in design.sizes:
            return []
    elif slow_noise:
        runs = {
            n: _runs(labels, groups)
            for n, labels in variables.items()
            if in_streaks(labels, groups)
        }
        slowest = min(runs, key=lambda name: runs[name].max(), default=None)
        if slowest is None or slowest in design.sizes:
            return []
        blocks = runs[slowest]
    else:
        return []
    every = [*range(len(design.factors))]
    return [
        Exchange(every, blocks, groups, jointly=True),
        Exchange(every, np.arange(len(groups)), blocks, jointly=True),
    ]


def _nearby(design: Design, groups: Labels) -> Labels:
    """Cut each group into up to four parts, so that a level that tends to come late still does."""
    least, parts = max(NEARBY, 3 * len(np.unique(design.cells))), np.zeros_like(groups)
    for group in np.unique(groups):
        trials = np.flatnonzero(groups == group)
        parts[trials] = np.arange(len(trials)) * np.clip(len(trials) // least, 1, 4) // len(trials)
    return combine(groups, parts)


def variables_of(design: Design) -> dict[str, Labels]:
    """Return each trial's level of the factors, then of all that might come in blocks instead.

    That is the derived variables, and the XOR of any two factors of two levels, named or not.
    """
    named = {
        column.name: design.labels(column.name) for column in (*design.factors, *design.derived)
    }
    binary = [factor for factor in design.named if len(factor.levels) == 2]
    return named | {f"{a.name} XOR {b.name}": a.codes ^ b.codes for a, b in combinations(binary, 2)}


def moving(factors: Collection[int], codes: Labels, exchanges: list[Exchange]) -> list[Exchange]:
    """Move only some of the factors (factors, trials), among units that agree in the others.

    The others' codes then stay in the null, and so does their correlation with these.
    """
    if exchanges[0].jointly:
        return exchanges
    kept = []
    for exchanged, units, strata, _ in exchanges:
        for other in np.delete(codes, [*factors], axis=0):
            if _constant_in(other, units):
                strata = combine(strata, other)
        kept.append(Exchange([f for f in exchanged if f in factors], units, strata))
    return [exchange for exchange in kept if exchange.factors]


def shuffle(codes: Labels, exchanges: list[Exchange], n: int, rng: np.random.Generator) -> Labels:
    """Turn (factors, trials) into n labellings: (factors, n, trials)."""
    shuffled = np.repeat(codes[:, None], n, axis=1)
    for factors, units, strata, jointly in exchanges:
        firsts = _firsts(units)
        donors = np.empty((n, len(firsts)), dtype=np.int64)
        order = random_order(strata[firsts], n, rng)
        donors[:, strata[firsts].argsort()] = firsts[order]
        if jointly:
            shuffled = np.take_along_axis(shuffled, _in_step(units, units[donors])[None], axis=2)
        else:
            shuffled[factors] = codes[factors][:, donors[:, units]]
    return shuffled


def reorder(groups: Labels, cells: Labels, slow: bool, n: int, rng: np.random.Generator) -> Labels:
    """Say whose continuous value each trial takes in n labellings: (n, trials).

    Values stay within their group and cell. Under ``slow`` noise, a group's are shifted in a circle
    instead, so that neighbours stay as alike as they were. `Dataset.values` leaves each cell's mean
    in its place.
    """
    strata = groups if slow else combine(groups, cells)
    order, sizes = strata.argsort(kind="stable"), np.bincount(strata)
    if not slow:
        return random_order(strata, n, rng)[:, order.argsort()]
    starts = (sizes.cumsum() - sizes)[groups]
    shifts = rng.integers(sizes.clip(1), size=(n, len(sizes)))[:, groups]
    return np.asarray(order[starts + (order.argsort() - starts + shifts) % sizes[groups]])


def _in_step(units: Labels, donors: Labels) -> Labels:
    """Give each trial the one at its own place in its unit's donor, starting over if that ends.

    ``donors`` is (labellings, units). Returns trial numbers (labellings, trials).
    """
    order, sizes = units.argsort(kind="stable"), np.bincount(units)
    starts = sizes.cumsum() - sizes
    place, donor = order.argsort() - starts[units], donors[:, units]
    return np.asarray(order[starts[donor] + place % sizes[donor]])


def smallest_p(labels: Labels, exchange: Exchange) -> float:
    """Return about the share of shuffles that give back a factor's labels, under any names."""
    firsts, levels = _firsts(exchange.units), int(labels.max()) + 1
    counts = np.zeros((exchange.strata.max() + 1, levels))
    np.add.at(counts, (exchange.strata[firsts], labels[firsts]), 1)
    arrangements = (gammaln(counts.sum(axis=1) + 1) - gammaln(counts + 1).sum(axis=1)).sum()
    return float(np.exp(min(0, gammaln(levels + 1) - arrangements)))


def in_streaks(labels: Labels, groups: Labels) -> bool:
    """A runs test: do neighbours share a label more often than in a random order?"""
    counts = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(counts, (groups, labels), 1)
    counts = counts[counts.any(axis=1)]
    pairs = len(labels) - len(counts)
    expected = ((counts * (counts - 1)).sum(axis=1) / counts.sum(axis=1)).sum()
    repeats = len(labels) - (_runs(labels, groups).max() + 1)
    return bool(repeats > expected + STREAKS_Z * np.sqrt(expected * (1 - expected / max(pairs, 1))))


def _runs(labels: Labels, groups: Labels) -> Labels:
    order = groups.argsort(kind="stable")
    starts = (np.diff(labels[order]) != 0) | (np.diff(groups[order]) != 0)
    runs = np.empty(len(labels), dtype=np.int64)
    runs[order] = np.append(0, starts.cumsum())
    return runs


def _constant_in(labels: Labels, units: Labels) -> bool:
    return bool(combine(units, labels).max() == units.max())


def _firsts(units: Labels) -> Labels:
    return np.unique(units, return_index=True)[1]
