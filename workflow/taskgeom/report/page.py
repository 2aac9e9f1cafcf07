"""The report: one page that holds its images and tables, and runs no script."""

import base64
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml
from jinja2 import Environment, StrictUndefined

from taskgeom.io.results import SOURCES, read_table, simulated_parts
from taskgeom.pipeline.receipts import Receipt, lineage

STUDIES = {"cpro": "Study 1, recurrent networks", "pfc": "Study 2, prefrontal cortex"}
VERDICTS = (
    "reproduced",
    "differs",
    "inconclusive",
    "simulated",
    "not run",
    "holds",
    "weakens",
    "undecided",
)
MEDIA = {".png": "image/png", ".tsv": "text/tab-separated-values;charset=utf-8"}

Fields = dict[str, Any]


class Embedded(NamedTuple):
    name: str
    uri: str


def render_report(
    template: str,
    claims: Path | None,
    figures: list[Fields],
    images: list[Path],
    tables: Mapping[str, Path],
    config: Mapping[str, Any],
    conclusions: Path | None = None,
) -> str:
    """Return the page. Each of the ``figures`` has ``name title text tables``, and an image.

    It opens with the verdicts on the ``claims``, or on the ``conclusions`` under the controls.
    """
    simulated = {name: simulated_parts(read_table(path)) for name, path in tables.items()}
    shown = [
        figure
        | {
            "image": _embed(image, image.stem),
            "tables": [_embed(tables[name], name) for name in figure["tables"]],
            "simulated": _parts(simulated[name] for name in figure["tables"]),
        }
        for figure, image in zip(figures, images, strict=True)
    ]
    verdicts = claims or conclusions
    studies = _studies(verdicts, {figure["name"] for figure in figures}) if verdicts else []
    jobs = list(lineage([*images, *filter(None, [verdicts])]))
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return pages.from_string(template).render(
        folder=config["results"],
        sources=_sources({study["name"] for study in studies}, _parts(simulated.values()), config),
        studies=studies,
        controls=conclusions is not None,
        claims_file=verdicts and _embed(verdicts, verdicts.stem),
        figures=shown,
        config=yaml.safe_dump(
            dict(config), sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
        versions=_versions(jobs),
        costs=rule_costs(jobs).to_dict("records"),
    )


def rule_costs(jobs: list[Receipt]) -> pd.DataFrame:
    """Return ``rule jobs seconds longest megabytes``, with the costliest rule first."""
    rules = pd.DataFrame(jobs, columns=["rule", "seconds", "megabytes"]).groupby("rule")
    costs = rules["seconds"].agg(jobs="size", seconds="sum", longest="max")
    costs["megabytes"] = rules["megabytes"].max()
    return costs.sort_values("seconds", ascending=False).reset_index()


def _embed(path: Path, stem: str) -> Embedded:
    content = base64.b64encode(path.read_bytes()).decode()
    return Embedded(stem + path.suffix, f"data:{MEDIA[path.suffix]};base64,{content}")


def _parts(simulated: Iterable[list[str]]) -> list[str]:
    found = {part for parts in simulated for part in parts}
    return [part for part in SOURCES.values() if part in found]


def _sources(studies: set[str], simulated: list[str], config: Mapping[str, Any]) -> list[Fields]:
    """What is simulated is read from the tables, since a path may lead to simulated files."""
    rows = [("Study 1's networks", "real", "trained by this workflow")] if "cpro" in studies else []
    names = {"behaviour": "Study 2's choices", "bold": "Study 2's BOLD"} if "pfc" in studies else {}
    origins = {"simulated": "made by this workflow", "published": "the authors' files"}
    for key, name in (names if studies else {"bold": "BOLD"}).items():
        kind = "simulated" if SOURCES[key] in simulated else "real"
        rows.append((name, kind, origins.get(config[key], f"from {config[key]}")))
    return [dict(zip(("name", "kind", "origin"), row, strict=True)) for row in rows]


def _studies(path: Path, figures: set[str]) -> list[Fields]:
    claims = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    anchors = map(_anchor, claims["study"], claims["figure"])
    claims["anchor"] = [anchor if anchor in figures else "" for anchor in anchors]
    return [
        {
            "name": name,
            "title": STUDIES[name],
            "claims": rows.to_dict("records"),
            "counts": {v: n for v in VERDICTS if (n := (rows["verdict"] == v).sum())},
            "protocols": [
                text for text in rows["protocol"].unique() if text not in ("full", "n/a")
            ],
        }
        for name, rows in claims.groupby("study")
    ]


def _anchor(study: str, panels: str) -> str:
    """Name the figure that has panels such as ``A2B, A2G-J``. A control names its own."""
    number = re.match(r"A?\d+", panels)
    return f"{'pfc_' if study == 'pfc' else ''}fig{number[0]}" if number else panels


def _versions(jobs: list[Receipt]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for job in jobs:
        for name, version in job["versions"].items():
            found.setdefault(name, set()).add(version)
    return {name: sorted(found[name]) for name in sorted(found)}
