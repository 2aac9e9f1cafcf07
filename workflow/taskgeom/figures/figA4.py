"""Study 1, Figure A4: the context at the first timepoint only."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.sweeps import overview

TITLES = {
    "brief": "Brief context, SGD",
    "brief_large": "Brief context, larger and longer",
    "brief_adam": "Brief context, Adam",
}
ROWS = {"brief": "DEFG", "brief_adam": "HIJK"}


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_accuracy_networks: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
) -> Figure:
    """Draw panels A-K."""
    accuracy = (cpro_accuracy, cpro_accuracy_networks)
    return overview(TITLES, ROWS, *accuracy, cpro_dimensionality, cpro_dimensionality_tests)
