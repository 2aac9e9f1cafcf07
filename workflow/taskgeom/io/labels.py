"""The door for labels: every table of them enters by `load_labels`, and leaves it as text."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError, suggestion
from taskgeom.io.matching import folded, keys, matched
from taskgeom.io.tables import BLANK, MISSING, column, find_column, read_user_table

log = logging.getLogger(__name__)


class Table(NamedTuple):
    """The wanted ``columns`` as text, with NaN for a missing value."""

    columns: dict[str, list[Any]]
    source: str
    trials: int
    rows: pd.Index | None  # a DataFrame's index


def load_labels(labels: Any, wanted: Sequence[str], source: str = "labels") -> Table:
    """Take some columns of a file, a DataFrame, a named Series or a dict."""
    if isinstance(labels, pd.Series) and labels.name is not None and labels.map(np.ndim).max() == 0:
        labels = labels.to_frame()
    index = labels.index if isinstance(labels, pd.DataFrame) else None
    if isinstance(labels, str | PathLike):
        path = Path(labels).expanduser()
        labels, source = read_user_table(path, wanted), str(path)
    try:
        if not isinstance(labels, pd.DataFrame):  # loadmat adds keys such as __header__
            given = {name: cells for name, cells in dict(labels).items() if str(name)[:2] != "__"}
            labels = pd.DataFrame({name: _flat(cells) for name, cells in given.items()})
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{source} is not a table ({error}). Give a DataFrame, a path, or a "
            "dict of named columns like {'colour': colours}."
        ) from None
    table = labels.rename(columns=lambda name: str(name).strip(BLANK))
    cells = {find_column(table, name) or name: column(table, name, source) for name in wanted}
    texts = {name: [_text(cell, name, source) for cell in cells[name].array] for name in cells}
    return Table(texts, source, len(table), index)


def _flat(cells: Any) -> Any:
    """MATLAB's vectors have two axes."""
    if getattr(cells, "ndim", 0) == 2 and 1 in cells.shape:
        cells = np.ravel(cells.tolist()) if hasattr(cells, "detach") else np.ravel(cells)
    return cells.tolist() if hasattr(cells, "tolist") else cells


def _text(cell: Any, name: str, source: str) -> str | None:
    """Spell a cell as a file would have it. A cell array's cells are arrays themselves."""
    while isinstance(cell, np.ndarray | list) or hasattr(cell, "detach"):
        if len(values := np.ravel(cell.tolist() if hasattr(cell, "detach") else cell)) > 1:
            raise InputError(f"{source}: {name} has {len(values)} values for a trial. Give one.")
        cell = values[0] if len(values) else None
    text = (cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)).strip(BLANK)
    return None if text in MISSING or pd.isna(cell) else text


def joined(tables: Sequence[Table]) -> pd.DataFrame:
    """Put the rows of some tables below each other, under the first one's headings."""
    columns = zip(*(table.columns.values() for table in tables), strict=True)
    cells = ([cell for part in parts for cell in part] for parts in columns)
    return pd.DataFrame(dict(zip(tables[0].columns, cells, strict=True)), dtype="str")


def select_trials(
    table: pd.DataFrame, names: Sequence[str], where: Mapping[str, Sequence[Any]], source: str
) -> NDArray[np.bool_]:
    """Say which rows have one of the values of ``where``, and a value in each named column."""
    chosen = np.ones(len(table), dtype=bool)
    for name, values in where.items():
        texts = column(table, name, source)
        asked = pd.Series([str(value).strip() for value in values], dtype="str")
        found = keys(pd.concat([texts, asked], ignore_index=True))
        ours, theirs = found[: len(texts)], found[len(texts) :]
        if len(absent := asked[~theirs.isin(ours).to_numpy()]):
            raise InputError(
                f"{source}: {name} is never {absent.iloc[0]}. "
                + suggestion(absent.iloc[0], texts.dropna())
            )
        # Otherwise, trials with a slightly different spelling would be left out without a word.
        near = ours.isin(theirs).to_numpy() | folded(texts).isin(folded(asked)).to_numpy()
        matched(texts[near & chosen], f"{source}: {name}")
        chosen &= ours.isin(theirs).to_numpy()
    for name in names:
        missing = chosen & column(table, name, source).isna().to_numpy()
        if missing.any():
            log.warning(
                "%s: dropped %d trials whose %s is empty or n/a.", source, missing.sum(), name
            )
        chosen &= ~missing
    return chosen
