"""Patterns (trials, features) or (trials, features, times), from a file or an array."""

import logging
import re
import zipfile
import zlib
from collections.abc import Mapping
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from taskgeom.errors import InputError, listing, nearest
from taskgeom.io.files import require_file
from taskgeom.io.matlab import list_variables, other_variables, read_matrix
from taskgeom.io.tables import MISSING, NUMBER, THOUSANDS, read_rows

MAX_TRIALS, MAX_FEATURES, MAX_TIMES = 100_000, 500_000, 5_000
MAX_VALUES = 200_000_000
MAX_SHORTER_SIDE = 5_000  # the time of a fold grows with its cube

Shape = tuple[int, ...]

log = logging.getLogger(__name__)

TRIAL_AXES = ("trial", "trials", "epoch", "epochs")
INDEX_HEADINGS = ("", "Unnamed: 0")
MANY_ROWS = 10  # in fewer rows, a feature may rise throughout by chance, and look like an index


def load_patterns(
    patterns: Any, variable: str | None = None, source: str = "patterns"
) -> tuple[NDArray[Any], str]:
    """Return a numeric matrix, and what to call it in messages. Nothing is ever unpickled."""
    if isinstance(patterns, str | PathLike):
        path = Path(patterns).expanduser()
        matrix, source = _read(path, variable), str(path)
    else:
        if hasattr(patterns, "get_data"):  # MNE's Epochs
            patterns = patterns.get_data(picks="data", exclude="bads")
        if "time" in getattr(patterns, "dims", ()):  # xarray's DataArray
            trial_axes = [axis for axis in patterns.dims if axis in TRIAL_AXES]
            patterns = patterns.transpose(*trial_axes, ..., "time")
        check_shape(tuple(getattr(patterns, "shape", (1, 1))), source)
        if hasattr(patterns, "detach"):  # a PyTorch tensor, on any device and in any precision
            patterns = patterns.detach().cpu().double()
        if issparse(patterns):
            patterns = patterns.toarray()
        try:
            matrix = np.asarray(np.ma.filled(np.ma.asarray(patterns, dtype=np.float64), np.nan))
        except (TypeError, ValueError) as error:
            raise InputError(f"{source} is no matrix of numbers ({error}). Give one.") from None
    check_shape(matrix.shape, source)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{source} holds {matrix.dtype}. Save real numbers.")
    return (matrix[:, None] if matrix.ndim == 1 else matrix), source


def times_of(patterns: Any) -> Any:
    """Return the times that MNE's Epochs or xarray's DataArray carry, or else None."""
    if hasattr(patterns, "get_data"):
        return patterns.times
    return patterns.coords["time"].to_numpy() if "time" in getattr(patterns, "dims", ()) else None


def check_shape(shape: Shape, source: object) -> None:
    """Refuse what is no matrix, or is past the limits."""
    if len(shape) not in (1, 2, 3) or not min(shape):
        raise InputError(
            f"{source} has the shape {shape}. Give trials × features, or trials × features × "
            "times, and flatten any other axes."
        )
    trials, features, times = (*shape, 1, 1)[:3]
    for size, limit, what in (
        (trials, MAX_TRIALS, "trials"),
        (features, MAX_FEATURES, "features"),
        (times, MAX_TIMES, "times"),
        (trials * features * times, MAX_VALUES, "values"),
        (min(trials, features), MAX_SHORTER_SIDE, "trials or features, whichever are fewer"),
    ):
        if size > limit:
            raise InputError(
                f"{source} has the shape {shape}, and the limit is {limit:,} {what}. Give trials × "
                "features, and fewer of them."
            )


def _read(path: Path, variable: str | None) -> NDArray[Any]:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix == ".mat":
        shapes, others = list_variables(path), other_variables(path)
        if unread := {n: kind for n, kind in others.items() if n == variable or not shapes}:
            raise InputError(
                f"{path} holds {listing(f'the {kind} {name}' for name, kind in unread.items())}, "
                "and patterns must be a matrix. In MATLAB, save it as a variable of its own."
            )
        return read_matrix(path, _choose(shapes, variable, path))
    if suffix in (".csv", ".tsv", ".txt"):
        return _read_text(path)
    if suffix not in (".npy", ".npz"):
        raise InputError(
            f"{path} is not .npy, .npz, .mat, .csv or .tsv. Save it with numpy.save; for images, "
            "run taskgeom patterns first."
        )
    try:
        if not zipfile.is_zipfile(path):
            with open(path, "rb") as file:
                check_shape(_npy_shape(file), path)
            return np.asarray(np.lib.format.open_memmap(path, "r"))
        with zipfile.ZipFile(path) as archive:
            names = {name.removesuffix(".npy"): name for name in archive.namelist()}
            shapes = {key: _npy_shape(archive.open(name)) for key, name in names.items()}
            with archive.open(names[_choose(shapes, variable, path)]) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
    except InputError:
        raise
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, or holds pickled objects, which are never loaded ({error}). Save "
            "a numeric array with numpy.save."
        ) from None


