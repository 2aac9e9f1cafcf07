"""From a user's models of distances to a matrix over the design's cells."""

from collections.abc import Mapping, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.analysis.ceiling import CEILINGS
from taskgeom.errors import InputError, listing, suggestion
from taskgeom.geometry.dataset import Column, Design, Values
from taskgeom.geometry.rsa import design_models, unit_length
from taskgeom.io.matching import keys
from taskgeom.io.tables import numbers, read_user_table

OF_DESIGN = "design"
MAX_MODELS, FEWEST_CELLS = 100, 3


def make_models(given: Any, design: Design) -> dict[str, Values]:
    """Return each model as (cells, cells), with NaN for a cell that never occurs.

    ``given`` maps names to DataFrames, to files, or to the names of the design's own models. It may
    also list such names, and OF_DESIGN stands for all of them.
    """
    occurs = np.isin(np.arange(np.prod(design.shape)), design.cells)
    if occurs.sum() < FEWEST_CELLS:
        raise InputError("Two cells have only one distance. Models need at least three cells.")
    own, models = design_models(design), dict[str, Values]()
    for name, model in _by_name(given).items():
        if isinstance(model, str) and model == OF_DESIGN and model not in own:
            models |= own
        elif isinstance(model, str) and model in own:
            models[name] = own[model]
        elif isinstance(model, str) and not Path(model).suffix:
            hint = suggestion(model, [*own, OF_DESIGN])
            raise InputError(f"The design has no model {model}. {hint}")
        else:
            table = _read(Path(model).expanduser()) if isinstance(model, str | PathLike) else model
            models[name] = _over_cells(table, design, occurs, f"The model {name}")
    if not 1 <= len(models) <= MAX_MODELS or {*models} & {*CEILINGS}:
        raise InputError(f"Give from 1 to {MAX_MODELS} models. Name none after a noise ceiling.")
    pairs = np.outer(occurs, occurs)
    for name, model in models.items():
        if np.isnan(unit_length(model[np.triu(pairs, 1)])).any():
            raise InputError(
                f"The model {name} puts all cells equally far apart, so nothing can correlate with "
                "it. Give one in which some are nearer than others, or leave it out."
            )
    return {name: np.where(pairs, model, np.nan) for name, model in models.items()}


def _by_name(given: Any) -> Mapping[str, Any]:
    if isinstance(given, Mapping):
        return {str(name): model for name, model in given.items()}
    names = [OF_DESIGN] if given is True else [given] if isinstance(given, str) else given
    if not (isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)):
        raise InputError(
            f"models is {given!r:.60}. Give a dict, like {{'colour': distances}}, or 'design'."
        )
    return {Path(name).stem if Path(name).suffix else name: name for name in names}


def _read(path: Path) -> pd.DataFrame:
    """A file has the rows' levels in its first columns, and then a column for each row."""
    table = read_user_table(path, unnamed=True)
    if not 1 <= (first := table.shape[1] - len(table)) < table.shape[1]:
        raise InputError(
            f"{path} has {len(table)} rows and {table.shape[1]} columns. Give a heading, and for "
            "each cell a row with its levels and then its distance from every cell."
        )
    values = {name: numbers(table, name, path).to_numpy() for name in table.columns[first:]}
    model = pd.DataFrame(values, pd.MultiIndex.from_frame(table.iloc[:, :first]))
    rows = pd.Series([" × ".join(map(str, row)) for row in model.index], dtype="str")
    found = keys(pd.concat([rows, pd.Series(model.columns, dtype="str")], ignore_index=True))
    ours, theirs = pd.Index(found[: len(rows)]), pd.Index(found[len(rows) :])
    if ours.is_unique and {*ours} == {*theirs}:  # the headings name the rows, in whatever order
        model = model.iloc[:, theirs.get_indexer(ours)]
    return model.set_axis(model.index, axis=1)


