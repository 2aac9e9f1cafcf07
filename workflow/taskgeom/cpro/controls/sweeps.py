"""The networks that the controls train."""

from collections.abc import Mapping
from typing import Any

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import Sweep, end_scales


def control_sweeps(cpro: Mapping[str, Any], controls: Mapping[str, Any]) -> dict[str, Sweep]:
    """Return short runs of rich and lazy networks: as configured, then with one choice changed."""
    logic, sensory, motor = zip(*Recipe.of(cpro).held_out, strict=True)
    changes: dict[str, dict[str, Any]] = {"default": {}}
    # Rotating the rules against each other gives splits that share no context.
    for split, (by_sensory, by_motor) in enumerate([(1, 2), (2, 1), (3, 3)], start=2):
        rules = zip(logic, _rotated(sensory, by_sensory), _rotated(motor, by_motor), strict=True)
        changes[f"split {split}"] = {"held_out": [*rules]}
    for key, noun, values in (
        ("stimulus_order", "order", ("fixed", "shuffled")),
        ("input_weights", "inputs", ("linear", "recurrent", "gaussian")),
    ):
        changes |= {f"{value} {noun}": {key: value} for value in values if value != cpro[key]}
    short = {"scales": end_scales(cpro), "seeds": controls["seeds"], "epochs": controls["epochs"]}
    # No name of a user's sweep starts with an underscore.
    return {
        variant: Sweep(f"_{variant.replace(' ', '_')}", {**cpro, **short, **change})
        for variant, change in changes.items()
    }


def _rotated(rules: tuple[str, ...], steps: int) -> tuple[str, ...]:
    return rules[steps:] + rules[:steps]
