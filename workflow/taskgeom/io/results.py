"""The workflow's own tables: tab-separated, UTF-8, with n/a for a missing value.

Study 2's tables say, in two columns, whether their data is real or simulated.
"""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

SOURCES = {"behaviour": "participants", "bold": "BOLD"}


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


def simulated_parts(table: pd.DataFrame) -> list[str]:
    """Name what is simulated behind a table: its participants, its BOLD, both or nothing."""
    return [name for column, name in SOURCES.items() if _is_simulated(table, column)]


def inherit(table: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """Mark a table as the one that it was computed from is marked."""
    present = [column for column in SOURCES if column in source]
    return table.assign(**{c: "simulated" if _is_simulated(source, c) else "real" for c in present})


def _is_simulated(table: pd.DataFrame, column: str) -> bool:
    return column in table and bool((table[column] == "simulated").any())
