"""Task geometry in recurrent networks and prefrontal cortex. `measure_geometry` takes own data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taskgeom.api import measure_geometry
    from taskgeom.errors import InputError
    from taskgeom.stats.effects import prevalence

__version__ = "0.1.0"
__all__ = ["InputError", "measure_geometry", "prevalence"]
_MODULES = {"InputError": "errors", "measure_geometry": "api", "prevalence": "stats.effects"}


def __getattr__(name: str) -> Any:
    # On first use, so that a job imports only what it needs.
    if name not in __all__:
        raise AttributeError(f"module 'taskgeom' has no attribute {name!r}")
    return getattr(import_module(f"taskgeom.{_MODULES[name]}"), name)
