"""The project's own data files."""

from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
RESOURCES = ROOT / "resources"


def read_yaml(path: str | Path) -> Any:
    """Read a YAML file of plain values."""
    return yaml.safe_load(Path(path).read_text(encoding="utf-8"))
