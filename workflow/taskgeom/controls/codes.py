"""What kind of code a shattering profile shows, and whether the goal's code is abstract."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from taskgeom.fmri.measures import shattering
from taskgeom.fmri.samples import Row, Sample
from taskgeom.geometry.decoding import Decoder
from taskgeom.geometry.design import Column, Design
from taskgeom.geometry.interaction import interaction
from taskgeom.geometry.parallelism import parallelism_between_groups
from taskgeom.geometry.surrogates import simpler_models, surrogate
from taskgeom.stats.group import estimate, with_differences
from taskgeom.stats.ratio import EQUIVALENT, equivalence
from taskgeom.twostage.task import COINS, LIKELY

MODELS = simpler_models({"goal": len(COINS), "uncertainty": len(LIKELY)})
KEYS = ["roi", "target", "source", "chance"]
COMPARISONS = (("ccgp", "goal"), ("ccgp", "within"), ("parallelism", "ceiling"))


def codes(decoder: Decoder, specific: Sample, _: Sample) -> Iterable[Row]:
    """Shatter the ``data`` and a surrogate of each of MODELS, and measure the data's interaction.

    ``parallelism`` is taken between sessions here, as is its ``ceiling``: the cosine that a goal's
    direction has with itself, at one level of uncertainty.
    """
    patterns, session = specific.patterns, np.unique(specific.session, return_inverse=True)[1]
    design = Design(
        [
            Column("goal", specific.goal, [*map(str, COINS)]),
            Column("uncertainty", specific.uncertainty, [*LIKELY]),
        ],
        Column("session", session, [str(number) for number in np.unique(specific.session)]),
    )
    cells = design.cells(design.codes)
    sources = {"data": patterns} | {
        name: surrogate(patterns, model[cells], session, decoder.rng)
        for name, model in MODELS.items()
    }
    for source, own in sources.items():
        sample = replace(specific, patterns=own)
        yield from (row | {"source": source} for row in shattering(decoder, sample, sample))
    cosines = parallelism_between_groups(patterns, specific.goal, specific.uncertainty, session)
    for target, value in (
        ("interaction", interaction(patterns, design, cells[None]).share[0]),
        *zip(("parallelism", "ceiling"), map(float, cosines), strict=True),
    ):
        yield {"target": target, "source": "data", "value": value, "chance": 0.0}


def against_surrogates(participants: pd.DataFrame) -> pd.DataFrame:
    """Estimate each value's excess over chance, and the data's over each surrogate."""
    table = participants[["subject", *KEYS]].assign(value=participants.eval("value - chance"))
    return estimate(with_differences(table, "source", *(("data", name) for name in MODELS)), KEYS)


def equivalences(participants: pd.DataFrame) -> pd.DataFrame:
    """Test, per ROI, whether the first of each of COMPARISONS is as far above chance as the second.

    ``participants`` has one ``value`` and ``chance`` per ``roi target subject``.
    """
    excess = participants.set_index(["roi", "target", "subject"]).eval("value - chance")
    return pd.DataFrame(
        {"roi": roi, "comparison": f"{x} / {y}"} | equivalence(own[roi][x], own[roi][y])
        for roi, own in excess.groupby("roi", sort=False)
        for x, y in COMPARISONS
    ).assign(margin_low=EQUIVALENT[0], margin_high=EQUIVALENT[1])
