"""The manual's tables of config keys, from the schema and the default configs."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import yaml

from maintenance.markdown import table
from taskgeom.resources import ROOT, read_yaml

Node = dict[str, Any]


def passages() -> dict[str, str]:
    """Return a table for the keys at the top, one for each section, and one for an ROI's keys."""
    schema = read_yaml(ROOT / "workflow/schemas/config.schema.yaml")["properties"]
    default, quick = (read_yaml(ROOT / f"config/{name}.yaml") for name in ("config", "quick"))
    parts = {name: {name: node} for name, node in schema.items() if "properties" in node}
    parts["top"] = {name: node for name, node in schema.items() if name not in parts}
    columns = ["key", "meaning"]
    tables = {
        name: pd.DataFrame([*_rows(nodes, default, quick)], columns=columns)
        for name, nodes in parts.items()
    }
    roi = schema["fmri"]["properties"]["rois"]["additionalProperties"]["properties"]
    tables["roi"] = pd.DataFrame([*_rows(roi, {}, {})], columns=columns)
    return {f"{name}_keys": table(rows) for name, rows in tables.items()}


def _rows(nodes: Node, default: Node, quick: Node, prefix: str = "") -> Iterator[list[str]]:
    for key, node in nodes.items():
        if "properties" in node:
            inner = node["properties"], default.get(key, {}), quick.get(key, {})
            yield from _rows(*inner, prefix=f"{prefix}{key}.")
            continue
        facts = [f"Takes {node['description']}."]
        for label, config in (("Default", default), ("In quick", quick)):
            if config.get(key) not in (None, [], {}):
                facts.append(f"{label}: {_shown(config[key])}.")
        yield [f"`{prefix}{key}`", f"{node['title']}<br>{' '.join(facts)}"]


def _shown(value: Any) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, width=10_000).strip()[1:-1]
    return f"`{text}`" if len(text) < 50 else "see its file in `config/`"
