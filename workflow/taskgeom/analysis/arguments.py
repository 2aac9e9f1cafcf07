"""Checks on the arguments of the public functions."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from taskgeom.analysis.measures import MEASURES, Measure, Targets, families, names_where
from taskgeom.errors import InputError, suggestion

MAX_ROUNDS, MAX_PERMUTATIONS, MAX_FOLDS, MAX_C = 1000, 100_000, 1000, 1e6


def name_of(argument: str, value: Any) -> str:
    """Return the name of a column or a region."""
    if isinstance(value, float | np.floating) and value.is_integer():  # as an atlas's labels are
        value = int(value)
    if not isinstance(value, str | Integral):  # pandas numbers the columns that have no name
        raise InputError(f"{argument} takes names, and not a {type(value).__name__}. Give a name.")
    return str(value)


def names_of(argument: str, values: Any) -> list[str]:
    """Return one name or several, as a list."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [name_of(argument, value) for value in (values if several else [values])]


def choices_of(kind: str, asked: Any, options: Sequence[str]) -> list[str]:
    """Return some of the ``options``, whatever their case."""
    names = names_of(f"{kind}s", asked)
    if odd := [name for name in names if name.lower() not in options]:
        raise InputError(f"{odd[0]} is not a {kind}. {suggestion(odd[0], options, len(options))}")
    return [*dict.fromkeys(name.lower() for name in names)]


class Given(NamedTuple):
    """What there is to measure."""

    factors: int
    continuous: bool = False
    models: bool = False
    test_where: bool = False

    def lacks(self, measure: Measure) -> str | None:
        """Say why a measure cannot be taken, if so."""
        continuous = Targets.CONTINUOUS in measure.targets
        if continuous and not self.continuous:
            return "needs a continuous variable. Name one"
        if measure.of_labels and self.factors + continuous < 1 + measure.needs.two_factors:
            two = measure.needs.two_factors and not continuous
            return "needs two factors. Name another" if two else "needs a factor. Name one"
        if self.test_where and not measure.follows_roles:
            return "does not go with test_where. Measure it in a call without that"
        return None


def measures_of(asked: Any, given: Given) -> list[str]:
    """Name the measures that were asked for, or with None the usual ones for what is given."""
    if asked is None:
        return names_where(
            lambda measure: (
                measure.by_default
                and not given.lacks(measure)
                and (given.models or Targets.MODELS not in measure.targets)
            )
        )
    meanings = {name: [name] for name in MEASURES} | families()
    words = choices_of("measure", asked, [*meanings])
    chosen = [name for word in words for name in meanings[word]]
    if not chosen:
        raise InputError("The list of measures is empty. Name one, or leave it out for all.")
    for name in chosen:
        if lack := given.lacks(MEASURES[name]):
            raise InputError(f"{name} {lack}, or leave it out.")
    return chosen


def sizes_of(sizes: Any) -> list[int]:
    """Return numbers of features, each once and rising."""
    sizes = [] if sizes is None else [*sizes] if np.iterable(sizes) else [sizes]
    for size in sizes:
        require_count("Each of sizes", size, 1, 10**6)
    return sorted({*map(int, sizes)})


def selection_of(where: Any, argument: str = "where") -> dict[str, list[Any]]:
    """Return the values to keep of each column."""
    if not isinstance(where, Mapping | None):
        raise InputError(f"{argument} is {where!r:.60}. Give a dict, like {{'kind': ['face']}}.")
    return {
        str(name): [*values] if np.iterable(values) and not isinstance(values, str) else [values]
        for name, values in (where or {}).items()
    }


def classifier_of(classifier: Any, c: Any, seed: int) -> Any:
    """Return a copy of a scikit-learn classifier whose draws are seeded, or None for our SVM."""
    if not (is_number(c) and 0 < float(c) <= MAX_C):
        raise InputError(f"C must be a number above 0 and up to {MAX_C:,.0f}, not {c!r}.")
    if classifier is None:
        return None
    from sklearn.base import BaseEstimator, clone
    from sklearn.utils import all_estimators, get_tags

    if c != 1:
        raise InputError("C belongs to taskgeom's own SVM. Set it on your classifier instead.")
    if isinstance(classifier, str):
        known = dict(all_estimators("classifier"))
        if classifier not in known:
            raise InputError(
                f"scikit-learn has no classifier {classifier}. {suggestion(classifier, known)}"
            )
        classifier = known[classifier]
    try:
        estimator = classifier() if isinstance(classifier, type) else clone(classifier)
    except TypeError as error:
        raise InputError(f"classifier: {error}. Give one like LogisticRegression().") from None
    if not hasattr(estimator, "predict"):
        raise InputError(f"classifier: {estimator!r:.60} cannot predict. End it with a classifier.")
    kind = get_tags(estimator).estimator_type if isinstance(estimator, BaseEstimator) else None
    if kind not in ("classifier", None):
        raise InputError(
            f"classifier: {estimator!r:.60} is a {kind}, and cannot predict levels. Give a "
            "classifier, such as RidgeClassifier()."
        )
    unset = [
        key
        for key, value in estimator.get_params().items()
        if key.endswith("random_state") and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unset, seed % 2**32))


def is_number(value: Any, kind: type = Real) -> bool:
    """Python counts True as 1, which nobody means here."""
    return isinstance(value, kind) and not isinstance(value, bool)


def require_switches(**switches: Any) -> None:
    """Refuse such a value as "no", which Python counts as true."""
    for name, value in switches.items():
        if not (value is None or (np.ndim(value) == 0 and value in (0, 1))):
            raise InputError(f"{name} must be True or False, not {value!r:.60}.")


def require_count(name: str, value: Any, least: int, most: int) -> None:
    """Refuse what is no whole number in a range."""
    if not (is_number(value, Integral) and least <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def require_jobs(n_jobs: Any) -> None:
    """Refuse what joblib would."""
    if not (n_jobs is None or (is_number(n_jobs, Integral) and n_jobs != 0)):
        raise InputError(f"n_jobs must be a number of cores, or -1 for all, not {n_jobs!r}.")
