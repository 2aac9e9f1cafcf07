"""Compiled kernels on disk, safe for many jobs that start at once on a shared disk.

numba's own cache numbers its files through an index. Two jobs that save different signatures, or
run on different processors, can take the same number, and one then loads the other's code. Here
a file is named by all that it depends on, and there is no index.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.serialize import dumps

from taskgeom.fingerprint import fingerprint


class KeyedFiles:
    """Takes the place of numba's index. A cache that fails costs a compilation, and no more."""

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
