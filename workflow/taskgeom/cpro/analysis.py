"""The settings by which hidden states are measured. Sweeps that agree on them share a file."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from taskgeom.cpro.recipe import departures

# Each is a module of cpro/measures, with the settings that bear on it.
MEASURES = {
    "dimensionality": (
        "contexts_analysed",
        "centre_ratio",
        "square_ratio",
        "centre_contingency",
        "stimulus_at_rule",
    ),
    "decoding": ("contexts_analysed", "folds", "decoding_targets", "classifier"),
    "angles": ("contexts_analysed", "centre_angles"),
    "parallelism": (),
    "rsa": (),
}


class Analysis(NamedTuple):
    """How hidden states are measured. config/README.md has the keys."""

    contexts_analysed: str = "all"
    centre_ratio: bool = True
    square_ratio: bool = False
    centre_contingency: bool = False
    stimulus_at_rule: str = "included"
    folds: int = 10
    decoding_targets: str = "conditions"
    classifier: str = "correlation"
    centre_angles: bool = True

    @classmethod
    def of(cls, settings: Mapping[str, Any], measure: str) -> "Analysis":
        """Pick out of a sweep's settings those that bear on one of MEASURES."""
        return cls(**{key: settings[key] for key in MEASURES[measure]})

    @property
    def suffix(self) -> str:
        """What follows the measure in a file's name. Empty at the defaults."""
        return departures(self, self._fields)
