"""The networks that practise as few contexts as people did."""

from collections.abc import Mapping
from typing import Any

from taskgeom.cpro.sweeps import Sweep, end_scales


def practice_sweeps(cpro: Mapping[str, Any], people: Mapping[str, Any]) -> dict[int, Sweep]:
    """Return rich and lazy networks, by their number of training contexts."""
    pairs = {**cpro, "scales": end_scales(cpro), "seeds": people["seeds"]}
    return {
        n: Sweep(f"_practice_{n}", pairs | {"training_contexts": n})
        for n in sorted(people["training_contexts"])
    }
