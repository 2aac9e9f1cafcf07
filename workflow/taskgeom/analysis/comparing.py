"""`compare`: the tests of a group, on its tables or on its maps."""

from collections.abc import Mapping, Sequence
from typing import Any

from taskgeom.analysis.arguments import MAX_PERMUTATIONS, require_count
from taskgeom.analysis.contrasts import compare_tables, stacked
from taskgeom.errors import InputError
from taskgeom.maps import Maps

FEWEST_PERMUTATIONS = 19  # the fewest permutations that can give p = 0.05


def compare(
    table: Any,
    between: str | None = None,
    subject: str = "subject",
    by: str | Sequence[str] | None = None,
    *,
    permutations: int = 5000,
    seed: int = 0,
) -> Any:
    """Test each measure across participants, in their tables or in their maps.

    Tables get two-tailed t-tests of value less chance. Parallelism and interaction are tested
    against chance by their column ``statistic``, which every participant has. Their values, and
    ``code_dimensionality``, are averaged and compared only if 80% of the participants have one. The
    dimensionality of the trials is never tested. Maps get a one-tailed test against chance, which
    holds the family-wise error over each map's voxels.

    Args:
        table: The participants' tables of `measure_geometry`, one below the other. Or a dict from
            each participant to their result of `measure_geometry` or `map_geometry`. Results with
            ``rsa`` and the details ``distances`` also get the two bounds of a noise ceiling.
        between: A column, such as the region, a condition, a group of participants, or ``target``
            for models. Each two of its values are compared: in pairs if participants have both, and
            otherwise by Welch's test. Without it, the test is against chance.
        subject: The column that tells the participants apart.
        by: Further columns whose values are tested apart. By default ``time``, ``test_time``,
            ``parcel``, ``size``, and each column of text that varies within a participant.
        permutations: For maps, how often the participants' signs are flipped.
        seed: Seeds those flips.

    Returns:
        ``measure target``, the columns of ``by``, and with ``between`` the ``first`` and ``second``
        of a pair. Then come the ``mean`` difference, its 95% interval ``low high``, ``n t p``, and
        ``q``, which is Benjamini and Hochberg's over all rows of one measure and target. For maps,
        a dict from ``(measure, target)`` to three images: ``mean`` less chance, ``t``, and the
        corrected ``p``.

    Raises:
        InputError: If the two sides of a comparison decode different numbers of levels, or if maps
            are on different grids.

    Example:
        >>> import pandas as pd
        >>> from taskgeom import compare
        >>> rows = {"subject": [1, 2, 3] * 2, "roi": ["V1"] * 3 + ["OFC"] * 3, "chance": 0.5}
        >>> rows |= {"measure": "ccgp", "target": "goal", "value": [0.7, 0.8, 0.9, 0.6, 0.6, 0.6]}
        >>> compare(pd.DataFrame(rows), between="roi")[["first", "second", "mean", "p"]].round(2)
          first second  mean     p
        0    V1    OFC   0.2  0.07
    """
    results = [*table.values()] if isinstance(table, Mapping) else [table]
    if not any(isinstance(result, Maps) for result in [table, *results]):
        return compare_tables(stacked(table, subject), between, subject, by)
    from taskgeom.analysis.group_maps import group_maps  # nilearn takes seconds to import

    if isinstance(table, Maps) or not all(isinstance(result, Maps) for result in results):
        raise InputError(
            "Give maps as a dict from each participant to their map_geometry's result."
        )
    if between or by:
        raise InputError("Maps are tested against chance. To compare parcels, give their tables.")
    require_count("permutations", permutations, FEWEST_PERMUTATIONS, MAX_PERMUTATIONS)
    require_count("seed", seed, 0, 2**63)
    return group_maps({str(name): maps for name, maps in table.items()}, permutations, seed % 2**32)
