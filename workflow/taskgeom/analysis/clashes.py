"""The options of `measure_geometry` that do not go together."""

from taskgeom.analysis.measures import names_where
from taskgeom.analysis.table import TABLES
from taskgeom.errors import InputError

# These options need more than a decoder, so each time's patterns must fit into memory.
BEYOND_DECODERS = ("surrogates", "audit", "ceiling", "distances", "features", "trajectories")
OF_CELLS = (*BEYOND_DECODERS, "dichotomies", "conditions")


def refuse_clashes(options: list[str], factors: int, permutations: int, apart: bool) -> None:
    """``options`` name the measures, the details and the other arguments that were asked for."""
    if "both_nulls" in options and not permutations:
        raise InputError(
            "Comparing both nulls needs permutations. Give their number, such as 1000."
        )
    if "null" in options and not permutations:
        raise InputError("The detail null needs permutations. Give their number, such as 1000.")
    if "surrogates" in options and factors < 2:
        raise InputError("Surrogates have a simpler code than the data's, which needs two factors.")
    if "surrogates" in options and "shattering" not in options:
        raise InputError("Surrogates are compared with shattering. Add it to the measures.")
    if not factors and (odd := [o for o in options if o in (*OF_CELLS, "confusion")]):
        raise InputError(f"{odd[0]} needs a factor. Name one, or leave it out.")
    if "test_where" in options and (odd := [option for option in options if option in OF_CELLS]):
        raise InputError(
            f"{odd[0]} does not go with test_where. Ask for it in a call without that."
        )
    if "sizes" in options and (
        odd := [o for o in options if o in (*TABLES, "surrogates", "audit")]
    ):
        raise InputError(f"{odd[0]} does not go with sizes. Ask for it in a call without those.")
    if factors < 2 and {"conditions", "ceiling"} & {*options}:
        raise InputError("The details conditions and ceiling need two factors. Name a second one.")
    served_by = {
        "cross_time": names_where(lambda measure: measure.needs.classifier),
        "folds": names_where(lambda measure: measure.is_accuracy),
    }
    for option, names in served_by.items():
        if option in options and not {*names} & {*options}:
            raise InputError(
                f"{option} needs a classifier's measure. Add {', '.join(names[:-1])} or "
                f"{names[-1]}."
            )
    if "blocks" in options and "group" not in options and not apart:
        raise InputError("Trials that come in blocks are not independent. Give a group too.")
    barred = {
        *names_where(lambda measure: measure.needs.real_trials),
        "group",
        "surrogates",
        "audit",
        "continuous",
        "mask",
    }
    if apart and (odd := [option for option in options if option in barred]):
        raise InputError(
            f"A pseudo-population takes no {odd[0]}, since its trials are put together at random. "
            "Leave that out, or measure each session alone."
        )
