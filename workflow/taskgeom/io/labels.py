"""From a user's table of labels to a design."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError, listing, nearest
from taskgeom.geometry.dataset import Column, Design
from taskgeom.geometry.dichotomies import balanced_dichotomies
from taskgeom.io.tables import BLANK, MISSING, as_numbers, column, numbers, read_user_table

log = logging.getLogger(__name__)

MAX_FACTORS, MAX_LEVELS, MAX_CELLS, MAX_GROUPS = 8, 200, 1000, 1000
MAX_CONFOUNDS, BINS = 20, 5
RESERVED = ("linear", "nonlinear")  # the other targets of shattering


def load_labels(
    labels: Any, wanted: Sequence[str], source: str = "labels"
) -> tuple[pd.DataFrame, str]:
    """Return a table from a file, a DataFrame or a dict, and what to call it."""
    if isinstance(labels, str | PathLike):
        path = Path(labels).expanduser()
        return read_user_table(path, wanted), str(path)
    if isinstance(labels, pd.Series) and labels.name is not None and labels.map(np.ndim).max() == 0:
        labels = labels.to_frame()
    try:
        if not isinstance(labels, pd.DataFrame):
            labels = {
                name: values.tolist() if hasattr(values, "tolist") else values
                for name, values in dict(labels).items()
            }
        table = pd.DataFrame(labels).reset_index(drop=True)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{source} is no table ({error}). Give a DataFrame, a path, or a "
            "dict of named columns like {'colour': colours}."
        ) from None
    return table.rename(columns=lambda name: str(name).strip(BLANK)), source


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Spell every cell as a file would have it."""
    text = table.astype(object).map(lambda cell: str(cell).strip(BLANK))
    return text.mask(table.isna() | text.isin(MISSING)).astype("str")


def warn_of_order(patterns: Any, labels: Any) -> None:
    """Rows are paired by position, which two DataFrames may contradict."""
    if isinstance(patterns, pd.DataFrame) and isinstance(labels, pd.DataFrame):
        ours, theirs = patterns.index, labels.index
        if set(ours) == set(theirs) and not ours.equals(theirs):
            log.warning(
                "The patterns and the labels have one index in different orders, and their rows "
                "are paired by position. To pair them by index, give labels.loc[patterns.index]."
            )


def select_trials(
    table: pd.DataFrame, names: Sequence[str], where: Mapping[str, Sequence[Any]], source: str
) -> NDArray[np.bool_]:
    """Say which rows have one of the values of ``where``, and a value in each named column."""
    chosen = np.ones(len(table), dtype=bool)
    for name, values in where.items():
        texts = column(table, name, source)
        asked = pd.Series([str(value).strip() for value in values], dtype="str")
        for value, key in zip(asked, _keys(asked), strict=True):
            if key not in set(_keys(texts)):
                raise InputError(
                    f"{source}: {name} is never {value}. The nearest is "
                    f"{nearest(value, texts.dropna())}."
                )
        chosen &= _keys(texts).isin(_keys(asked)).to_numpy()
    for name in names:
        missing = chosen & column(table, name, source).isna().to_numpy()
        if missing.any():
            log.warning(
                "%s: dropped %d trials whose %s is empty or n/a.", source, missing.sum(), name
            )
        chosen &= ~missing
    return chosen


def _keys(texts: pd.Series) -> pd.Series:
    """One spelling for one value: of 1, 01 and 1.0, and of TRUE and True."""
    # Long codes would lose digits as floats, and a comma may part two codes.
    values = as_numbers(texts).where((texts.str.len() < 16) & ~texts.str.contains(",", na=False))
    words = texts.mask(texts.str.lower().isin(["true", "false"]), texts.str.lower())
    return words.str.normalize("NFC").mask(values.notna(), (values + 0.0).astype("str"))


