"""Images of labels, on volumes and on surfaces: their numbers and their names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError, suggestion
from taskgeom.imaging.rois import names_of
from taskgeom.io.tables import as_numbers, column, find_column, numbers, read_rows, read_user_table

OFF_BY = 0.15  # what a scale factor in the header may leave of a whole number


def whole_labels(values: NDArray[Any], source: object) -> NDArray[np.int64]:
    """Round an image's values, and refuse those that an interpolation has mixed."""
    labels = np.rint(values)
    if np.abs(values - labels).max() > OFF_BY:
        raise InputError(
            f"{source} is not an image of labels: some of its values are not whole numbers. If it "
            "was resampled, do that again by nearest neighbour."
        )
    return np.asarray(labels, dtype=np.int64)


def label_names(image: Path) -> dict[int, str]:
    """Read the names of a volume's labels from its table, if it has one.

    That has the columns ``index`` and ``name`` or ``label``, or those two without a heading.
    """
    if not (path := names_of(image)).is_file():
        return {}
    table = read_user_table(path, ["index", "name", "label"])
    if as_numbers(pd.Series(table.columns[:1])).notna().all():
        rows = dict(read_rows(path))
        table = pd.DataFrame([*rows.values()], [*rows]).rename(columns={0: "index", 1: "name"})
    heading = "label" if find_column(table, "label") and not find_column(table, "name") else "name"
    pairs = zip(numbers(table, "index", path), column(table, heading, path), strict=True)
    return {int(number): name for number, name in pairs if pd.notna(number) and pd.notna(name)}


def label_numbers(labels: Sequence[str | int], names: Mapping[int, str], source: Path) -> list[int]:
    """Look up the labels that are given by their names."""
    found = []
    for label in map(str, labels):
        if label.isdecimal():
            found.append(int(label))
        elif not names:
            raise InputError(
                f"{source} has no table to look {label} up in. Give the label's number, or add "
                f"{names_of(source).name} with the columns index and name."
            )
        elif label not in names.values():
            raise InputError(f"{source} has no region {label}. {suggestion(label, names.values())}")
        else:
            found += [number for number, name in names.items() if name == label]
    return found
