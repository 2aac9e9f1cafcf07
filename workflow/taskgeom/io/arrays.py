"""A matrix of trials by features, from a file, an array or a tensor."""

import logging
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import InputError, listing, nearest
from taskgeom.io.files import require_file
from taskgeom.io.matlab import list_variables, read_matrix
from taskgeom.io.tables import MISSING, NUMBER, read_rows

MAX_TRIALS, MAX_FEATURES = 100_000, 500_000
MAX_VALUES = 200_000_000
MAX_SHORTER_SIDE = 5_000  # a fold takes the cube of it in time

Shape = tuple[int, ...]

log = logging.getLogger(__name__)

INDEX_HEADINGS = ("", "Unnamed: 0")


def load_patterns(patterns: Any, variable: str | None = None) -> tuple[NDArray[Any], str]:
    """Return a numeric matrix, and what to call it in messages. Nothing is ever unpickled."""
    if isinstance(patterns, str | PathLike):
        source = str(path := Path(patterns).expanduser())
        matrix = _read(path, variable)
    else:
        source = "patterns"
        check_shape(tuple(getattr(patterns, "shape", (1, 1))), source)
        if hasattr(patterns, "detach"):  # a PyTorch tensor, on any device and in any precision
            patterns = patterns.detach().cpu().double()
        try:
            matrix = np.ma.filled(np.ma.asarray(patterns, dtype=np.float64), np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"patterns is no matrix of numbers ({error}). Give one.") from None
    check_shape(matrix.shape, source)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{source} holds {matrix.dtype}. Save real numbers.")
    return matrix, source


def check_shape(shape: Shape, source: object) -> None:
    """Refuse what is no matrix, or is past the limits."""
    if len(shape) != 2 or not min(shape):
        raise InputError(
            f"{source} has the shape {shape}. Give trials × features: choose one time step, or "
            "flatten the other axes."
        )
    for size, limit, what in (
        (shape[0], MAX_TRIALS, "trials"),
        (shape[1], MAX_FEATURES, "features"),
        (shape[0] * shape[1], MAX_VALUES, "values"),
        (min(shape), MAX_SHORTER_SIDE, "trials or features, whichever are fewer"),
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
        return read_matrix(path, _choose(list_variables(path), variable, path))
    if suffix in (".csv", ".tsv", ".txt"):
        return read_matrix_text(path, check_shape)
    if suffix not in (".npy", ".npz"):
        raise InputError(
            f"{path} is not .npy, .npz, .mat, .csv or .tsv. Save it with numpy.save; for images, "
            "run taskgeom patterns first."
        )
    try:
        if not zipfile.is_zipfile(path):
            return np.asarray(np.lib.format.open_memmap(path, "r"))
        with zipfile.ZipFile(path) as archive:
            shapes = {n.removesuffix(".npy"): _npy_shape(archive, n) for n in archive.namelist()}
            with archive.open(f"{_choose(shapes, variable, path)}.npy") as file:
                return np.lib.format.read_array(file, allow_pickle=False)
    except InputError:
        raise
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, or holds pickled objects, which are never loaded ({error}). Save "
            "a numeric array with numpy.save."
        ) from None


def _npy_shape(archive: zipfile.ZipFile, name: str) -> Shape:
    with archive.open(name) as file:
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
