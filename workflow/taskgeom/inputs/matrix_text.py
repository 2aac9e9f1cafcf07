"""A matrix of numbers in delimited text, with or without headings and row names."""

import logging
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.inputs.tables import MISSING, NUMBER
from taskgeom.inputs.text import read_rows

log = logging.getLogger(__name__)

INDEX_HEADINGS = ("", "Unnamed: 0")


def read_matrix_text(
    path: Path, check_shape: Callable[[tuple[int, int], str], None]
) -> NDArray[np.float64]:
    """Return (rows, columns), with NaN for a missing value. The shape is checked as it grows."""
    lines, heading = read_rows(path), [""]
    for first in lines:
        if not _is_heading(first[1]):
            break
        heading = first[1]
    else:
        raise InputError(f"{path} holds no row of numbers. Give trials × features.")
    has_names = len(heading) == len(first[1]) and heading[0] in INDEX_HEADINGS and any(heading)

    rows: list[NDArray[np.float64]] = []
    for number, fields in chain([first], lines):
        try:
            rows.append(np.array([*map(_plain, fields[has_names:])], dtype=np.float64))
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: {error}. Give numbers alone, with the labels in their "
                "own table."
            ) from None
        if len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"{path}, line {number}: {len(rows[-1])} values, after rows of {len(rows[0])}. "
                "Give each trial all its features."
            )
        check_shape((len(rows), len(rows[0])), f"By line {number}, {path}")
    matrix = np.array(rows)
    if len(matrix) > 2 and (np.diff(matrix[:, 0]) == 1).all():
        log.warning("%s: the first column numbers the rows, and is no feature.", path)
        return matrix[:, 1:]
    return matrix


def _plain(field: str) -> str:
    return "nan" if field in MISSING else field.replace(",", ".").replace("\N{MINUS SIGN}", "-")


def _is_heading(fields: list[str]) -> bool:
    """Mostly words, or the 0, 1, 2 that pandas writes for columns without names."""
    names = fields[1:] if fields[0] in INDEX_HEADINGS else fields
    if len(names) > 1 and names == [str(number) for number in range(len(names))]:
        return True
    known = [_plain(field) for field in fields if field not in MISSING]
    return 2 * sum(bool(re.fullmatch(NUMBER, field)) for field in known) < len(known)
