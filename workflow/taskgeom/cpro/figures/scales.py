"""The networks behind Figure 3's regression, across and within their initial scales."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.cpro.figures.panels import sweep_canvas
from taskgeom.cpro.task import N_RESPONSES
from taskgeom.plotting.style import pick
from taskgeom.regimes.panels import across_and_within


def draw_fig3_scales(
    cpro_accuracy: pd.DataFrame,
    cpro_accuracy_networks: pd.DataFrame,
    cpro_regressions_networks: pd.DataFrame,
    controls_slopes: pd.DataFrame,
) -> Figure:
    """Draw held-out accuracy against global dimensionality at the response."""
    at_response = {"feature": "global", "timepoint": "Resp"}
    networks = pick(cpro_accuracy_networks, split="test").merge(
        pick(cpro_regressions_networks, **at_response), on=["scale", "seed"]
    )
    points = networks.set_index("scale")[["value", "accuracy"]].dropna()
    fits = pick(controls_slopes, **at_response).set_index("scope")
    figure = sweep_canvas(
        3.1,
        f"{len(points)} networks. Lines: least squares. A slope is the change in accuracy (0-1) "
        "per SD of all networks' dimensionality, with its 95% interval. Dimensionality is the "
        "paper's participation ratio, of unsquared singular values. Dotted: chance in A, and the "
        "scale's mean in B.",
        cpro_accuracy,
    )
    across_and_within(figure, points, fits, 1 / N_RESPONSES, "Resp")
    return figure
