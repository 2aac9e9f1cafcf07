"""What `map_geometry` returns."""

from typing import Any

import pandas as pd


class Maps(dict[tuple[str, str], Any]):
    """An image for each ``(measure, target)``, with NaN where nothing was measured.

    Attributes:
        chance: Each one's chance level. Where that varies, as for dimensionality, its mean.
        statistics: The images that a group is tested on, where that is not the value less one
            chance level: for parallelism, interaction and nonlinear shattering.
        parcels: ``measure target value chance parcel name features``, or None for spheres.
        attrs: The record that `describe` reads.
    """

    attrs: dict[str, Any]
    chance: dict[tuple[str, str], float]
    statistics: dict[tuple[str, str], Any]
    parcels: pd.DataFrame | None = None
