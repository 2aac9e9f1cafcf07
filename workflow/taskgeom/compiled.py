"""How the hand-tuned loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba, and cache the result on disk.

    Sums may be reordered, so that loops vectorise. NaN and infinity keep their meaning.
    """
    fastmath = {"reassoc", "contract", "nsz"}
    return cast(Function, njit(function, cache=True, fastmath=fastmath, error_model="numpy"))
