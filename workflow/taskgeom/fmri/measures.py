"""Study 2's measures of one participant's patterns, per ROI, hemisphere and event."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.fmri.events import EVENTS, NO_VOLUME, SUMMARY_EVENTS, event_volumes
from taskgeom.fmri.series import RoiSeries
from taskgeom.geometry.abstraction import cross_condition_generalisation, parallelism
from taskgeom.geometry.decoding import Decoder, Labels, Patterns
from taskgeom.geometry.dichotomies import Dichotomies, list_dichotomies
from taskgeom.twostage.task import COINS, LIKELY


@dataclass(frozen=True)
class Sample:
    """The trials of one goal type, at one event, in one mask."""

    patterns: Patterns  # (trials, voxels)
    goal: Labels  # 0-2, or -1 for any coin
    uncertainty: Labels  # 0 low, 1 high
    session: Labels


Row = dict[str, str | float]  # at least target, value and chance
Measure = Callable[[Decoder, Sample, Sample], Iterable[Row]]  # specific, then non-specific trials


def decoding(decoder: Decoder, specific: Sample, nonspecific: Sample) -> Iterable[Row]:
    """Accuracy for the goal, and for uncertainty under each type of goal."""
    for target, sample, labels, chance in (
        ("goal", specific, specific.goal, 1 / len(COINS)),
        ("uncertainty_specific", specific, specific.uncertainty, 0.5),
        ("uncertainty_nonspecific", nonspecific, nonspecific.uncertainty, 0.5),
    ):
        (accuracy,) = decoder.accuracy(sample.patterns, labels[None], sample.session)
        yield {"target": target, "value": accuracy, "chance": chance}


@cache
def _dichotomies() -> Dichotomies:
    return list_dichotomies({"goal": len(COINS), "uncertainty": len(LIKELY)})


def shattering(decoder: Decoder, specific: Sample, _: Sample) -> Iterable[Row]:
    """Accuracy for each of the 31 dichotomies of goal by uncertainty. Its type is the target."""
    sides, types = _dichotomies()
    cells = specific.goal * len(LIKELY) + specific.uncertainty
    accuracies = decoder.accuracy(specific.patterns, sides[:, cells], specific.session)
    names = np.array([f"{COINS[goal]}-{level}" for goal in COINS for level in LIKELY])
    for side, kind, accuracy in zip(sides, types, accuracies, strict=True):
        yield {
            "target": kind,
            "dichotomy": " ".join(names[side == 1]),
            "value": accuracy,
            "chance": 0.5,
        }


def generalisation(decoder: Decoder, specific: Sample, _: Sample) -> Iterable[Row]:
    """The goal's CCGP across uncertainty, its accuracy within one level, and its parallelism."""
    design = (specific.patterns, specific.goal, specific.uncertainty, specific.session)
    for target, value in cross_condition_generalisation(decoder, *design)._asdict().items():
        yield {"target": target, "value": value, "chance": 0.5}
    cosine = parallelism(*design, decoder.rounds, decoder.rng)
    yield {"target": "parallelism", "value": cosine, "chance": 0.0}


ANALYSES: dict[str, tuple[Measure, Iterable[str]]] = {
    "decoding": (decoding, EVENTS),
    "shattering": (shattering, SUMMARY_EVENTS),
    "generalisation": (generalisation, SUMMARY_EVENTS),
}


def analyse(
    analysis: str,
    series: RoiSeries,
    trials: pd.DataFrame,
    tr: float,
    lag: float,
    rounds: int,
    c: float,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Run one of ANALYSES, leaving one session out, with folds weighted by their volumes."""
    subject = trials["subject"].iloc[0]
    if len(series.lengths) < 2:
        raise InputError(
            f"sub-{subject} has one session, and leaving one out needs two. Move the record away, "
            "or build only pfc_fig1.pdf."
        )
    measure, events = ANALYSES[analysis]
    decoder = Decoder(rounds, rng, c, weights=dict(enumerate(series.lengths, start=1)))
    volumes = event_volumes(trials, series.lengths, tr, lag)
    goal = pd.Index(COINS).get_indexer(trials["goal"])
    uncertainty = pd.Index(LIKELY).get_indexer(trials["uncertainty"])
    session = trials["session"].to_numpy()
    rows = []
    for name, bold in series.rois.items():
        roi, hemisphere = name.rsplit("_", 1)
        for event in events:
            volume = volumes[event].to_numpy()
            samples = [
                Sample(bold[volume[chosen]], goal[chosen], uncertainty[chosen], session[chosen])
                for chosen in (volume != NO_VOLUME) & np.array([goal >= 0, goal < 0])
            ]
            place = {"roi": roi, "hemisphere": hemisphere, "voxels": bold.shape[1], "event": event}
            rows += [{**place, **row} for row in measure(decoder, *samples)]
    return pd.DataFrame(rows).assign(
        subject=subject,
        behaviour=trials["behaviour"].iloc[0],
        bold="simulated" if series.simulated else "real",
    )
