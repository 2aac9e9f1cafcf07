"""Checks on a user's own task, made before any job starts."""

from collections.abc import Mapping
from typing import Any

from taskgeom.errors import InputError
from taskgeom.experiment.trials import check_task
from taskgeom.regimes.training import Training

NO_TASK = (
    "The target experiment needs a task. Set experiment.task to FILE.py:function, as "
    "docs/guide/networks.md shows, or add --configfile examples/transitive.yaml."
)


def try_out_task(config: Mapping[str, Any]) -> int | None:
    """Refuse a task or a network that breaks its contract. Returns any task's trials × times."""
    settings = config["experiment"]
    if settings["task"] == "none":
        return None
    if not settings["factors"]:
        raise InputError(
            "experiment.factors is empty. List the task's labels that are to be measured."
        )
    first = check_task(settings["task"], settings["factors"], config["seed"], settings["seeds"])
    trials, times, inputs = first.inputs.shape
    if Training.of(settings).file:
        from taskgeom.networks.cells import check_cell

        check_cell(settings["network"], inputs, settings["units"])
    return int(trials * times)
