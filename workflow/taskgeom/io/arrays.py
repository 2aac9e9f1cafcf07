"""The door for patterns: every array enters by `load_patterns`, from a file or from memory."""

import logging
import re
import zipfile
import zlib
from collections.abc import Mapping
from math import prod
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from taskgeom.errors import InputError, listing, suggestion
from taskgeom.io.adapters import Array, adapted
from taskgeom.io.files import require_file
from taskgeom.io.matlab import containers, list_variables, read_matrix
from taskgeom.io.tables import MISSING, THOUSANDS, as_numbers, parse_numbers, read_rows

MAX_LOADED = 1_000_000_000  # values of what must be unpacked or converted whole

Shape = tuple[int, ...]

log = logging.getLogger(__name__)

INDEX_HEADINGS = r"|unnamed: 0|index|(trial|row|epoch)s?([ _]?(id|no|nr|number))?"
MANY_ROWS = 10  # in fewer rows, a feature may count upwards by chance or by design


def load_patterns(
    patterns: Any,
    variable: str | None = None,
    source: str = "patterns",
    trials: int | None = None,
    axes: int = 3,
) -> Array:
    """Return real numbers, (trials, features) or (trials, features, times). Nothing is unpickled.

    ``trials`` is how many there are labels for, which settles some doubts about a source's rows.
    With four ``axes``, volumes are allowed too.
    """
    if isinstance(patterns, str | PathLike):
        path = Path(patterns).expanduser()
        values = _read(path, variable, trials)
        array = Array(values, str(path), _times_in(path, values.shape))
    else:
        if issparse(patterns):
            _require_room(patterns.shape, source)
        array = adapted(patterns, source, trials)
    try:
        values = np.ma.asanyarray(array.values)  # which copies no view of a large file
        if values.dtype.kind in "OUS" or (np.ma.is_masked(values) and values.dtype.kind != "c"):
            values = values.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{source} is not an array of numbers ({error}). Give an array, a tensor, Epochs, a "
            "DataArray or a file."
        ) from None
    if values.dtype.kind not in "biuf":
        raise InputError(
            f"{array.source} holds {values.dtype}. Give real numbers. Of complex ones, take the "
            "power, or both parts as features."
        )
    if not 1 <= values.ndim <= axes or not values.size:
        raise InputError(
            f"{array.source} has the shape {values.shape}. Give trials × features, or trials × "
            "features × times, and flatten any other axes. For volumes, give their mask."
        )
    matrix = np.asarray(values.filled(np.nan) if np.ma.is_masked(values) else values.data)
    return array._replace(values=matrix[:, None] if matrix.ndim == 1 else matrix)


def matrices_in(path: Path) -> list[str]:
    """Name the matrices of a .npz or .mat file. Other files have no names."""
    require_file(path)
    shapes: Mapping[str, Shape] = {}
    if path.suffix.lower() == ".mat":
        shapes = list_variables(path)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            shapes = {name: header[0] for name, header in _headers(archive).items()}
    return _matrices(shapes)


def _matrices(shapes: Mapping[str, Shape]) -> list[str]:
    return [name for name, shape in shapes.items() if sum(side > 1 for side in shape) > 1]


def _require_room(shape: Shape, source: object) -> None:
    """Refuse what is too large to be loaded whole."""
    if prod(shape) > MAX_LOADED:
        raise InputError(
            f"{source} has the shape {shape}, and the limit is {MAX_LOADED:,} values. Save it with "
            "numpy.save, since a .npy file is read piece by piece."
        )


def _read(path: Path, variable: str | None, trials: int | None) -> NDArray[Any]:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix == ".mat":
        return read_matrix(path, _choose(list_variables(path), containers(path), variable, path))
    if suffix in (".csv", ".tsv", ".txt"):
        return _read_text(path, trials)
    if suffix not in (".npy", ".npz"):
        raise InputError(
            f"{path} is not .npy, .npz, .mat, .csv, .tsv or a NIfTI image. Save it with numpy.save."
        )
    try:
        if not zipfile.is_zipfile(path):
            return np.asarray(np.lib.format.open_memmap(path, "r"))
        with zipfile.ZipFile(path) as archive:
            names = {name.removesuffix(".npy"): name for name in archive.namelist()}
            headers = _headers(archive)
            shapes = {key: shape for key, (shape, _, _) in headers.items()}
            objects = {key: "object array" for key in headers if headers[key][2].hasobject}
            if objects.keys() == shapes.keys():
                raise ValueError("it has no array of numbers")
            with archive.open(names[_choose(shapes, objects, variable, path)]) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
    except InputError:
        raise
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, or holds pickled objects, which are never loaded ({error}). Save "
            "a numeric array with numpy.save."
        ) from None


