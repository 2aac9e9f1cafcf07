"""Study 1, Figure A4: the context at the first timepoint only."""

from functools import partial

from taskgeom.figures.sweeps import overview

TITLES = {
    "brief": "Brief context, SGD",
    "brief_large": "Brief context, larger and longer",
    "brief_adam": "Brief context, Adam",
}
ROWS = {"brief": "DEFG", "brief_adam": "HIJK"}

draw = partial(overview, TITLES, ROWS)
