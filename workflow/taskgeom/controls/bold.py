"""The controls that need BOLD: how each measures a participant, and sums up the group."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from taskgeom.controls import audit, codes, nulls
from taskgeom.fmri.events import SUMMARY_EVENTS
from taskgeom.fmri.samples import Measure, Row, Sample, Scan, tabulate
from taskgeom.geometry.decoding import Decoder

KEYS = {"nulls": [*nulls.KEYS, "draw"], "codes": codes.KEYS, "audit": audit.KEYS}


def control_scan(
    control: str, scan: Scan, permutations: int, rounds: int, c: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Run one of KEYS. Values are means over hemispheres, and over the events from S1 to fix'."""
    weights = scan.weights

    def coded(specific: Sample, nonspecific: Sample, rng: np.random.Generator) -> Iterable[Row]:
        return codes.codes(Decoder(rounds, rng, c, weights, quiet=True), specific, nonspecific)

    measure: Measure = coded
    if control == "nulls":
        measure = nulls.under_nulls(nulls.labellings(scan.trials, permutations, rng), c, weights)
    elif control == "audit":
        measure = audit.with_balance(audit.confound_codes(scan.trials), rounds, c, weights)
    table = tabulate(measure, scan, SUMMARY_EVENTS, rng)
    means = table.groupby(["subject", *KEYS[control]], sort=False)["value"].mean()
    return means.reset_index().assign(**scan.provenance)


def control_group(
    control: str, participants: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Sum up the stacked tables of `control_scan`."""
    if control == "nulls":
        return nulls.permutation_tests(participants, rng)
    return (codes.against_surrogates if control == "codes" else audit.retained)(participants)