def make_design(
    table: pd.DataFrame, factors: Sequence[str], group: str | None, blocks: str | None, source: str
) -> tuple[Design, Column | None]:
    """Code the design and any groups of the chosen trials, and refuse what cannot be measured."""
    if not 1 <= len(factors) <= MAX_FACTORS:
        raise InputError(f"There are {len(factors)} factors. Name from 1 to {MAX_FACTORS}.")
    named = [*factors] if group is None else [*factors, group]
    if len({column(table, name, source).name for name in named}) < len(named):
        raise InputError("A column is named twice among the factors and the group. Name each once.")
    if taken := [name for name in factors if name in RESERVED]:
        raise InputError(f"A factor cannot be called {taken[0]}, like a dichotomy. Rename it.")
    groups = None if group is None else _code(table, group, MAX_GROUPS, source)
    design = Design(
        [_code(table, name, MAX_LEVELS, source) for name in factors],
        None if blocks is None else _code(table, blocks, len(table), source).codes,
    )
    if (cells := np.prod(design.shape, dtype=float)) > MAX_CELLS:
        raise InputError(
            f"{source}: the factors have {' × '.join(map(str, design.shape))} = {cells:.0f} cells, "
            f"and the limit is {MAX_CELLS}. Take fewer factors, or fewer levels with --where."
        )
    if groups:
        require_testable(design, groups, source)
    return design, groups


def require_testable(design: Design, groups: Column, source: str) -> None:
    """Refuse a factor that no fold can both learn and test."""
    # A factor such as the session cannot be tested, but is a context for the others.
    for factor in design.varying_within(groups.codes) or design.factors:
        seen = np.zeros((len(groups.levels), len(factor.levels)), dtype=bool)
        seen[groups.codes, factor.codes] = True
        if (rare := seen.sum(axis=0) < 2).any():
            raise InputError(
                f"{source}: {factor.name} is {listing(np.array(factor.levels)[rare])} in only one "
                f"{groups.name}, so it cannot be both learnt and tested. Correct it, or leave it "
                "out with the option where (--where)."
            )
        if not seen.all(axis=1).any():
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
        if heading in [column(table, factor, source).name for factor in design.sizes]:
            raise InputError(f"{name} is a factor, and so cannot be derived too. Name it once.")
        _, codes, levels = _code(table, name, MAX_LEVELS, source)
        by_cell = np.full(np.prod(design.shape), -1)
        by_cell[cells] = codes
        if (odd := np.flatnonzero(by_cell[cells] != codes)).size:
            cell = " × ".join(factor.levels[factor.codes[odd[0]]] for factor in design.factors)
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
        keys, values = _keys(texts), as_numbers(texts)
        if keys.nunique() > BINS and 2 * values.count() > texts.count():
            ranks = numbers(table, name, source).rank(pct=True)
            keys = np.ceil(BINS * ranks).astype("str")
        texts = pd.DataFrame({name: keys.fillna("n/a")})
        confounds[name] = coded = _code(texts, name, MAX_LEVELS, source)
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
    texts = column(table, name, source)
    spelling, unique = pd.factorize(texts)
    spellings = pd.Series(unique)
    level, _ = pd.factorize(_keys(spellings))
    codes, firsts = level[spelling], np.unique(level, return_index=True)[1]
    levels = unique[firsts].tolist()
    if not 2 <= len(levels) <= limit:
        raise InputError(
            f"{source}: {name} has {len(levels)} different values ({listing(levels, 3)}), and "
            f"needs from 2 to {limit}. Choose another column, or bin a continuous one."
        )
    for code in np.flatnonzero(np.bincount(level) > 1):
        merged = spellings[level == code]
        if (as_numbers(merged) % 1 > 0).any():  # they may be codes, as for item 10 of list 1
            log.warning(
                "%s: %s counts %s as one number. If they differ, put a letter before each level.",
                source,
                name,
                listing(merged),
            )
    folded = pd.Series([" ".join(level.casefold().split()) for level in levels])
    if (alike := folded.duplicated(keep=False)).any():
        log.warning(
            "%s: %s counts %s as different.", source, name, listing(np.array(levels)[alike])
        )
    return Column(name, codes, levels)


def warn_of_leaks(
    matrix: NDArray[np.float64], table: pd.DataFrame, factors: list[str], source: str
) -> None:
    """Warn if a feature of (..., trials, features) is a copy of a label."""
    for name in factors:
        values = as_numbers(column(table, name, "labels")).to_numpy()
        if (matrix == values[:, None]).all(axis=-2).any():
            log.warning("%s has a feature that is the label %s itself. Remove it.", source, name)
