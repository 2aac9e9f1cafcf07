"""Measure how a population of neurons, voxels or units lays out the conditions of a task.

`measure_geometry` gives decoding, CCGP, parallelism, shattering and dimensionality as a table, and
`plot_geometry` draws it. `map_geometry` gives the same for each sphere or parcel of a brain.
`compare` tests across participants, and `prevalence` estimates how many people have an effect.
`bin_spikes` turns spike times into patterns, `compare_populations` tests between two sets of
neurons, and `describe` writes the methods paragraph.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taskgeom.analysis.api import measure_geometry
    from taskgeom.analysis.binning import bin_spikes
    from taskgeom.analysis.comparing import compare
    from taskgeom.analysis.maps import map_geometry
    from taskgeom.analysis.methods import describe
    from taskgeom.analysis.populations import compare_populations
    from taskgeom.errors import InputError
    from taskgeom.geometry.svm.estimator import SVM
    from taskgeom.plotting.geometry import plot_geometry
    from taskgeom.stats.effects import prevalence

__version__ = "0.1.0"
__all__ = [
    "SVM",
    "InputError",
    "bin_spikes",
    "compare",
    "compare_populations",
    "describe",
    "map_geometry",
    "measure_geometry",
    "plot_geometry",
    "prevalence",
]
_MODULES = {
    "InputError": "errors",
    "SVM": "geometry.svm.estimator",
    "bin_spikes": "analysis.binning",
    "compare": "analysis.comparing",
    "compare_populations": "analysis.populations",
    "describe": "analysis.methods",
    "map_geometry": "analysis.maps",
    "measure_geometry": "analysis.api",
    "plot_geometry": "plotting.geometry",
    "prevalence": "stats.effects",
}


def __getattr__(name: str) -> Any:
    # On first use, so that a job imports only what it needs.
    if name not in __all__:
        raise AttributeError(f"module 'taskgeom' has no attribute {name!r}")
    return getattr(import_module(f"taskgeom.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
