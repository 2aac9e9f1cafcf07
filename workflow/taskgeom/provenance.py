"""Study 2's tables say, in two columns, whether their data is real or simulated."""

import pandas as pd

COLUMNS = {"behaviour": "participants", "bold": "BOLD"}


def simulated_parts(table: pd.DataFrame) -> list[str]:
    """Name what is simulated behind a table: its participants, its BOLD, both or nothing."""
    return [name for column, name in COLUMNS.items() if _is_simulated(table, column)]


def inherit(table: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """Mark a table as the one that it was computed from is marked."""
    present = [column for column in COLUMNS if column in source]
    return table.assign(**{c: "simulated" if _is_simulated(source, c) else "real" for c in present})


def _is_simulated(table: pd.DataFrame, column: str) -> bool:
    return column in table and bool((table[column] == "simulated").any())
