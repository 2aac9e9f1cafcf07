"""Matrices from MAT files, in version 5 to 7 or 7.3."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymatreader import read_mat, whosmat
from scipy.sparse import issparse

from taskgeom.errors import InputError

MAX_GIGABYTES = 2
NUMERIC = ("double", "single", "int", "uint", "logical", "sparse")


def list_variables(path: Path) -> dict[str, tuple[int, ...]]:
    """Return the shape of each numeric variable, without loading any."""
    with _reading(path):
        return {name: shape for name, shape, kind in whosmat(path) if kind.startswith(NUMERIC)}


def containers(path: Path) -> dict[str, str]:
    """Return the class of each variable that may hold matrices, such as struct or cell."""
    with _reading(path):
        found = {name: kind for name, _, kind in whosmat(path) if not name.startswith(("#", "__"))}
    return {name: kind for name, kind in found.items() if not kind.startswith((*NUMERIC, "char"))}


def read_matrix(path: Path, name: str) -> NDArray[Any]:
    """Return a numeric variable, with its rows and columns as in MATLAB."""
    shape, matrix = list_variables(path).get(name), None
    if shape:
        with _reading(path):
            found = read_mat(path, [name])[name]  # without its axes of length 1
            matrix = np.reshape(found.toarray() if issparse(found) else found, shape)
    return _numeric(matrix, f"{path} has no real matrix {name}. Save it as one.", axes=(2, 3, 4))


def read_pattern(path: Path, name: str) -> NDArray[Any]:
    """Return the ``mat`` of a named pattern in the Princeton MVPA toolbox's struct ``subj``."""
    with _reading(path):
        subj = read_mat(path, ["subj"]).get("subj")
    cells = subj.get("patterns") if isinstance(subj, dict) else None
    patterns = cells if isinstance(cells, list) else [cells]  # a single cell comes bare
    structs = [pattern for pattern in patterns if isinstance(pattern, dict)]
    named = {str(struct.get("name")): struct.get("mat") for struct in structs}
    matrix = named.get(name)
    return _numeric(
        np.atleast_2d(matrix) if isinstance(matrix, np.ndarray) else None,
        f"{path} has no pattern {name} with a matrix in subj.patterns. Restore it.",
    )


def _numeric(
    matrix: NDArray[Any] | None, otherwise: str, axes: tuple[int, ...] = (2,)
) -> NDArray[Any]:
    if (
        matrix is None
        or matrix.ndim not in axes
        or not matrix.size
        or matrix.dtype.kind not in "biuf"
    ):
        raise InputError(otherwise)
    return matrix


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    if path.stat().st_size > MAX_GIGABYTES * 10**9:
        raise InputError(
            f"{path} is over the limit of {MAX_GIGABYTES} GB. Save the one matrix alone."
        )
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in a parser
        raise InputError(
            f"{path} is damaged or no MAT file ({error}). Delete it, and fetch or save it again."
        ) from None
