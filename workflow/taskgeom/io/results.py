"""The workflow's own tables: tab-separated, UTF-8, with n/a for a missing value.

Study 2's tables say, in two columns, whether their data is real or simulated.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from taskgeom.errors import InputError

SOURCES = {"behaviour": "participants", "bold": "BOLD"}


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table without its index, to ten significant digits."""
    table.to_csv(path, sep="\t", index=False, na_rep="n/a", float_format="%.10g")


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a table from `write_table`. Names stay text, so that 02 and 1.10 keep their zeros."""
    names = {"subject": str, "timepoint": str, "feature": str}
    return pd.read_csv(path, sep="\t", dtype=names, na_values=["n/a"], keep_default_na=False)


def read_tables(paths: Iterable[str | Path]) -> pd.DataFrame:
    """Read tables that have the same columns, one below the other."""
    return pd.concat(map(read_table, paths), ignore_index=True)


def simulated_parts(table: pd.DataFrame) -> list[str]:
    """Name what is simulated behind a table: its participants, its BOLD, both or nothing."""
    return [name for column, name in SOURCES.items() if _is_simulated(table, column)]


def require_one_source(tables: Mapping[str, pd.DataFrame]) -> None:
    """Refuse named tables of which some are real and others simulated."""
    for column, part in SOURCES.items():
        marked = [name for name, table in tables.items() if column in table]
        simulated = [name for name in marked if _is_simulated(tables[name], column)]
        real = [name for name in marked if name not in simulated]
        if simulated and real:
            raise InputError(
                f"{simulated[0]} comes from simulated {part}, and {real[0]} from real. They are of "
                "different runs. Set results to a new folder, and run the same command again."
            )


def inherit(table: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """Mark a table as the one that it was computed from is marked."""
    present = [column for column in SOURCES if column in source]
    marks = {column: "simulated" if _is_simulated(source, column) else "real" for column in present}
    return table.assign(**marks)


def _is_simulated(table: pd.DataFrame, column: str) -> bool:
    return column in table and bool((table[column] == "simulated").any())
