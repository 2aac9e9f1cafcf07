"""The claims of resources/claims.yaml, and the tables that judging them takes."""

from collections.abc import Mapping
from typing import Any

Spec = Mapping[str, Any]

PARTICIPANTS = "pfc_participants"
SMOKE_EPOCHS = 50  # with fewer, networks have not learnt the task, and lazy ones often lead


def in_scope(claims: Spec, scope: str) -> list[Spec]:
    """List the claims of a scope.

    That is ``all``, those of the ``main`` texts, study 2's (``pfc``), those of study 1's main text
    for any ``sweep``, or those that its main ``networks`` can decide.
    """
    studies = {"sweep": ["cpro"], "networks": ["cpro"], "pfc": ["pfc"]}.get(scope, ["cpro", "pfc"])
    listed: list[Spec] = [{**claim, "study": study} for study in studies for claim in claims[study]]
    if scope == "networks":
        return [claim for claim in listed if claim["rests_on"] == ["main"]]
    # Training accuracy is plotted in A1, but stated in the main text.
    appendix = tuple(f"A{number}" for number in range(2, 9))
    return [claim for claim in listed if scope == "all" or not claim["figure"].startswith(appendix)]


def is_significance(check: Spec) -> bool:
    """Say whether a check reads a p- or q-value."""
    return bool({"p", "q"} & set(check.get("column", "").split("_")))


def operands(check: Spec) -> list[Spec]:
    """Return a check, and what it subtracts, if anything."""
    return [check, {**check, **check["minus"]}] if "minus" in check else [check]


def direction_checks(claim: Spec) -> list[Spec]:
    """Return the checks of a claim's ``direction``. By default they are its one-sided bounds."""
    signs = [c for c in claim["checks"] if c.keys() & {"above", "below"} and not is_significance(c)]
    return [{"label": "", **check, "average": True} for check in claim.get("direction", signs)]


def protocol_table(sweep: str) -> str:
    """Name the table that says how a sweep departs from the paper."""
    return "cpro_accuracy" if sweep == "main" else f"{sweep}/cpro_accuracy"


def every_check(claims: list[Spec]) -> list[Spec]:
    """List all that selects rows for some claims, for their verdicts or their directions."""
    checks = [c for claim in claims for key in ("checks", "direction") for c in claim.get(key, [])]
    return [operand for check in checks for operand in operands(check)]


def tables_read(claims: list[Spec]) -> list[str]:
    """Name the tables that some claims are judged by."""
    names = {check["table"] for check in every_check(claims)}
    for claim in claims:
        for basis in claim.get("rests_on", []):
            names.add(protocol_table(basis) if claim["study"] == "cpro" else PARTICIPANTS)
    return sorted(names)
