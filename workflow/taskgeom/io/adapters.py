"""Other libraries' objects. An adapter only hands over their values, times and names."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from taskgeom.errors import InputError, listing

# An xarray's axes are known by these words in their names. The first match counts.
AXES = {
    "time": r"time|latenc|^t$|(^|_)bins?$",
    "trial": r"trial|epoch|presentation|event|^obs",
    "feature": r"unit|neuro|chan|electrode|sensor|vox|vert|feature|cell|roi|source",
}


class Array(NamedTuple):
    """``values`` are trials × features × any times. The rest is None if the source lacks it."""

    values: Any
    source: str
    times: Any = None
    rows: pd.Index | None = None  # the trials' names
    advice: str | None = None  # for volumes, in case the labels have another number of rows
    features: pd.DataFrame | None = None  # what tells them apart, such as a voxel's place


def adapted(given: Any, source: str, trials: int | None) -> Array:
    """Take any object in memory. ``trials`` is how many there are labels for."""
    if isinstance(given, Array):
        return given
    if hasattr(given, "get_fdata"):  # one of nibabel's images
        values = given.get_fdata()
        return Array(values.reshape(-1, values.shape[3]).T if values.ndim == 4 else values, source)
    if hasattr(given, "drop_log"):
        return _of_epochs(given, source, trials)
    if hasattr(given, "dims") and hasattr(given, "shape"):
        return _of_xarray(given, source)
    index = given.index if isinstance(given, pd.DataFrame | pd.Series) else None
    return Array(_plain(given), source, rows=index)


def _plain(given: Any) -> Any:
    if hasattr(given, "detach"):  # a PyTorch tensor, on any device and in any precision
        given = given.detach().cpu()
        small = given.is_floating_point() and given.element_size() < 4  # NumPy lacks bfloat16
        return (given.float() if small else given).numpy()
    if isinstance(given, list | tuple) and given and not np.isscalar(given[0]):
        return [*map(_plain, given)]
    return given.toarray() if issparse(given) else given


def _of_epochs(epochs: Any, source: str, trials: int | None) -> Array:
    """Take MNE's good channels of the brain. Reference sensors see only the room."""
    kinds = {*epochs.get_channel_types(only_data_chs=True)} - {"ref_meg"}
    channels = enumerate(zip(epochs.ch_names, epochs.get_channel_types(), strict=True))
    picks = [
        at for at, (name, kind) in channels if kind in kinds and name not in epochs.info["bads"]
    ]
    if not picks:
        raise InputError(f"{source} has no good channel of data. Set its channels' types.")
    loaded = epochs if epochs.preload else epochs.copy()  # loading drops the rejected ones
    values = loaded.get_data(picks=picks)
    if len(values) < len(epochs.selection) == trials:
        kept, whole = np.isin(epochs.selection, loaded.selection), values
        values = np.full((len(kept), *whole.shape[1:]), np.nan)
        values[kept] = whole
    return Array(values, source, getattr(epochs, "times", None))


def _of_xarray(array: Any, source: str) -> Array:
    """Go by the axes' names. If none of them says anything, go by their order."""
    dims, named = [*array.dims], dict[str, Any]()
    for dim in dims:
        role = next((role for role in AXES if re.search(AXES[role], str(dim), re.IGNORECASE)), "")
        named[role if role not in named else "twice"] = dim
    unknown = [dim for dim in dims if dim not in map(named.get, AXES)]
    if all(re.fullmatch(r"dim_\d", str(dim)) for dim in dims) or len(unknown) == len(dims) < 3:
        return Array(array.values, source)
    if len(dims) == 2 and named.keys() == {"time", "feature"}:  # each time is a sample
        return Array(array.transpose(named["time"], ...).values, source)
    roles = ["trial", "feature", "time"][: len(dims)]
    roles = ["trial", "time"] if len(dims) == 2 and "time" in named else roles
    if len(dims) > 3 or (len(unknown) > 1 and "time" not in named):
        raise InputError(
            f"{source} has the axes {listing(dims)}, and it is not clear which are the trials and "
            "the times. Call those trial and time, with rename, and stack any others into one."
        )
    order = [named[role] if role in named else unknown.pop(0) for role in roles]
    values = array.transpose(*order).values
    if "time" not in roles:
        return Array(values, source)
    times = array.coords[order[-1]].values if order[-1] in array.coords else None
    return Array(values if len(dims) == 3 else values[:, None], source, times)
