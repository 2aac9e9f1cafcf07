"""How much data is measured. The limits hold for the trials that are chosen, and not for a file."""

import logging
from collections.abc import Sequence
from math import prod

from taskgeom.analysis.measures import MEASURES
from taskgeom.errors import InputError, listing

log = logging.getLogger(__name__)

MAX_TRIALS, MAX_FEATURES, MAX_TIMES = 100_000, 1_000_000, 5_000
MAX_PER_FEATURE = 50_000_000  # trials times times, which are read together
# A decoder holds one time's patterns, and a square matrix of their shorter side.
MAX_PER_TIME, MAX_SHORTER_SIDE = 500_000_000, 16_384
# All else takes one time's patterns in double precision, and decomposes them.
MAX_HELD, MAX_DECOMPOSED = 200_000_000, 5_000

Shape = Sequence[int]  # trials, features and any times


def check_size(shape: Shape, source: str, by_region: bool = False) -> None:
    """Refuse what is past the limits. ``by_region``, only a few features are measured together."""
    trials, features, times = (*shape, 1)[:3]
    limits = [
        (trials, MAX_TRIALS, "trials"),
        (features, MAX_FEATURES, "features"),
        (times, MAX_TIMES, "times"),
        (trials * times, MAX_PER_FEATURE, "values of a feature"),
    ]
    if not by_region:
        limits += [
            (trials * features, MAX_PER_TIME, "values at one time"),
            (min(trials, features), MAX_SHORTER_SIDE, "trials or features, whichever are fewer"),
        ]
    for size, limit, what in limits:
        if size > limit:
            raise InputError(
                f"{source} has the shape {tuple(map(int, shape))} in the chosen trials, and the "
                f"limit is {limit:,} {what}. Give trials × features, and fewer of them."
            )


def check_held(values: int, source: str) -> None:
    """Refuse too many values of sessions, which are all held in memory."""
    if values > MAX_HELD:
        raise InputError(
            f"{source} have {values:,} values, and the limit is {MAX_HELD:,}. Give fewer times or "
            "trials, or measure each session alone."
        )


def fitting(measures: list[str], by_default: bool, options: list[str], shape: Shape) -> list[str]:
    """Return the measures that can be taken of (trials, features), or refuse those that were named.

    ``options`` name what else was asked for that needs more than a decoder.
    """
    if prod(shape) <= MAX_HELD and min(shape) <= MAX_DECOMPOSED:
        return measures
    barred = [name for name in measures if not MEASURES[name].needs.classifier]
    limit = (
        f"is past the limit of {MAX_HELD:,} values at one time, or of {MAX_DECOMPOSED:,} trials or "
        "features, whichever are fewer"
    )
    size = " × ".join(f"{side:,}" for side in shape)
    if refused := options + ([] if by_default else barred):
        raise InputError(f"For {refused[0]}, {size} {limit}. Leave it out, or give fewer.")
    log.warning("Left out %s, for which %s %s.", listing(barred), size, limit)
    return [name for name in measures if name not in barred]