def _times_in(path: Path, shape: Shape) -> NDArray[Any] | None:
    """Return the ``times`` that a .npz file has beside its patterns, as from taskgeom spikes."""
    if len(shape) != 3 or not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        found = _headers(archive).get("times")
        if found is None or found[0] != shape[2:] or found[2].hasobject:
            return None
        return np.lib.format.read_array(archive.open("times.npy"), allow_pickle=False)


def _headers(archive: zipfile.ZipFile) -> dict[str, tuple[Shape, bool, np.dtype[Any]]]:
    return {
        name.removesuffix(".npy"): _npy_header(archive.open(name)) for name in archive.namelist()
    }


def _npy_header(file: IO[bytes]) -> tuple[Shape, bool, np.dtype[Any]]:
    first = np.lib.format.read_magic(file) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
    return read(file)


def _choose(
    shapes: Mapping[str, Shape], unread: Mapping[str, str], variable: str | None, path: Path
) -> str:
    """Take the variable asked for, or ``patterns``, or the only one that could hold activity."""
    matrices = _matrices(shapes)
    if variable is None and "patterns" in shapes:
        variable = "patterns"
    elif variable is None and len(matrices) == 1 and not unread:
        (variable,) = matrices
    elif variable is None or variable in unread:
        held = [f"the {kind} {name}" for name, kind in unread.items()]
        held += [f"{name} {shape}" for name, shape in shapes.items() if name not in unread]
        fix = f" If the activity is in {listing(unread)}, save it as a matrix of its own."
        raise InputError(
            f"{path} holds {listing(held) or 'nothing'}."
            + (" Choose a matrix with --variable." if shapes else "")
            + (fix if unread else "")
        )
    if variable not in shapes:
        raise InputError(f"{path} has no {variable}. {suggestion(variable, shapes)}")
    _require_room(shapes[variable], f"{variable} in {path}")
    return variable


def _read_text(path: Path, trials: int | None) -> NDArray[np.float64]:
    """Return (rows, columns), with NaN for a missing value."""
    rows, heading = dict(read_rows(path, numeric=True)), list[str]()
    for line, fields in [*rows.items()]:
        known = pd.Series([field for field in fields if field not in MISSING], dtype="str")
        if 2 * as_numbers(known).count() >= len(known) and not _numbers_the_columns(rows, trials):
            break
        heading = rows.pop(line)
    if not rows:
        raise InputError(f"{path} holds no row of numbers. Give trials × features.")
    width = len(next(iter(rows.values())))
    if odd := next((line for line, fields in rows.items() if len(fields) != width), None):
        raise InputError(
            f"{path}, line {odd}: {len(rows[odd])} values, after rows of {width}. Give each trial "
            "all its features."
        )
    cells = pd.DataFrame([*rows.values()], index=[*rows], dtype="str")
    if len(heading) == width - 1 and cells[0].is_unique and as_numbers(cells[0]).isna().all():
        heading = ["", *heading]  # R writes row names without a heading
    named = len(heading) == width > 1 and re.fullmatch(INDEX_HEADINGS, heading[0].lower())
    cells = cells.iloc[:, 1:] if named else cells
    texts = pd.Series(cells.to_numpy().ravel(), cells.index.repeat(cells.shape[1]), dtype="str")
    texts = texts.mask(texts.isin(MISSING) | texts.str.fullmatch("[+-]?[Ii]nf"))
    if texts.dropna().str.fullmatch(THOUSANDS).all():  # then the two readings differ only in unit
        texts = texts.str.replace(",", ".")
    matrix: NDArray[np.float64] = (
        parse_numbers(texts, "a value", path).to_numpy().reshape(cells.shape)
    )
    return matrix[:, 1:] if not named and _numbers_the_rows(matrix, path) else matrix


def _numbers_the_columns(rows: Mapping[int, list[str]], trials: int | None) -> bool:
    """Tell the 0, 1, 2 that pandas writes as a heading from a trial, by the number of labels."""
    first = next(iter(rows.values()))
    names = first[1:] if first[0].lower() in ("", "unnamed: 0") else first
    if len(names) < 2 or names != [*map(str, range(len(names)))]:
        return False
    return trials != len(rows)


def _numbers_the_rows(matrix: NDArray[np.float64], path: Path) -> bool:
    """Whole numbers that rise may count the trials, or be a feature that they were sorted by."""
    steps, whole = np.diff(matrix[:, 0]), (matrix % 1 == 0).all(axis=0)
    many, counting = len(matrix) >= MANY_ROWS, len(matrix) > 2 and (steps == 1).all()
    if not (whole[0] and (steps > 0).all() and (many or counting)) or len(whole) == 1:
        return False
    if not (many and (counting or not whole[1:].any())):
        raise InputError(
            f"{path}: the first column may number the rows, or be a feature. If it numbers them, "
            "call it trial or delete it. If it is a feature, move it to another place."
        )
    log.warning("%s: the first column numbers the rows, and is no feature.", path)
    return True
