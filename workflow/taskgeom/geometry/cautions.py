"""Warnings of what a design does not allow."""

import logging
from itertools import product

import numpy as np

from taskgeom.errors import listing
from taskgeom.geometry.dataset import Column, Dataset, Design, Labels
from taskgeom.geometry.exchanges import Exchange, moving, smallest_p
from taskgeom.geometry.noise import CLEAR, p_of_unequal_noise

log = logging.getLogger(__name__)


def warn_of_gaps(design: Design, groups: Column) -> None:
    """Warn of cells that are missing or rare among the trials to train on."""
    if not design.named:
        return
    if design.has_roles:
        names, codes = np.unique(groups.codes[design.trained], return_inverse=True)
        groups = Column(groups.name, codes, [groups.levels[name] for name in names])
        factors = Design(design.named).where(design.trained).factors
        design = Design([factor for factor in factors if np.ptp(factor.codes)])
        for name in (factor.name for factor in factors if factor.name not in design.sizes):
            log.warning("%s has one level in the trials to train on, so its code is n/a.", name)
        if not design.varying_within(codes):  # as where each level has a run of its own
            return
    for factor in design.factors:
        if not (complete := design.complete(factor.name)).all():
            log.warning(
                "%s is confounded: only %d of the %d combinations of the other factors have all "
                "its levels. Its decoding and shattering use those alone.",
                factor.name,
                complete.sum(),
                len(complete),
            )
    within = Design(design.varying_within(groups.codes))
    for name in (name for name in design.sizes if name not in within.sizes):
        log.warning(
            "%s never changes within a %s, so its own code cannot be told from their baselines and "
            "is n/a. It still serves as a context for the other factors.",
            name,
            groups.name,
        )
    if gaps := _gaps(within, groups):
        group, cells = next(iter(gaps.items()))
        log.warning(
            "%s %s lacks %s. Groups with a gap: %s. Each is left out of the scores that it lacks "
            "a class for.",
            groups.name,
            group,
            listing(cells, 4),
            listing(gaps),
        )
    counts = np.unique(design.cells, return_counts=True)[1]
    if 3 * counts.min() < np.median(counts):
        log.warning(
            "The rarest cell has %d trials and the typical one %d. Decoders learn from equally "
            "many of each, so consider leaving the rare level out.",
            counts.min(),
            np.median(counts),
        )


def _gaps(design: Design, groups: Column) -> dict[str, list[str]]:
    """Name the cells that each group lacks, for those that lack any."""
    names = np.array([" × ".join(cell) for cell in product(*(f.levels for f in design.factors))])
    occurs = np.zeros((len(groups.levels), len(names)), dtype=bool)
    occurs[groups.codes, design.cells] = True
    rows = zip(groups.levels, occurs, strict=True)
    return {group: names[~present].tolist() for group, present in rows if not present.all()}


def warn_of_few_orders(design: Design, groups: Labels, exchanges: list[Exchange]) -> None:
    """Say which factors have too few orders for a small p."""
    for factor in Design(design.named).varying_within(groups) if not exchanges[0].jointly else []:
        (exchange,) = moving([[*design.sizes].index(factor.name)], design.codes, exchanges)
        if (floor := smallest_p(factor.codes, exchange)) > 0.01:
            log.warning(
                "%s has so few orders of its labels that no p of its decoding can be much "
                "under %.2g.",
                factor.name,
                floor,
            )


def warn_of_unequal_noise(data: Dataset, source: str) -> None:
    """Warn where a study's protocol leaves a decoder free to call all that is quiet one level."""
    if (p_of_unequal_noise([data]) < CLEAR).any():
        log.warning(
            "%s: some cells are noisier than others. The paper's decoding, CCGP and shattering can "
            "beat chance on that alone.",
            source,
        )
