"""How the hand-tuned loops are compiled."""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from taskgeom.kernel_cache import cache_for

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
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)
