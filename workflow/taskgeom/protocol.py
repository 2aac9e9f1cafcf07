"""How the run behind a claim or conclusion departs from the full protocol."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from taskgeom.claims import PARTICIPANTS, Spec, protocol_table
from taskgeom.provenance import simulated_parts

PUBLISHED_PARTICIPANTS = 20


def protocol_of(
    claim: Spec, tables: Mapping[str, pd.DataFrame], protocol: Spec, config: Spec
) -> str:
    """Return ``full``, or the departures in what the claim ``rests_on`` and in its ``settings``."""
    reduced = []
    for basis in claim["rests_on"]:
        if claim["study"] == "cpro":
            reduced += _sweep_departures(basis, tables)
        else:
            reduced += _departures(protocol[basis], config)
            reduced += _cohort(tables[PARTICIPANTS]) if basis == "behaviour" else []
    return "; ".join(reduced + _departures(claim.get("settings", {}), config)) or "full"


def _sweep_departures(sweep: str, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    text = tables[protocol_table(sweep)]["protocol"].iloc[0]
    return [] if text == "full" else [text if sweep == "main" else f"{sweep}: {text}"]


def _departures(settings: Spec, config: Spec) -> list[str]:
    departures = []
    for key, full in settings.items():
        ours: Any = config
        for part in key.split("."):
            ours = ours[part]
        if ours != full:
            if isinstance(ours, dict | list):
                departures.append(f"{key} {' '.join(ours)}")
            else:
                departures.append(f"{key} {ours} (full: {full})")
    return departures


def _cohort(participants: pd.DataFrame) -> list[str]:
    included = participants["included"].sum()
    if simulated_parts(participants):
        return [f"{included} simulated participants"]
    if not participants["published"].all() or included != PUBLISHED_PARTICIPANTS:
        return [f"{included} participants, not the paper's cohort"]
    return []
