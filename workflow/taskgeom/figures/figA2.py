"""Study 1, Figure A2: smaller and larger networks."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.sweeps import overview

TITLES = {"units_64": "64 units", "units_256": "256 units"}
ROWS = {"units_64": "CDEF", "units_256": "GHIJ"}


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_accuracy_networks: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
) -> Figure:
    """Draw panels A-J."""
    accuracy = (cpro_accuracy, cpro_accuracy_networks)
    return overview(TITLES, ROWS, *accuracy, cpro_dimensionality, cpro_dimensionality_tests)
