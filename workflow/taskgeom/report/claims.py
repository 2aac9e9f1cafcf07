"""The claims of resources/claims.yaml, and the tables that judging them takes."""

from collections.abc import Mapping
from typing import Any

Spec = Mapping[str, Any]

PARTICIPANTS = "pfc_participants"


def in_scope(claims: Spec, scope: str) -> list[Spec]:
    """List the claims of a scope: ``all``, ``main``, study 2's (``pfc``), or any ``sweep``'s."""
    studies = {"sweep": ["cpro"], "pfc": ["pfc"]}.get(scope, ["cpro", "pfc"])
    listed: list[Spec] = [{**claim, "study": study} for study in studies for claim in claims[study]]
    # Training accuracy is plotted in A1, but stated in the main text.
    appendix = tuple(f"A{number}" for number in range(2, 9))
    return [claim for claim in listed if scope == "all" or not claim["figure"].startswith(appendix)]


def protocol_table(sweep: str) -> str:
    """Name the table that says how a sweep departs from the paper."""
    return "cpro_accuracy" if sweep == "main" else f"{sweep}/cpro_accuracy"


def tables_read(claims: list[Spec]) -> list[str]:
    """Name the tables that some claims are judged by."""
    names = {check["table"] for claim in claims for check in claim.get("checks", [])}
    for claim in claims:
        for basis in claim.get("rests_on", []):
            names.add(protocol_table(basis) if claim["study"] == "cpro" else PARTICIPANTS)
    return sorted(names)
