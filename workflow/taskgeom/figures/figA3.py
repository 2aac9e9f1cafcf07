"""Study 1, Figure A3: Adam in place of SGD."""

from functools import partial

from taskgeom.figures.sweeps import overview

TITLES = {
    "adam": "Adam 0.001",
    "adam_wide": "Adam 0.001, large scales",
    "adam_slow": "Adam 0.0001",
    "adam_slow_wide": "Adam 0.0001, large scales",
}
ROWS = dict(zip(TITLES, "EFGH", strict=True))

draw = partial(overview, TITLES, ROWS)
