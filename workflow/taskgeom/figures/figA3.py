"""Study 1, Figure A3: Adam in place of SGD."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.sweeps import overview

TITLES = {
    "adam": "Adam 0.001",
    "adam_wide": "Adam 0.001, large scales",
    "adam_slow": "Adam 0.0001",
    "adam_slow_wide": "Adam 0.0001, large scales",
}
ROWS = dict(zip(TITLES, "EFGH", strict=True))


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_accuracy_networks: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
) -> Figure:
    """Draw panels A-H."""
    accuracy = (cpro_accuracy, cpro_accuracy_networks)
    return overview(TITLES, ROWS, *accuracy, cpro_dimensionality, cpro_dimensionality_tests)
