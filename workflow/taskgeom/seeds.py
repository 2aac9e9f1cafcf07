"""Random streams that depend on what is drawn, never on job order or the number of cores."""

import hashlib

import numpy as np


def stream(seed: int, *identity: str | int) -> np.random.Generator:
    """Return the generator of one piece of work, such as ``stream(0, "bold", "02")``."""
    digest = hashlib.sha256("\0".join(map(str, identity)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16], "big")])
