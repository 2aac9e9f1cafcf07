"""Matrices from MAT files, in version 5 to 7 or 7.3."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat, whosmat

from taskgeom.errors import InputError

MAX_GIGABYTES = 2
NUMERIC = ("double", "single", "int", "uint", "logical")


def read_matrix(path: Path, name: str) -> NDArray[Any]:
    """Return a numeric variable, with its rows and columns as in MATLAB."""
    with _reading(path):
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                matrix = _from_hdf5(file.get(name))
        else:
            matrix = loadmat(path, variable_names=[name]).get(name)
    return _numeric(matrix, f"{path} has no real matrix {name}. Save it as one.")


def read_pattern(path: Path, name: str) -> NDArray[Any]:
    """Return the ``mat`` of a named pattern in the Princeton MVPA toolbox's struct ``subj``."""
    with _reading(path):
        matrix = (_pattern_v73 if h5py.is_hdf5(path) else _pattern_v5)(path, name)
    return _numeric(
        matrix, f"{path} has no pattern {name} with a matrix in subj.patterns. Restore it."
    )


def list_variables(path: Path) -> dict[str, tuple[int, ...]]:
    """Return the shape of each numeric variable, without loading any."""
    with _reading(path):
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                kinds = {name: item.attrs.get("MATLAB_class", b"") for name, item in file.items()}
                return {
                    name: item.shape[::-1]
                    for name, item in file.items()
                    if isinstance(item, h5py.Dataset) and kinds[name].decode().startswith(NUMERIC)
                }
        return {name: shape for name, shape, kind in whosmat(path) if kind.startswith(NUMERIC)}


def _pattern_v5(path: Path, name: str) -> Any:
    subj = loadmat(path, variable_names=["subj"], struct_as_record=False).get("subj")
    for cell in np.ravel(getattr(np.ravel(subj)[0], "patterns", [])):
        for pattern in np.ravel(cell):
            if np.ravel(getattr(pattern, "name", [])).tolist() == [name]:
                return getattr(pattern, "mat", None)
    return None


def _pattern_v73(path: Path, name: str) -> Any:
    with h5py.File(path) as file:
        cells = file.get("subj/patterns")
        if isinstance(cells, h5py.Dataset) and h5py.check_ref_dtype(cells.dtype):
            for pattern in (file[reference] for reference in cells[()].flat):
                if isinstance(pattern, h5py.Group) and "name" in pattern:
                    letters = pattern["name"][()].ravel().tolist()  # UTF-16 code units
                    if letters == [*map(ord, name)]:
                        return _from_hdf5(pattern.get("mat"))
    return None


def _from_hdf5(dataset: Any) -> Any:
    """MATLAB stores columns first, and of an empty matrix it stores the shape."""
    if isinstance(dataset, h5py.Dataset) and not dataset.attrs.get("MATLAB_empty"):
        return None if dataset.attrs.get("MATLAB_class") == b"char" else dataset[()].T
    return None


def _numeric(matrix: Any, otherwise: str) -> NDArray[Any]:
    is_matrix = isinstance(matrix, np.ndarray) and matrix.ndim == 2
    if not (is_matrix and matrix.size and matrix.dtype.kind in "iuf"):
        raise InputError(otherwise)
    return np.asarray(matrix)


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
