"""The measures that `measure_geometry` offers, each as one record.

Tables, maps, tests, intervals, figures, the command line and the calibration all read `MEASURES`.
Figures and group tables are made without numba, so nothing here may import the SVM.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np

from taskgeom.geometry.dataset import Dataset, Design, Values
from taskgeom.geometry.decoding import Classifier, ccgp, decoding, shattering
from taskgeom.geometry.dimensionality import code_dimensionality, dimensionality
from taskgeom.geometry.interaction import corrected_share, interaction
from taskgeom.geometry.parallelism import best_pairing, corrected_parallelism, parallelism
from taskgeom.geometry.regression import regression, regression_across
from taskgeom.geometry.rsa import rsa

ACCURACY = "Balanced accuracy"
# A chance level without a formula. It is the measure's mean on independent features if those are
# its null, and otherwise on cells at random places.
SIMULATED = None


class Targets(Flag):
    """What a measure has a row for, and what its function then gets after the data."""

    FACTORS = auto()  # each factor: its name
    DERIVED = auto()  # each derived variable: its name
    DESIGN = auto()  # the target "all": nothing
    DICHOTOMIES = auto()  # each type of dichotomy: the sides of all, to give a value for each
    CONTINUOUS = auto()  # each continuous variable: its name
    MODELS = (
        auto()
    )  # each of the design's models of distances: nothing, and it gives a value for each


class Null(Enum):
    """What a p-value sets the measure against."""

    # Is it higher than with shuffled labels?
    LABELS = auto()
    # Is it also higher than with the cells at random places? That makes a code abstract.
    # For a continuous variable, it is the cells' axes of it that are random.
    LABELS_AND_PLACES = auto()
    # Is it higher than when the factors are shuffled against the slowest one? That tests mixing.
    FACTORS_APART = auto()
    # Is it lower than with independent features? The function gets the patterns unscaled, and
    # returns one number. Measures may share a function, which returns a dict by their names.
    INDEPENDENT_FEATURES = auto()
    # It describes a code, and has no value without one. So it gets no p, and its chance is NaN.
    NONE = auto()


@dataclass(frozen=True, kw_only=True)
class Needs:
    """What must be there for a measure to be taken."""

    two_factors: bool  # of which a continuous target is one
    classifier: bool  # the function's last argument. It then takes a whole stack of layers.
    real_trials: bool  # it rests on the noise that neurons share, which pseudo-trials lack


@dataclass(frozen=True, kw_only=True)
class Look:
    """How figures show the rows of one name."""

    label: str
    unit: str  # the label of its axis
    panel: str  # the title of the panel that it shares with measures on the same scale
    range: tuple[float, float]  # of its values. Intervals are clipped to it.


@dataclass(frozen=True, kw_only=True)
class Measure(Look):
    """All that the library knows of a measure.

    Attributes:
        name: In arguments and tables, in lower case.
        function: Takes a `Dataset`, then what its `Targets` say, then any classifier. It returns a
            value per labelling, or those as `Tested`. Without a classifier it gets one layer at a
            time, z-scored on request, and perhaps rotated: only distances and angles are kept.
        chance: Its value without the code that it looks for: a number, SIMULATED, or a function of
            the design and the variable that returns either.
        by_default: Whether it is taken without being named. Maps then take it only if it has a row
            per factor, continuous variable or model, and a null.
        method: Its sentence in a methods paragraph, with its source.
        part_of: A name that asks for it along with others.
        corrected: For a ratio that noise would bias, what gives the table's ``value``. It takes
            one layer with the true labels, any target, and ``alpha``, and returns one number, or
            NaN where the code is not reliable at that level. Any ``function`` then gives the
            column ``statistic``, which always exists and serves all tests against chance.
        in_given_units: Whether ``corrected`` gets the patterns unscaled, whatever was requested.
        transfers: Whether it is an accuracy in cells that the classifier never saw. That depends
            much on the training trials, so its interval takes further fits.
        follows_roles: Whether it trains and tests on the trials that the design says, and so can
            serve ``test_where``.
        takes_stacks: Whether a function without a classifier gets many layers at once, in the
            features that were given. The layers are then its result's last axis.
    """

    name: str
    function: Callable[..., Any]
    targets: Targets
    chance: float | Callable[[Design, str], float | None] | None
    null: Null
    needs: Needs
    by_default: bool
    method: str = ""
    part_of: str | None = None
    corrected: Callable[..., float] | None = None
    in_given_units: bool = False
    transfers: bool = False
    follows_roles: bool = False
    takes_stacks: bool = False

    def __post_init__(self) -> None:
        of_all_trials = self.targets == Targets.DESIGN and self.needs.real_trials
        if not self.of_labels and not (of_all_trials and self.chance is SIMULATED):
            raise ValueError(
                f"{self.name}: a null of independent features goes with Targets.DESIGN, real "
                "trials and a SIMULATED chance."
            )

    @property
    def of_labels(self) -> bool:
        """Whether it depends on the labels, and not on the trials alone."""
        return self.null is not Null.INDEPENDENT_FEATURES

    @property
    def has_statistic(self) -> bool:
        """Whether its tests against chance take another number than its value."""
        return self.corrected is not None and self.null is not Null.NONE

    @property
    def mapped_by_default(self) -> bool:
        """Whether maps take it without being told to."""
        named = self.targets & (Targets.FACTORS | Targets.CONTINUOUS | Targets.MODELS)
        return self.by_default and bool(named) and self.null is not Null.NONE

    @property
    def of_factors(self) -> bool:
        """Whether factors are all that it needs, without continuous variables or models."""
        return not self.targets & (Targets.CONTINUOUS | Targets.MODELS)

    @property
    def is_accuracy(self) -> bool:
        """Whether it is a share of held-out trials, and so has a value in each fold."""
        return self.needs.classifier and self.unit == ACCURACY


class Tested(NamedTuple):
    """A function's values, if its test compares other ``statistics``. Both are (labellings,)."""

    values: Values
    statistics: Values


