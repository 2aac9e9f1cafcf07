"""What sets one network apart from another.

A network's folder is named after its recipe and not after a sweep, so sweeps share what they can.
"""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from taskgeom.regimes.training import Training

# Stored networks are trained again when this changes, and not after any edit to the training code.
# Raise it if an edit changes the weights. tests/workflow/test_release.py tells when one does.
TRAINING_VERSION = 1

Contexts = tuple[tuple[str, ...], ...]  # the logic, sensory and motor rule of each

DIAGONAL: Contexts = (
    ("AND", "RED", "LIND"),
    ("NAND", "VERTICAL", "LMID"),
    ("NOR", "CONSTANT", "RMID"),
    ("OR", "HIGH-PITCH", "RIND"),
)


class Recipe(NamedTuple):
    """All that goes into a network, but for its scale and seed. The fields are config keys."""

    units: int = 128
    optimiser: str = "sgd"
    learning_rate: float = 0.01
    epochs: int = 1000
    context: str = "throughout"
    input_weights: str = "linear"
    stimulus_order: str = "fixed"
    held_out: Contexts = DIAGONAL
    layer_norm: str = "learnt"
    second_bias: bool = False
    first_state: str = "zero"
    network: str = "rnn"
    training_contexts: int = 60

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Recipe":
        """Pick the recipe out of a sweep's settings."""
        recipe = cls(**{key: settings[key] for key in cls._fields if key in settings})
        return recipe._replace(held_out=tuple(sorted(map(tuple, recipe.held_out))))

    @property
    def params(self) -> dict[str, Any]:
        """What a job is given: the fields not at their defaults, so a new one retrains nothing."""
        given = {
            key: value
            for key, value in self._asdict().items()
            if value != self._field_defaults[key]
        }
        return given | self.training.code

    @property
    def training(self) -> Training:
        """The part that is not particular to C-PRO."""
        return Training.of(self._asdict())

    @property
    def name(self) -> str:
        """A folder's name, such as ``units-128_sgd-0.01_epochs-1000_context-first``."""
        base = f"units-{self.units}_{self.optimiser}-{self.learning_rate}_epochs-{self.epochs}"
        return base + departures(self, self._fields[4:])


def departures(settings: Any, keys: tuple[str, ...]) -> str:
    """Spell out, for a file's name, the fields of a named tuple that are not at their defaults."""
    name = ""
    for key in keys:
        value = getattr(settings, key)
        if value != settings._field_defaults[key]:
            if isinstance(value, tuple) or ":" in str(value):
                value = hashlib.sha256(repr(value).encode()).hexdigest()[:8]
            name += f"_{key}-{value}".lower()
    return name
