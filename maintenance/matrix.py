"""The manual's tables of false positives, from a stored table of the target `calibration`."""

import pandas as pd

from maintenance.markdown import table
from taskgeom.calibration import STUDY2_WORLDS, WORLDS
from taskgeom.io.results import read_table
from taskgeom.resources import ROOT
from taskgeom.stats.effects import ALPHA

MATRIX = ROOT / "docs/findings/calibration_matrix.tsv"
FEWEST = 10  # datasets with a p. With fewer, the test is one that refuses such data.
# Each passage's test, and its analyses, with the words that lead their rows' names.
PARTS = {
    "single": (
        "permutation",
        {"measure_geometry": "", "beyond_factors": "", "populations": ""},
    ),
    "over_time": ("permutation", {"over_time": "over time, ", "sessions": "sessions, "}),
    "groups": ("group", {"measure_geometry": "", "beyond_factors": "", "maps": "maps, "}),
    "study2_groups": ("group", {"study2": ""}),
    "study2_single": ("permutation", {"study2": ""}),
}


def passages() -> dict[str, str]:
    """Return each part of the matrix, and the rates on users' data that are clearly too high."""
    rates = read_table(MATRIX)
    parts = {name: _part(rates, *chosen) for name, chosen in PARTS.items()}
    own = pd.concat([rows for name, rows in parts.items() if not name.startswith("study2")])
    own = own[own["datasets"] >= FEWEST]
    high = own[own["low"] > ALPHA]
    listed = {
        "test": high["test"].map({"group": "a group's ", "permutation": ""}) + high["name"],
        "world": "`" + high["world"] + "`",
        "false positives": [f"{r.rate:.1%} [{r.low:.1%}, {r.high:.1%}]" for r in high.itertuples()],
    }
    return {f"matrix_{name}": _matrix(rows) for name, rows in parts.items()} | {
        "high_count": f"{len(high)} of the {own['rate'].count():,} rates",
        "high_rates": table(pd.DataFrame(listed)),
    }


def _part(rates: pd.DataFrame, test: str, analyses: dict[str, str]) -> pd.DataFrame:
    rows = pd.concat(
        rates[(rates["test"] == test) & (rates["analysis"] == analysis)] for analysis in analyses
    )
    names = rows["analysis"].map(analyses) + rows["measure"] + ": " + rows["target"]
    return rows.assign(name=names.str.removesuffix(": all").str.removeprefix("generalisation: "))


def _matrix(rows: pd.DataFrame) -> str:
    """Lay out the tests by the worlds, in two tables if there are many worlds."""
    cells = rows.assign(cell=[_cell(row) for _, row in rows.iterrows()])
    cells = cells.pivot(index="name", columns="world", values="cell").loc[rows["name"].unique()]
    halves = [*STUDY2_WORLDS], [world for world in WORLDS if world not in STUDY2_WORLDS]
    tables = [cells.filter(half).dropna(how="all").fillna("") for half in halves]
    named = [part.rename_axis("test").reset_index() for part in tables if not part.empty]
    return "".join(table(part).removesuffix("\n\n") for part in named) + "\n\n"


def _cell(row: pd.Series) -> str:
    if pd.isna(row["rate"]) or row["datasets"] < FEWEST:
        return "no p"
    rate, power = round(100 * row["rate"]), round(100 * row["power"])
    text = f"**{rate}**" if row["low"] > ALPHA else str(rate)
    return text if power == 100 else f"{text} ({power})"
