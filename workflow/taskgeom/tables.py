"""The workflow's own tables: tab-separated, UTF-8, with n/a for a missing value."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table without its index, to ten significant digits."""
    table.to_csv(path, sep="\t", index=False, na_rep="n/a", float_format="%.10g")


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a table from `write_table`. Subjects stay text, so that 02 keeps its zero."""
    return pd.read_csv(
        path, sep="\t", dtype={"subject": str}, na_values=["n/a"], keep_default_na=False
    )


def read_tables(paths: Iterable[str | Path]) -> pd.DataFrame:
    """Read tables that have the same columns, one below the other."""
    return pd.concat(map(read_table, paths), ignore_index=True)
