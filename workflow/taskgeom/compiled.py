"""How the hand-tuned loops are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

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
    fastmath = {"reassoc", "contract", "nsz"}
    return cast(Function, njit(function, cache=True, fastmath=fastmath, error_model="numpy"))
