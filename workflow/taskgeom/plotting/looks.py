"""The label, unit and panel of each kind of row."""

import re

import pandas as pd

from taskgeom.analysis.measures import ACCURACY, MEASURES, Look
from taskgeom.errors import InputError, listing
from taskgeom.plotting.style import short

SURROGATES, AUDIT = "Against surrogates", "Audit of confounds"
CONTROLS = {  # the rows that are no measures
    "surrogate": Look(label="Shattering", unit=ACCURACY, panel=SURROGATES, range=(0, 1)),
    "confound": Look(label="From the confound", unit=ACCURACY, panel=AUDIT, range=(0, 1)),
    "balanced": Look(label="Balanced", unit=ACCURACY, panel=AUDIT, range=(0, 1)),
    "thinned": Look(label="Thinned", unit=ACCURACY, panel=AUDIT, range=(0, 1)),
}


def all_looks() -> dict[str, Look]:
    """Return those of the measures and the controls, by name."""
    return {**MEASURES, **CONTROLS}


def look_of(name: object) -> Look:
    """Return the label, unit, panel and range of what a table's column ``measure`` names."""
    looks = all_looks()
    if name not in looks:
        raise InputError(
            f"{name} is not a measure of taskgeom's, so it has no label or unit. Leave its rows "
            f"out, or name one of {listing(looks, len(looks))}."
        )
    return looks[str(name)]


def row_labels(rows: pd.DataFrame) -> list[str]:
    """Name each row by its measure and target."""
    sides = (re.split(r"( [|−] )", str(target), maxsplit=1) for target in rows["target"])
    targets = ("".join(map(short, parts)) for parts in sides)  # each side of a pair keeps its start
    return [
        look.label if target == "all" else f"{look.label}: {target}"
        for look, target in zip(map(look_of, rows["measure"]), targets, strict=True)
    ]


def units_of_panel(title: str) -> str:
    """Label an axis that several measures share."""
    first, *others = dict.fromkeys(
        look.unit for look in all_looks().values() if look.panel == title
    )
    return ", or ".join([first, *(unit[0].lower() + unit[1:] for unit in others)])
