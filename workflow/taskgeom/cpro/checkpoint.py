"""The state of a training run, kept on disk until the run ends."""

import logging
import os
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, NamedTuple

import torch

log = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    """``key`` stands for the settings and the code. A state saved under another is not resumed."""

    path: Path
    key: str
    seconds: float = 20  # between saves

    def save(self, state: dict[str, Any]) -> None:
        """Replace the file in one move, so that a kill leaves the last state whole."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".part")
        torch.save({"key": self.key, **state}, partial)
        os.replace(partial, self.path)

    def load(self) -> dict[str, Any] | None:
        """Return the saved state, or None if there is none to go on from."""
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, UnpicklingError):
            log.warning("%s is damaged, so training starts afresh.", self.path)
            return None
        if state.get("key") != self.key:
            log.warning("%s is from other settings or code, so training starts afresh.", self.path)
            return None
        return state

    def remove(self) -> None:
        """Delete the state, once the results are written."""
        for path in (self.path, self.path.with_suffix(".part")):
            path.unlink(missing_ok=True)
