"""From a user's table of labels to a design."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from taskgeom.analysis.usable import Mask
from taskgeom.errors import InputError, listing
from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import BOTH, NO_FACTOR, ROLE, TESTED, TRAINED, Column, Design, Values
from taskgeom.geometry.dichotomies import balanced_dichotomies
from taskgeom.geometry.regression import centred_within
from taskgeom.geometry.stored import blocks
from taskgeom.io.matching import keys, matched
from taskgeom.io.tables import as_numbers, column, numbers

log = logging.getLogger(__name__)

MAX_FACTORS, MAX_LEVELS, MAX_CELLS, MAX_GROUPS = 8, 200, 1000, 1000
MAX_CONFOUNDS, BINS, MAX_CONTINUOUS = 20, 5, 100
# A column with more different numbers is continuous, if most of them occur only once.
MANY_VALUES = 12
MANY_TRIALS = 20
RESERVED = ("linear", "nonlinear", ROLE, NO_FACTOR)  # the first two are targets of shattering


def make_design(
    table: pd.DataFrame, factors: Sequence[str], group: str | None, blocks: str | None, source: str
) -> tuple[Design, Column | None]:
    """Code the design and any groups of the chosen trials, and refuse what cannot be measured."""
    if len(factors) > MAX_FACTORS:
        raise InputError(f"There are {len(factors)} factors. Name from 1 to {MAX_FACTORS}.")
    named = [*factors] if group is None else [*factors, group]
    if len({column(table, name, source).name for name in named}) < len(named):
        raise InputError("A column is named twice among the factors and the group. Name each once.")
    if taken := [name for name in factors if name in RESERVED]:
        raise InputError(f"A factor cannot be called {taken[0]}, which is taken. Rename it.")
    for name in factors:
        _refuse_continuous(column(table, name, source), source)
    groups = None if group is None else _code(table, group, MAX_GROUPS, source)
    design = Design(
        [_code(table, name, MAX_LEVELS, source) for name in factors]
        or [Column(NO_FACTOR, np.zeros(len(table), dtype=int), ["all trials"])],
        None if blocks is None else _code(table, blocks, len(table), source).codes,
    )
    if (cells := np.prod(design.shape, dtype=float)) > MAX_CELLS:
        raise InputError(
            f"{source}: the factors have {' × '.join(map(str, design.shape))} = {cells:.0f} cells, "
            f"and the limit is {MAX_CELLS}. Take fewer factors, or fewer levels with --where."
        )
    return design, groups


def with_roles(design: Design, trained: Mask, tested: Mask, source: str) -> Design:
    """Add which trials are trained on and which are tested on. Both need some factor's levels."""
    if not (trained.any() and tested.any()):
        raise InputError(f"{source}: no usable trial is left to train on, or none to test on.")
    gaps = {}
    for name, codes, levels in design.named:
        for option, chosen in (("where", trained), ("test_where", tested)):
            if absent := [level for at, level in enumerate(levels) if at not in codes[chosen]]:
                gaps[name] = (
                    f"{source}: {name} is never {listing(absent)} in the trials of {option}"
                )
    if gaps and len(gaps) == len(design.named) and not design.continuous:
        raise InputError(
            f"{next(iter(gaps.values()))}. The accuracy is over all levels, so give both sets the "
            "same ones."
        )
    for gap in gaps.values():
        log.warning("%s, so its decoding is n/a.", gap)
    codes, roles = pd.factorize(np.select([~tested, ~trained], [TRAINED, TESTED], BOTH))
    return replace(design, factors=[*design.factors, Column(ROLE, codes, roles.tolist())])


def with_continuous(
    design: Design, table: pd.DataFrame, names: Sequence[str], others: Sequence[str], source: str
) -> Design:
    """Add columns of numbers. ``others`` are the columns that have another part already."""
    if len(names) > MAX_CONTINUOUS:
        raise InputError(
            f"There are {len(names)} continuous variables. Name up to {MAX_CONTINUOUS}."
        )
    taken, continuous = [column(table, name, source).name for name in others], {}
    for name in names:
        if column(table, name, source).name in taken:
            raise InputError(f"{name} is a factor or the group, and so cannot be continuous too.")
        continuous[name] = numbers(table, name, source).to_numpy(np.float64)
    return replace(design, continuous=continuous)


def require_variation(design: Design, folds: Column, source: str) -> None:
    """Refuse a continuous variable that too few folds can learn or test."""
    parts = combine(folds.codes, design.cells)
    for name, values in design.continuous.items():
        varies = centred_within(values, parts) != 0
        trained, tested = (folds.codes[varies & part] for part in (design.trained, design.tested))
        if not (len(trained) and len(tested) and len(np.union1d(trained, tested)) > 1):
            raise InputError(
                f"{source}: {name} does not vary within the cells of two values of {folds.name}, "
                "so its code cannot be told from theirs. Leave out the factors that fix it, or "
                "take larger groups."
            )


