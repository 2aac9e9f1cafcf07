"""One participant of a group: their geometry in each ROI."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.analysis.api import measure_geometry
from taskgeom.io.matching import matched
from taskgeom.io.tables import column, read_user_table
from taskgeom.seeds import stream


def participant_seed(seed: int, subject: str) -> int:
    """Return the seed of a participant's measures, which is the same for ROIs and maps."""
    return int(stream(seed, "geometry", subject).integers(2**31))


def measure_participant(
    patterns: Path,
    labels: Path,
    subject: str,
    seed: int,
    options: Mapping[str, Any],
    conditions: str | None,
    details: Sequence[str] = (),
) -> dict[str, pd.DataFrame]:
    """Call `measure_geometry` with some ``options`` on each mask in a file of `extract_patterns`.

    Returns the table ``geometry`` and any ``details``, with ``subject roi hemisphere bold``. If
    ``conditions`` names a column of the labels, each of its levels is measured apart, and named in
    ``condition``.
    """
    with np.load(patterns) as arrays:
        masks = [name for name in arrays if name != "simulated"]
        bold = "simulated" if arrays["simulated"] else "real"
    where = options.get("where", {})
    selections = {"": where}
    if conditions:
        levels = column(read_user_table(labels), conditions, str(labels)).dropna()
        asked = where.get(conditions, sorted(set(matched(levels, f"{labels}: {conditions}"))))
        selections = {level: where | {conditions: [level]} for level in asked}

    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in ("geometry", *details)}
    for (condition, selection), mask in product(selections.items(), masks):
        given = {**options, "where": selection, "seed": participant_seed(seed, subject)}
        found = measure_geometry(patterns, labels, variable=mask, details=details, **given)
        roi, hemisphere = mask.rsplit("_", 1)
        keys = {"subject": subject, "roi": roi, "hemisphere": hemisphere, "bold": bold}
        keys |= {"condition": condition} if conditions else {}
        for name, table in (found if details else {"geometry": found}).items():
            tables[name].append(table.assign(**keys))
    return {name: pd.concat(parts) for name, parts in tables.items()}
