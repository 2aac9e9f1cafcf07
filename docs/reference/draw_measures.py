"""Draw the sketches of measures.md: python docs/reference/draw_measures.py"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

BLUE, ORANGE = "#0072B2", "#E69F00"
ADDITIVE = np.array([[0, 0], [2, 0.3], [0.4, 1.8], [2.4, 2.1]])
MIXED = np.array([[0, 0], [2, 0.3], [2.2, 2.0], [0.3, 1.8]])
TITLES = {
    "Decoding": "A boundary separates the colours.",
    "CCGP": "Learnt on squares, it works on circles.",
    "Parallelism": "Colour points one way for both shapes.",
    "Shattering": "Other splits of the cells are tried too.",
    "Interaction": "Colour's effect depends on the shape.",
    "Dimensionality": "The trials spread along few directions.",
}

rng, figure = np.random.default_rng(0), Figure((9, 5.2), layout="constrained")
for ax, (title, note) in zip(figure.subplots(2, 3).flat, TITLES.items(), strict=True):
    means = MIXED if title == "Interaction" else ADDITIVE
    if title == "Dimensionality":
        means = np.outer([0, 0.8, 1.5, 2.3], [1, 0.8])
    for cell, mean in enumerate(means):
        colour, hollow = (BLUE, ORANGE)[cell % 2], title == "CCGP" and cell > 1
        trials = mean + 0.16 * rng.standard_normal((10, 2))
        face = "none" if hollow else colour
        ax.scatter(*trials.T, 18, marker="so"[cell // 2], edgecolors=colour, facecolors=face)
    if title in ("Decoding", "CCGP"):
        ax.plot([0.9, 1.5], [-0.5, 2.6], "k--", lw=1)
    elif title == "Shattering":
        ax.plot([-0.4, 2.9], [0.8, 1.3], "k--", [0.9, 2.9], [2.6, 0.6], "k--", lw=1)
    else:
        pairs = [means[[0, 3]]] if title == "Dimensionality" else means.reshape(2, 2, 2)
        for start, end in pairs:
            ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "lw": 1.4})
    ax.set(xticks=[], yticks=[], xlim=(-0.6, 3), ylim=(-0.6, 2.7))
    ax.set(xlabel="Feature 1", ylabel="Feature 2")
    ax.set_title(f"{title}\n{note}", loc="left", fontsize=10)
figure.savefig(Path(__file__).parent / "measures.png", dpi=108)