def one_in_levels(design: Design, variable: str) -> float:
    """Return the accuracy of guessing a variable's level."""
    return 1 / len(design.variable(variable).levels)


def _ccgp(data: Dataset, variable: str, classifier: Classifier) -> Values:
    return ccgp(data, variable, classifier, within=False).ccgp


def _parallelism(data: Dataset, variable: str) -> Values:
    if variable in data.design.sizes:
        return parallelism(data, variable, vectors="between_halves").score
    return best_pairing(data, variable)


def _chance_of_parallelism(design: Design, variable: str) -> float | None:
    """The best of a derived variable's many pairings lies above 0 by chance."""
    return 0.0 if variable in design.sizes else SIMULATED


def _interaction(data: Dataset) -> Tested:
    share, statistic = interaction(data)
    return Tested(values=share, statistics=statistic)


def _no_statistic(data: Dataset, *_: str) -> Values:
    return np.full(len(data.cells()), nan)


def _of_covariance(data: Dataset) -> dict[str, Values]:
    return dimensionality(data)._asdict()


def _of_singular_values(data: Dataset) -> Values:
    return dimensionality(data, squared=False).participation_ratio


_RECORDS = [
    Measure(
        name="decoding",
        function=decoding,
        follows_roles=True,
        targets=Targets.FACTORS | Targets.DERIVED,
        chance=one_in_levels,
        range=(0, 1),
        null=Null.LABELS,
        needs=Needs(two_factors=False, classifier=True, real_trials=False),
        by_default=True,
        label="Decoding",
        unit=ACCURACY,
        panel="Linear readout",
        method="Decoding is the accuracy with which a held-out trial's level was chosen among all "
        "levels, each of which was learnt against the rest.",
    ),
    Measure(
        name="ccgp",
        function=_ccgp,
        transfers=True,
        targets=Targets.FACTORS | Targets.DERIVED,
        chance=0.5,
        range=(0, 1),
        null=Null.LABELS_AND_PLACES,
        needs=Needs(two_factors=True, classifier=True, real_trials=False),
        by_default=True,
        label="CCGP",
        unit=ACCURACY,
        panel="Linear readout",
        method="Cross-condition generalisation performance (CCGP) is the accuracy in held-out "
        "trials of cells that the decoder never saw (Bernardi et al., 2020).",
    ),
    Measure(
        name="parallelism",
        function=_parallelism,
        corrected=corrected_parallelism,
        targets=Targets.FACTORS | Targets.DERIVED,
        chance=_chance_of_parallelism,
        range=(-1, 1),
        null=Null.LABELS_AND_PLACES,
        needs=Needs(two_factors=True, classifier=False, real_trials=False),
        by_default=True,
        label="Parallelism",
        unit="Cosine",
        panel="Shape of the code",
        method="Parallelism is the mean cosine between a factor's vectors in different cells "
        "(Bernardi et al., 2020), cross-validated so that noise does not shrink it.",
    ),
    Measure(
        name="shattering",
        function=shattering,
        targets=Targets.DICHOTOMIES,
        chance=0.5,
        range=(0, 1),
        null=Null.LABELS,
        needs=Needs(two_factors=False, classifier=True, real_trials=False),
        by_default=True,
        label="Shattering",
        unit=ACCURACY,
        panel="Linear readout",
        method="Shattering is the mean accuracy over the dichotomies of the cells, by their type "
        "(Rigotti et al., 2013).",
    ),
    Measure(
        name="interaction",
        function=_interaction,
        corrected=corrected_share,
        targets=Targets.DESIGN,
        chance=0.0,
        range=(0, 1),
        null=Null.FACTORS_APART,
        needs=Needs(two_factors=True, classifier=False, real_trials=True),
        by_default=True,
        label="Interaction",
        unit="Share of variance",
        panel="Shape of the code",
        method="Interaction is the cross-validated share of the cells' variance that no additive "
        "code explains (Allefeld and Haynes, 2014).",
    ),
    Measure(
        name="rsa",
        function=rsa,
        takes_stacks=True,
        targets=Targets.MODELS,
        chance=0.0,
        range=(-1, 1),
        null=Null.LABELS_AND_PLACES,
        needs=Needs(two_factors=False, classifier=False, real_trials=False),
        by_default=True,
        label="Model",
        unit="Correlation",
        panel="Models of the distances",
        method="Each model was correlated (Pearson's r) with the crossnobis distances between the "
        "cells (Walther et al., 2016).",
    ),
    Measure(
        name="regression",
        function=regression,
        follows_roles=True,
        targets=Targets.CONTINUOUS,
        chance=0.0,
        range=(-1, 1),
        null=Null.LABELS,
        needs=Needs(two_factors=False, classifier=False, real_trials=True),
        by_default=True,
        label="Regression",
        unit="Correlation",
        panel="Continuous variables",
        method="Continuous variables were centred within each cell of each fold, and predicted by "
        "ridge regression with a penalty chosen within the training trials. We report the "
        "correlation with the truth in the held-out fold.",
    ),
    Measure(
        name="regression_across",
        function=regression_across,
        targets=Targets.CONTINUOUS,
        chance=0.0,
        range=(-1, 1),
        null=Null.LABELS_AND_PLACES,
        needs=Needs(two_factors=True, classifier=False, real_trials=True),
        by_default=True,
        label="Regression across cells",
        unit="Correlation",
        panel="Continuous variables",
        method="Across cells, the regression was tested in a cell that it never saw.",
    ),
    Measure(
        name="code_dimensionality",
        function=_no_statistic,
        corrected=code_dimensionality,
        in_given_units=True,
        targets=Targets.DESIGN | Targets.FACTORS,
        chance=nan,
        range=(1, inf),
        null=Null.NONE,
        needs=Needs(two_factors=False, classifier=False, real_trials=False),
        by_default=True,
        part_of="dimensionality",
        label="Code dimensionality",
        unit="Dimensions",
        panel="Dimensionality of the code",
        method="The code's dimensionality is the participation ratio (Gao et al., 2017) of the "
        "cells' cross-validated means.",
    ),
    Measure(
        name="effective_rank",
        function=_of_covariance,
        targets=Targets.DESIGN,
        chance=SIMULATED,
        range=(0, inf),
        null=Null.INDEPENDENT_FEATURES,
        needs=Needs(two_factors=False, classifier=False, real_trials=True),
        by_default=True,
        part_of="dimensionality",
        label="Effective rank",
        unit="Dimensions",
        panel="Dimensionality",
        method="The trials' effective rank is that of Roy and Vetterli (2007).",
    ),
    Measure(
        name="participation_ratio",
        function=_of_covariance,
        targets=Targets.DESIGN,
        chance=SIMULATED,
        range=(0, inf),
        null=Null.INDEPENDENT_FEATURES,
        needs=Needs(two_factors=False, classifier=False, real_trials=True),
        by_default=True,
        part_of="dimensionality",
        label="Participation ratio",
        unit="Dimensions",
        panel="Dimensionality",
        method="The trials' participation ratio is that of their covariance's eigenvalues (Gao et "
        "al., 2017).",
    ),
    Measure(
        name="participation_ratio_unsquared",
        function=_of_singular_values,
        targets=Targets.DESIGN,
        chance=SIMULATED,
        range=(0, inf),
        null=Null.INDEPENDENT_FEATURES,
        needs=Needs(two_factors=False, classifier=False, real_trials=True),
        by_default=False,
        label="Participation ratio, unsquared",
        unit="Dimensions",
        panel="Dimensionality",
        method="The unsquared participation ratio is that of the trials' singular values.",
    ),
]
MEASURES = {measure.name: measure for measure in _RECORDS}  # in the order of their rows


def names_where(condition: Callable[[Measure], bool]) -> list[str]:
    """Name the measures whose records meet a condition."""
    return [name for name, measure in MEASURES.items() if condition(measure)]


def families() -> dict[str, list[str]]:
    """Return the names that stand for several measures, with those measures."""
    members: dict[str, list[str]] = {}
    for name, measure in MEASURES.items():
        if measure.part_of:
            members.setdefault(measure.part_of, []).append(name)
    return members


def untested_in_groups() -> list[str]:
    """Name the measures that a group is not tested on against chance.

    They have no chance level, or slow noise alone puts them below it in every participant.
    """
    return names_where(lambda measure: measure.null in (Null.INDEPENDENT_FEATURES, Null.NONE))


def not_comparable() -> list[str]:
    """Name the measures that grow with the noise, the trials and the features, for any one code."""
    return names_where(lambda measure: not measure.of_labels)
