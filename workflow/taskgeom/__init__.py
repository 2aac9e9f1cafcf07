"""Task geometry in recurrent networks and prefrontal cortex. `measure_geometry` takes own data."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taskgeom.api import measure_geometry
    from taskgeom.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError", "measure_geometry"]


def __getattr__(name: str) -> Any:
    # On first use, so that a job imports only what it needs.
    if name not in __all__:
        raise AttributeError(f"module 'taskgeom' has no attribute {name!r}")
    from taskgeom import api

    return getattr(api, name)
