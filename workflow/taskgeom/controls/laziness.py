"""How far training moved a network's weights, and the kernel of its hidden states."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.network import Network, hidden_states
from taskgeom.cpro.task import TIMEPOINTS

LAYERS = ("input", "recurrent", "readout")
KERNEL_TRIALS = 2048


def kernel_alignment(x: NDArray[np.floating], y: NDArray[np.floating]) -> float:
    """Return the centred alignment (linear CKA) of two (trials, units). 1 is the same kernel."""
    x, y = (own - own.mean(axis=0, dtype=np.float64) for own in (x, y))
    norms = [np.linalg.norm(a.T @ b) for a, b in ((x, y), (x, x), (y, y))]
    return float(norms[0] ** 2 / (norms[1] * norms[2]))


def laziness(before: Network, after: Network, inputs: NDArray[np.float32]) -> pd.DataFrame:
    """Return ``measure part value``, given inputs (trials, timepoints, 20).

    A layer's ``absolute`` change is a Frobenius norm, and the ``relative`` one divides it by the
    initial weights' norm. The ``kernel`` alignment is per timepoint. Divergence gives no rows.
    """
    rows = []
    for layer in LAYERS:
        start, end = (getattr(network, layer).weight.detach() for network in (before, after))
        change = float((end - start).norm())
        rows += [("absolute", layer, change), ("relative", layer, change / float(start.norm()))]
    states = (hidden_states(network, inputs) for network in (before, after))
    for timepoint, x, y in zip(TIMEPOINTS, *states, strict=True):
        rows.append(("kernel", timepoint, kernel_alignment(x, y)))
    table = pd.DataFrame(rows, columns=["measure", "part", "value"])
    return table[:0] if table["value"].isna().any() else table
