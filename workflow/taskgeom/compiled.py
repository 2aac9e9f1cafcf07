"""How the hand-tuned loops are compiled."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from taskgeom.fingerprint import fingerprint

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba, and cache the result on disk.

    Sums may be reordered, so that loops vectorise. NaN and infinity keep their meaning.
    """
    # The cache is filed by name, and would miss an edit to a kernel that this one calls.
    function.__qualname__ += f"_{fingerprint(Path(function.__code__.co_filename))}"
    # Without inlining, the process that compiles calls another copy of an inner kernel than those
    # that load the cache. Its sums run in another order, and training magnifies the difference.
    compile_ = njit(
        cache=True, forceinline=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy"
    )
    return cast(Function, compile_(function))


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Return zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * dtype.itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)