def _over_cells(table: Any, design: Design, occurs: np.ndarray, source: str) -> Values:
    if not isinstance(table, pd.DataFrame) or len(table) != table.shape[1]:
        raise InputError(
            f"{source} must be a square DataFrame, with the levels as its index and its columns. A "
            "plain array leaves the order of the cells open."
        )
    rows, columns = (_places(axis, design, occurs, source) for axis in (table.index, table.columns))
    try:
        model = table.to_numpy(np.float64)[np.ix_(rows, columns)]
    except (TypeError, ValueError) as error:
        raise InputError(f"{source} holds more than numbers ({error}). Give distances.") from None
    used = model[np.ix_(occurs, occurs)]
    if not (np.isfinite(used).all() and np.abs(used - used.T).max() <= 1e-6 * np.abs(used).max()):
        raise InputError(f"{source} has gaps, or is not symmetric. Fill in both of its halves.")
    if used.diagonal().mean() > used.mean():
        raise InputError(
            f"{source} is largest on its diagonal, as similarities are. Give distances, such as 1 "
            "less each similarity."
        )
    return np.asarray(model)


def _places(axis: pd.Index, design: Design, occurs: np.ndarray, source: str) -> np.ndarray:
    """Return each cell's place along a model's axis, which may leave some factors out."""
    entries = [entry if isinstance(entry, tuple) else (entry,) for entry in axis]
    if all(len(entry) == 1 for entry in entries):  # as the table of distances names the cells
        entries = [tuple(str(entry[0]).split(" × ")) for entry in entries]
    parts = pd.DataFrame(entries).astype("str")
    names = [*axis.names] if axis.nlevels == parts.shape[1] else [None] * parts.shape[1]
    factors = _factors_of(parts, names, design, source)
    codes = np.transpose([_codes(parts[at], design.factors[f]) for at, f in enumerate(factors)])
    known = [(tuple(row), at) for at, row in enumerate(codes.tolist()) if min(row) >= 0]
    if len(places := dict(known)) < len(known):
        raise InputError(f"{source} has a cell twice. Give each one row and one column.")
    cells = np.array([*product(*map(range, design.shape))])
    found = np.array([places.get(tuple(cell), -1) for cell in cells[:, factors].tolist()])
    if (absent := occurs & (found < 0)).any():
        levels = (design.factors[f].levels[cells[absent][0, f]] for f in factors)
        raise InputError(
            f"{source} lacks {' × '.join(levels)}. Add it, or leave it out with where."
        )
    return found


def _factors_of(
    parts: pd.DataFrame, names: Sequence[Any], design: Design, source: str
) -> list[int]:
    """Find each part's factor: by its name, by its place if all are there, or by its levels."""
    given = [*design.sizes]
    if all(name in given for name in names):
        return [given.index(name) for name in names]
    if len(names) == len(given):
        return [*range(len(given))]
    fitting = [_fitting(parts[at], design.factors) for at in parts]
    if any(len(found) != 1 for found in fitting):
        raise InputError(
            f"{source}: it is not clear whose levels {listing(parts[0].unique(), 3)} are. Name its "
            f"index and its columns after the factors: {listing(given)}."
        )
    return [found[0] for found in fitting]


def _codes(texts: pd.Series, factor: Column) -> np.ndarray:
    """Return the number of the level that each text matches, or -1."""
    found = keys(pd.Series([*factor.levels, *texts.str.strip()], dtype="str"))
    return np.asarray(
        pd.Index(found[: len(factor.levels)]).get_indexer(found[len(factor.levels) :])
    )


def _fitting(texts: pd.Series, factors: Sequence[Column]) -> list[int]:
    """List the factors that have just these levels, or else those whose levels are among them."""
    found = [{*_codes(texts, factor).tolist()} for factor in factors]
    covered = [f for f, factor in enumerate(factors) if len(found[f] - {-1}) == len(factor.levels)]
    return [f for f in covered if -1 not in found[f]] or covered
