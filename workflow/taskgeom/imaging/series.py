"""One participant's ROI time series: all that the analyses get to see of the BOLD."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import InputError

log = logging.getLogger(__name__)

SIMULATED = "taskgeom: simulated"  # in the description field of a NIfTI header


@dataclass(frozen=True)
class RoiSeries:
    """Detrended, z-scored BOLD, with the sessions one after another."""

    rois: dict[str, NDArray[np.float32]]  # (volumes, voxels) per mask
    lengths: list[int]  # volumes per session
    simulated: bool

    def save(self, path: str | Path) -> None:
        """Write a .npz file."""
        arrays = {f"roi_{name}": series for name, series in self.rois.items()}
        np.savez(path, allow_pickle=False, lengths=self.lengths, simulated=self.simulated, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "RoiSeries":
        """Read what `save` wrote."""
        with np.load(path) as file:
            rois = {key.removeprefix("roi_"): file[key] for key in file if key.startswith("roi_")}
            return cls(rois, file["lengths"].tolist(), bool(file["simulated"]))


def usable_voxels(
    sessions: Sequence[NDArray[np.floating]], mask: str, source: Path
) -> NDArray[np.bool_]:
    """Find the voxels that are finite and vary in each session's (volumes, voxels)."""
    mask = mask.removesuffix("_LR")
    finite = np.all([np.isfinite(bold).all(axis=0) for bold in sessions], axis=0)
    varying = np.all([(bold != bold[0]).any(axis=0) for bold in sessions], axis=0)
    usable = finite & varying
    if not usable.any():
        raise InputError(f"{source}: {mask} has no signal. Check the field of view.")
    if not usable.all():
        log.warning("%s: dropped %d constant or missing voxels.", mask, (~usable).sum())
    return np.asarray(usable)
