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
    # Without inlining, the process that compiles calls another copy of an inner kernel than those
    # that load the cache. Its sums run in another order, and training magnifies the difference.
    compile_ = njit(
        cache=True, forceinline=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy"
    )
    return cast(Function, compile_(function))
