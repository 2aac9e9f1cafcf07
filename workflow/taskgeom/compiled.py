"""How the hand-tuned loops are compiled."""

import hashlib
import math
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import njit
from numba.core.caching import FunctionCache, NullCache
from numba.core.serialize import dumps
from numpy.typing import NDArray

from taskgeom.fingerprint import fingerprint

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba, and cache the result on disk.

    Sums may be reordered, so that loops vectorise. NaN and infinity keep their meaning.
    """
    # Without inlining, the process that compiles calls another copy of an inner kernel than those
    # that load the cache. Its sums run in another order, and training magnifies the difference.
    compile_ = njit(forceinline=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")
    compiled: Any = compile_(function)
    compiled._cache = cache_for(function)
    return cast(Function, compiled)


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Return zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * dtype.itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64  # bytes up to the next multiple of 64
    return raw[start : start + size].view(dtype).reshape(shape)


class KeyedFiles:
    """Compiled kernels on disk, safe for many jobs that start at once on a shared disk.

    numba's own cache numbers its files through an index. Two jobs that save different signatures,
    or run on different processors, can take the same number, and one then loads the other's code.
    Here a file is named by all that it depends on. A cache that fails only costs a compilation.
    """

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self.folder, self.name = folder, f"{function.__module__}.{function.__name__}"
        # The fingerprint follows imports, and so covers the kernels that this one calls.
        code = fingerprint(Path(function.__code__.co_filename))
        self.versions = (code, numba.__version__, sys.implementation.cache_tag)

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        digest = hashlib.sha256(repr((self.versions, signature, processor)).encode()).hexdigest()
        return self.folder / f"{self.name}.{digest[:24]}.nbc"

    def load(self, key: Any) -> Any:
        try:
            return pickle.loads(self._path(key).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def save(self, key: Any, data: Any) -> None:
        partial = self.folder / f"{uuid.uuid4().hex}.part"
        try:
            partial.write_bytes(dumps(data))
            os.replace(partial, self._path(key))
        finally:
            partial.unlink(missing_ok=True)


class KernelCache(FunctionCache):
    """numba chooses the folder: NUMBA_CACHE_DIR, else beside the code, else the user's cache."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = KeyedFiles(Path(self.cache_path), function)  # type: ignore[assignment]

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def cache_for(function: Callable[..., Any]) -> Any:
    """Return a cache for a numba dispatcher, or an empty one if no folder can be written."""
    try:
        return KernelCache(function)
    except RuntimeError:
        return NullCache()
