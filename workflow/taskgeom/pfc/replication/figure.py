"""Study 2's behavioural claims in two cohorts."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.pfc.behaviour.agents import MODELS
from taskgeom.pfc.behaviour.scores import PAIRS
from taskgeom.plotting.intervals import interval_rows, side_by_side
from taskgeom.plotting.style import BLUE, ORANGE, canvas, chance_line, panel, pick

COHORTS = {"first": (BLUE, "o"), "second": (ORANGE, "s"), "pooled": ("black", "D")}
PANELS = {
    "effect": ("The effect of uncertainty", "Low − high uncertainty"),
    "correlation": ("Measures go together", "Pearson r"),
    "lead": ("People against agents", "People − agents"),
}
LABELS = {
    "effect": {
        f"{measure} {part}": f"{measure}\n{name} goal"
        for measure in ("optimality", "consistency")
        for part, name in (("specific", "specific"), ("nonspecific", "non-specific"))
    },
    "correlation": {f"{x} {y}": f"{x} with\n{y}" for x, y in PAIRS},
    "lead": {f"{x} {y}": f"{x}\n{y}" for x in ("versatility", "consistency") for y in MODELS},
}


def draw_replication(replication: pd.DataFrame) -> Figure:
    """The three kinds of claim, and the one effect that stuck transitions bear on."""
    counts = replication.groupby("cohort", sort=False)["n"].max()
    figure = canvas(
        5.0,
        "Means with 95% intervals: t intervals, and for r the percentile bootstrap. Filled: after "
        "the paper's exclusions. Open: nobody excluded. b, c: under specific goals. d: a stuck "
        "participant met three transitions that stayed at 0.9 under high uncertainty, and 'real "
        "transitions' scores them by those. Dotted: no effect.",
    )
    *axes, stuck = figure.subplots(2, 2).flat
    table = replication.assign(key=replication["measure"] + " " + replication["part"])
    kept = {name: (f"{name} (n = {counts[name]})", *style) for name, style in COHORTS.items()}
    whole = {f"{name}, nobody excluded": ("", *style) for name, style in COHORTS.items()}
    for ax, letter, (statistic, (title, unit)) in zip(axes, "abc", PANELS.items(), strict=True):
        rows, labels = pick(table, statistic=statistic), LABELS[statistic]
        side_by_side(ax, rows, "key", labels, "cohort", kept, markersize=3.5)
        side_by_side(ax, rows, "key", labels, "cohort", whole, shift=0.09, mfc="white", ms=3)
        chance_line(ax, 0)
        ax.set_ylabel(unit)
        panel(ax, letter, title, replication)
    axes[0].legend(loc="upper right")
    rows = pick(table, key="optimality nonspecific").set_index("cohort")
    names = {
        cohort: f"{cohort} ({counts[cohort]})"
        for cohort in sorted(rows.index)
        if "nobody" not in cohort
    }
    interval_rows(stuck, rows, "mean", names, "Low − high uncertainty")
    panel(stuck, "d", "Optimality without a specific goal", replication)
    return figure
