"""The settings of training that any task has."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from taskgeom.fingerprint import fingerprint
from taskgeom.networks.own_code import file_and_name


class Training(NamedTuple):
    """Which network learns, and how. docs/reference/config.md has the keys."""

    network: str
    units: int
    optimiser: str
    learning_rate: float
    epochs: int
    input_weights: str
    layer_norm: str
    second_bias: bool
    first_state: str

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Training":
        """Pick them out of a sweep's or an experiment's settings."""
        return cls(*(settings[key] for key in cls._fields))

    @property
    def file(self) -> Path | None:
        """The user's file, if the network is ``FILE.py:Class``."""
        file, _ = file_and_name(self.network)
        return Path(file) if file else None

    @property
    def code(self) -> dict[str, str]:
        """A param by which an edit to a user's module trains its networks again."""
        return {"network_code": fingerprint(self.file)} if self.file else {}
