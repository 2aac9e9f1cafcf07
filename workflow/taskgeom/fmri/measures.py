"""What linear decoders read from one participant's patterns."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.fmri.cells import CELLS, dichotomies
from taskgeom.fmri.events import SUMMARY_EVENTS
from taskgeom.fmri.samples import Row, Sample, Scan, tabulate
from taskgeom.geometry.abstraction import cross_condition_generalisation
from taskgeom.geometry.decoding import Decoder
from taskgeom.geometry.parallelism import parallelism_within_groups
from taskgeom.twostage.task import COINS, LIKELY


def decoding(decoder: Decoder, specific: Sample, nonspecific: Sample) -> Iterable[Row]:
    """Accuracy for the goal, and for uncertainty under each type of goal."""
    for target, sample, labels, chance in (
        ("goal", specific, specific.goal, 1 / len(COINS)),
        ("uncertainty_specific", specific, specific.uncertainty, 0.5),
        ("uncertainty_nonspecific", nonspecific, nonspecific.uncertainty, 0.5),
    ):
        (accuracy,) = decoder.accuracy(sample.patterns, labels[None], sample.session)
        yield {"target": target, "value": accuracy, "chance": chance}


def shattering(decoder: Decoder, specific: Sample, _: Sample) -> Iterable[Row]:
    """Accuracy for each of the 31 dichotomies of goal by uncertainty. Its type is the target."""
    table = dichotomies()
    labels = table[CELLS].to_numpy()[:, specific.goal * len(LIKELY) + specific.uncertainty]
    accuracies = decoder.accuracy(specific.patterns, labels, specific.session)
    for name, kind, accuracy in zip(table["dichotomy"], table["type"], accuracies, strict=True):
        yield {"target": kind, "dichotomy": name, "value": accuracy, "chance": 0.5}


def generalisation(decoder: Decoder, specific: Sample, _: Sample) -> Iterable[Row]:
    """The goal's CCGP across uncertainty, its accuracy within each level, and its parallelism."""
    design = (specific.patterns, specific.goal, specific.uncertainty, specific.session)
    ccgp, within = cross_condition_generalisation(decoder, *design)
    levels = {f"within_{level}": value for level, value in zip(LIKELY, within, strict=True)}
    for target, value in {"ccgp": float(ccgp), "within": within.mean(), **levels}.items():
        yield {"target": target, "value": value, "chance": 0.5}
    cosine = parallelism_within_groups(*design, decoder.rounds, decoder.rng, decoder.weights)
    yield {"target": "parallelism", "value": cosine, "chance": 0.0}


ANALYSES: dict[str, Callable[[Decoder, Sample, Sample], Iterable[Row]]] = {
    measure.__name__: measure for measure in (decoding, shattering, generalisation)
}


def analyse(
    analysis: str,
    scan: Scan,
    rounds: int,
    c: float,
    rng: np.random.Generator,
    events: Iterable[str] = SUMMARY_EVENTS,
) -> pd.DataFrame:
    """Run one of ANALYSES, leaving one session out."""
    if len(scan.series.lengths) < 2:
        raise InputError(
            f"sub-{scan.subject} has one session, and leaving one out needs two. Move the record "
            "away, or build only pfc_fig1.pdf."
        )
    weights = scan.weights

    def measure(specific: Sample, nonspecific: Sample, rng: np.random.Generator) -> Iterable[Row]:
        return ANALYSES[analysis](Decoder(rounds, rng, c, weights), specific, nonspecific)

    return tabulate(measure, scan, events, rng)