def _npy_shape(file: IO[bytes]) -> Shape:
    first = np.lib.format.read_magic(file) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
    return read(file)[0]


def _choose(shapes: Mapping[str, Shape], variable: str | None, path: Path) -> str:
    """Take the variable asked for, or ``patterns``, or the only matrix."""
    if variable is None:
        found = [name for name, shape in shapes.items() if sum(side > 1 for side in shape) > 1]
        if "patterns" not in shapes and len(found) != 1:
            names = listing(f"{name} {shape}" for name, shape in shapes.items()) or "nothing"
            raise InputError(f"{path} holds {names}. Choose a matrix with --variable.")
        variable = "patterns" if "patterns" in shapes else found[0]
    if variable not in shapes:
        raise InputError(f"{path} has no {variable}. The nearest is {nearest(variable, shapes)}.")
    check_shape(shapes[variable], f"{variable} in {path}")
    return variable


def _read_text(path: Path) -> NDArray[np.float64]:
    """Return (rows, columns), with NaN for a missing value. The shape is checked as it grows."""
    lines, heading = read_rows(path), [""]
    for first in lines:
        if not _is_heading(first[1]):
            break
        heading = first[1]
    else:
        raise InputError(f"{path} holds no row of numbers. Give trials × features.")
    if len(heading) == len(first[1]) - 1 > 1 and _form(first[1][0]) == "whole":
        log.warning("%s: the first column has no heading, so it names the rows, as in R.", path)
        heading = ["", *heading]
    has_names = len(heading) == len(first[1]) and heading[0] in INDEX_HEADINGS and any(heading)

    rows: list[NDArray[np.float64]] = []
    forms: dict[str, tuple[int, str]] = {}  # where each way to write a number first occurs
    for number, fields in chain([first], lines):
        values = fields[1:] if has_names else fields
        for field in values:
            forms.setdefault(_form(field), (number, field))
        try:
            rows.append(np.array([*map(_plain, values)], dtype=np.float64))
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
    if "unclear" in forms and ("point" in forms or ("whole" in forms and "comma" not in forms)):
        number, field = forms["unclear"]
        raise InputError(
            f"{path}, line {number}: the comma in {field} may mark thousands. Write plain "
            "numbers, such as 1234.5."
        )
    matrix = np.array(rows)
    if _numbers_the_rows(matrix[:, 0]):
        log.warning("%s: the first column numbers the rows, and is no feature.", path)
        return matrix[:, 1:]
    return matrix


def _form(field: str) -> str:
    if "," in field:
        return "unclear" if re.fullmatch(THOUSANDS, field) else "comma"
    if "." in field:
        return "point"
    return "missing" if field in MISSING else "whole"


def _numbers_the_rows(values: NDArray[np.float64]) -> bool:
    """Whole numbers that rise, with gaps where trials were dropped."""
    steps = np.diff(values)
    rising = len(values) >= MANY_ROWS and (values == values.round()).all() and (steps > 0).all()
    return bool(rising or (len(values) > 2 and (steps == 1).all()))


def _plain(field: str) -> str:
    return "nan" if field in MISSING else field.replace(",", ".").replace("\N{MINUS SIGN}", "-")


def _is_heading(fields: list[str]) -> bool:
    """Mostly words, or the 0, 1, 2 that pandas writes for columns without names."""
    names = fields[1:] if fields[0] in INDEX_HEADINGS else fields
    if len(names) > 1 and names == [str(number) for number in range(len(names))]:
        return True
    known = [_plain(field) for field in fields if field not in MISSING]
    return 2 * sum(bool(re.fullmatch(NUMBER, field)) for field in known) < len(known)