def require_testable(design: Design, groups: Column, source: str) -> None:
    """Refuse a factor that no fold can both learn and test."""
    # A factor such as the session cannot be tested, but is a context for the others.
    named = Design(design.named)
    for factor in named.varying_within(groups.codes) or named.factors:
        seen = np.zeros((len(groups.levels), len(factor.levels)), dtype=bool)
        seen[groups.codes, factor.codes] = True
        if (rare := seen.sum(axis=0) < 2).any():
            raise InputError(
                f"{source}: {factor.name} is {listing(np.array(factor.levels)[rare])} in only one "
                f"{groups.name}, so it cannot be both learnt and tested. Correct it, or leave it "
                "out with the option where (--where)."
            )
        if not (design.has_roles or seen.all(axis=1).any()):
            raise InputError(
                f"{source}: no {groups.name} has every level of {factor.name}, so no fold can test "
                "it. Group by a column whose groups hold them all."
            )


def with_derived(
    design: Design, table: pd.DataFrame, names: Sequence[str], dichotomies: bool, source: str
) -> Design:
    """Add the columns that follow from the factors, and on request every balanced dichotomy."""
    derived, cells = [], design.cells
    for name in dict.fromkeys(names):
        heading = column(table, name, source).name
        if heading in [column(table, factor.name, source).name for factor in design.named]:
            raise InputError(f"{name} is a factor, and so cannot be derived too. Name it once.")
        _, codes, levels = _code(table, name, MAX_LEVELS, source)
        by_cell = np.full(np.prod(design.shape), -1)
        by_cell[cells] = codes
        if (odd := np.flatnonzero(by_cell[cells] != codes)).size:
            cell = " × ".join(factor.levels[factor.codes[odd[0]]] for factor in design.named)
            raise InputError(
                f"{source}: {name} does not follow from the factors, since it varies within the "
                f"cell {cell}. Make it a factor, or choose the trials with where."
            )
        derived.append(Column(name, by_cell, levels))
    return replace(
        design, derived=(*derived, *(balanced_dichotomies(design, derived) if dichotomies else []))
    )


def make_confounds(
    table: pd.DataFrame, names: Sequence[str], design: Sequence[str], source: str
) -> list[Column]:
    """Code columns to audit. Numbers go into up to BINS quantiles, and missing is a level too."""
    if len(names) > MAX_CONFOUNDS:
        raise InputError(f"There are {len(names)} columns to audit. Name up to {MAX_CONFOUNDS}.")
    confounds = {}
    for name in names:
        texts = column(table, name, source)
        if texts.name in [column(table, balanced, source).name for balanced in design]:
            raise InputError(f"{name} is a factor or the group, so it is balanced already.")
        if keys(texts).nunique() > BINS and 2 * as_numbers(texts).count() > texts.count():
            texts = np.ceil(BINS * numbers(table, name, source).rank(pct=True)).astype("str")
        binned = pd.DataFrame({name: texts.fillna("n/a")})
        confounds[name] = coded = _code(binned, name, MAX_LEVELS, source)
        if lone := [coded.levels[i] for i in np.flatnonzero(np.bincount(coded.codes) == 1)]:
            log.warning(
                "%s: only one trial has %s = %s, so it cannot be matched. Check the spelling.",
                source,
                name,
                listing(lone),
            )
    return list(confounds.values())


def _code(table: pd.DataFrame, name: str, limit: int, source: str) -> Column:
    """Number the levels as they first appear, so that their spelling changes no result."""
    codes, unique = pd.factorize(matched(column(table, name, source), f"{source}: {name}"))
    levels = unique.tolist()
    if not 2 <= len(levels) <= limit:
        raise InputError(
            f"{source}: {name} needs from 2 to {limit} different values, and has {len(levels)} "
            f"({listing(levels, 3)}). Choose another column."
        )
    return Column(name, codes, levels)


def _refuse_continuous(texts: pd.Series, source: str) -> None:
    """Numbers that are evenly spaced were set by a design, however seldom each occurs."""
    counts = as_numbers(texts).value_counts().sort_index()
    if len(counts) > MANY_VALUES and (len(counts) > MAX_LEVELS or (counts == 1).mean() > 0.5):
        steps = np.diff(counts.index)
        if not np.allclose(steps, steps[0], rtol=0.01, atol=0):
            raise InputError(
                f"{source}: {texts.name} is continuous, with {len(counts)} values. A factor has a "
                "few levels, each in many trials. Name it under continuous (--continuous), cut it "
                "into bins, or audit it as a confound."
            )


def refuse_leaks(patterns: Values, design: Design, table: pd.DataFrame, source: str) -> None:
    """Refuse a feature that is a copy of a label, unless the patterns are states without noise."""
    names = [*(factor.name for factor in design.named), *design.continuous]
    labels = {name: as_numbers(column(table, name, "labels")).to_numpy() for name in names}
    _, firsts, cells = np.unique(design.cells, return_index=True, return_inverse=True)
    leaks, noisy = [], False
    for block in blocks(patterns):
        noisy = noisy or bool((block != block[..., firsts[cells], :]).any())
        for name, values in labels.items():
            alike = (block[..., :MANY_TRIALS, :] == values[:MANY_TRIALS, None]).all(axis=-2)
            if (block.swapaxes(-1, -2)[alike] == values).all(axis=-1).any():
                leaks.append(name)
    # Among few trials, a sparse neuron can equal a label by chance.
    if leaks and noisy and len(cells) >= MANY_TRIALS:
        raise InputError(
            f"{source} has a feature that is the label {leaks[0]} itself, and a decoder would read "
            "it. Remove that feature. If it is real activity, give the levels names in place of "
            "numbers."
        )
