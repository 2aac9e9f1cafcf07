"""Study 2's measures on a network of study 1.

Three sensory rules stand for the three goals. A trial that the first stimulus settles stands for
low uncertainty, and one that stays open for high. The four motor rules stand for the sessions.
"""

import numpy as np
import pandas as pd

from taskgeom.cpro.measures.common import States, over_time
from taskgeom.cpro.task import RULES
from taskgeom.fmri.measures import generalisation, shattering
from taskgeom.fmri.samples import Sample
from taskgeom.geometry.decoding import Decoder
from taskgeom.twostage.task import COINS

PER_CELL = 8  # in each session, which gives about as many trials as a participant has
STILL = 1e-5  # a unit's SD below this is rounding


def network_geometry(
    states: States, trials: pd.DataFrame, c: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Return ``target timepoint chance value``. Units are z-scored per session, as voxels are."""
    labels = pd.DataFrame(
        {
            "goal": pd.Index(RULES["sensory"][: len(COINS)]).get_indexer(trials["sensory"]),
            "uncertainty": (~trials["closure"]).astype(int),
            "session": pd.factorize(trials["motor"])[0],
        }
    ).query("goal >= 0")
    drawn = labels.groupby([*labels.columns]).sample(PER_CELL, random_state=rng)
    goal, uncertainty, session = drawn.to_numpy().T
    rows, decoder, table = drawn.index.to_numpy(), Decoder(1, rng, c), []
    for timepoint, patterns in over_time(states[:, rows]):
        for own in session == np.unique(session)[:, None]:
            centred, spread = patterns[own] - patterns[own].mean(axis=0), patterns[own].std(axis=0)
            patterns[own] = centred / np.where(spread > STILL, spread, np.inf)
        sample = Sample(patterns, goal, uncertainty, session, rows)
        for measure in (shattering, generalisation):
            table += [{"timepoint": timepoint, **row} for row in measure(decoder, sample, sample)]
    keys = ["target", "timepoint", "chance"]
    return pd.DataFrame(table).groupby(keys, sort=False)["value"].mean().reset_index()
