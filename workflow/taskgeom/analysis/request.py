"""What a user asks for: which columns mean what, and which measures to take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from taskgeom.analysis import arguments
from taskgeom.analysis.arguments import Given, name_of, names_of
from taskgeom.analysis.measures import MEASURES, Targets
from taskgeom.analysis.models import OF_DESIGN
from taskgeom.analysis.plan import ASSUMPTIONS
from taskgeom.errors import InputError, listing


@dataclass(frozen=True, kw_only=True)
class Request:
    """Which columns mean what. These are `measure_geometry`'s arguments, checked."""

    factors: list[str]
    group: str | None
    where: Mapping[str, Sequence[Any]]
    folds: int = 5
    seed: int = 0
    variable: str | None = None
    blocks: str | None = None
    derived: Sequence[str] = ()
    dichotomies: bool = False
    audit: Sequence[str] = ()
    times: Any = None
    standardise: bool = True
    cross_time: bool = False
    assume: Mapping[str, bool] = field(default_factory=dict)
    test_where: Mapping[str, Sequence[Any]] | None = None
    continuous: Sequence[str] = ()
    models: Any = None
    by_region: bool = False  # whether the features are measured a few at a time

    @property
    def of_design(self) -> list[str]:
        """The factors, and any group."""
        return [*self.factors, self.group] if self.group else self.factors

    @property
    def needed(self) -> list[str]:
        """The columns in which a trial must have a value."""
        names = (*self.factors, self.group, self.blocks, *self.derived, *self.continuous)
        return [name for name in names if name is not None]


def request_of(
    factors: Any,
    group: Any,
    measures: Any,
    where: Any,
    test_where: Any,
    continuous: Any,
    models: Any,
    derived: Any,
    assume: Any,
) -> tuple[Request, list[str]]:
    """Check the arguments that tables and maps share, and name the measures to take."""
    factors = [] if factors is None else names_of("factors", factors)
    continuous, derived = names_of("continuous", continuous), names_of("derived", derived)
    if not (factors or (continuous and not derived)):
        raise InputError("There are 0 factors. Name a factor, or a continuous variable.")
    tests = arguments.selection_of(test_where, "test_where") or None
    given = Given(len(factors), bool(continuous), models is not None, tests is not None)
    chosen = arguments.measures_of(measures, given)
    if any(Targets.MODELS in MEASURES[name].targets for name in chosen):
        models = OF_DESIGN if models is None else models
    elif models is not None and measures is None:
        raise InputError("models are for the measure rsa, which needs a factor and no test_where.")
    else:
        models = None
    request = Request(
        factors=factors,
        group=None if group is None else name_of("group", group),
        where=arguments.selection_of(where),
        test_where=tests,
        continuous=continuous,
        models=models,
        derived=derived,
        assume=_assumptions_of(assume),
    )
    return request, chosen


def _assumptions_of(assume: Any) -> dict[str, bool]:
    if not isinstance(assume, Mapping | None):
        raise InputError(f"assume is {assume!r:.60}. Give a dict, like {{'slow_noise': False}}.")
    given = dict(assume or {})
    if odd := [name for name in given if name not in ASSUMPTIONS]:
        raise InputError(f"assume has no {odd[0]}. It takes {listing(ASSUMPTIONS, 9)}.")
    arguments.require_switches(**{f"assume: {name}": value for name, value in given.items()})
    return {name: bool(value) for name, value in given.items() if value is not None}
