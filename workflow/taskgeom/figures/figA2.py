"""Study 1, Figure A2: smaller and larger networks."""

from functools import partial

from taskgeom.figures.sweeps import overview

TITLES = {"units_64": "64 units", "units_256": "256 units"}
ROWS = {"units_64": "CDEF", "units_256": "GHIJ"}

draw = partial(overview, TITLES, ROWS)
