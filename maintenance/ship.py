"""Run parts of the full reproduction, and ship their tables in resources/reference/.

    python -m maintenance.ship units_256 brief --seeds 10

A part is `main` or another sweep of study 1, or `pfc`. The networks that are shipped already are
not trained again. Any further arguments go to Snakemake. docs/reference/development.md has the
whole procedure.
"""

import argparse
import gzip
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import yaml

from taskgeom.cpro.sweeps import MAIN, MEASURES, Sweep, resolve_sweeps
from taskgeom.io.results import read_table, write_table
from taskgeom.pipeline.figures import list_figures
from taskgeom.report.claims import in_scope, tables_read
from taskgeom.resources import RESOURCES, ROOT, SHIPPED, read_yaml

STUDY2 = "pfc"
NETWORK_KEYS = ["sweep", "scale", "regime", "seed"]
# All that the appendix needs of a network. With these, more seeds can be added without its weights.
NETWORK_FILES = {
    "cpro_learning_networks": "learning.tsv",
    "cpro_dimensionality_networks": "dimensionality.tsv",
}


def tables_of(part: str) -> list[Path]:
    """List what a part ships: all that figures and verdicts read, and the networks' own rows."""
    figures = list_figures("cpro/figures") | list_figures("pfc/figures")
    names = {name for figure in figures.values() for name in figure.tables}
    names |= {*tables_read(in_scope(read_yaml(RESOURCES / "claims.yaml"), "all"))}
    if part in (MAIN, STUDY2):
        folder = ""
        names = {n for n in names if "/" not in n and n.startswith("pfc_") == (part == STUDY2)}
    else:
        folder = f"sweeps/{part}/"
        names = {n.removeprefix(f"{part}/") for n in names if n.startswith(f"{part}/")}
    if part != STUDY2:
        names |= {f"cpro_{measure}_networks" for measure in MEASURES if f"cpro_{measure}" in names}
        names.add("cpro_learning_networks")
    return [Path(f"{folder}tables/{name}.tsv") for name in sorted(names)]


def restore_networks(sweep: Sweep, shipped: Path, results: Path) -> None:
    """Write each shipped network's rows where the workflow would, so that it is not trained."""
    for name, file in NETWORK_FILES.items():
        if not (packed := shipped / f"{sweep.folder}tables/{name}.tsv.gz").exists():
            continue
        for (scale, seed), rows in read_table(packed).groupby(["scale", "seed"]):
            path = results / f"cpro/networks/{sweep.recipe.name}/scale-{scale}_seed-{seed}" / file
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_table(rows.drop(columns=NETWORK_KEYS), path)


def describe_run() -> dict[str, str]:
    """Say what code, processor and libraries are at work here."""

    def git(*words: str) -> str:
        return subprocess.check_output(["git", *words], cwd=ROOT, text=True).strip()

    if git("status", "--porcelain", "--", "workflow", "config"):
        sys.exit("The workflow has changes that no commit records. Commit them first.")
    libraries = [f"{name} {version(name)}" for name in ("numpy", "numba", "torch")]
    return {
        "commit": git("rev-parse", "--short", "HEAD"),
        "processor": processor(),
        "software": ", ".join([f"Python {platform.python_version()}", *libraries]),
    }


def processor() -> str:
    """Name this kind of processor, as Linux does. Its family and model tell generations apart."""
    fields = dict(re.findall(r"(?m)^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    return f"{fields['model name']}, family {fields['cpu family']}, model {fields['model']}"


def ship(part: str, seeds: int | None, shipped: Path, results: Path, options: list[str]) -> None:
    """Run one part, with so many seeds if it is a sweep of the appendix, and ship its tables."""
    config, runs = read_yaml(shipped / "config.yaml"), read_table(shipped / "runs.tsv")
    run, first_seed = describe_run(), 0
    if part in config["cpro"]["sweeps"]:
        settings = config["cpro"]["sweeps"][part]
        first_seed = settings["seeds"] if part in set(runs["part"]) else 0
        settings["seeds"] = seeds or settings["seeds"]
        if settings["seeds"] <= first_seed:
            sys.exit(f"{part} has {first_seed} seeds already. Give more with --seeds.")
        restore_networks(resolve_sweeps(config["cpro"])[part], shipped, results)
    else:  # all of it runs again
        runs = runs[runs["part"] != part]

    results.mkdir(parents=True, exist_ok=True)
    configfile = results / f"shipping_{part}.yaml"
    configfile.write_text(yaml.safe_dump(config | {"results": str(results)}, sort_keys=False))
    targets = [str(results / table) for table in tables_of(part)]
    command = [sys.executable, "-m", "snakemake", *targets, "--configfile", str(configfile)]
    subprocess.run([*command, *options], cwd=ROOT, check=True)

    for table in tables_of(part):
        packed = shipped / f"{table}.gz"
        packed.parent.mkdir(parents=True, exist_ok=True)
        packed.write_bytes(gzip.compress((results / table).read_bytes(), mtime=0))
    sweep = resolve_sweeps(config["cpro"]).get(part)
    span = f"{first_seed} to {sweep.settings['seeds'] - 1}" if sweep else "all"
    row = pd.DataFrame([{"part": part, "seeds": span, **run}])
    write_table(pd.concat([runs, row]), shipped / "runs.tsv")
    text = yaml.safe_dump(config, sort_keys=False, default_flow_style=None)
    (shipped / "config.yaml").write_text(f"# The settings behind the shipped tables.\n{text}")


def main() -> None:
    parts = [*resolve_sweeps(read_yaml(SHIPPED / "config.yaml")["cpro"]), STUDY2]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=parts, metavar="PART")
    parser.add_argument("--seeds", type=int, help="how many each sweep of the appendix should have")
    parser.add_argument("--into", type=Path, default=ROOT, help="the checkout that gets the tables")
    given, options = parser.parse_known_args()
    shipped = given.into / SHIPPED.relative_to(ROOT)
    for part in given.parts:
        ship(part, given.seeds, shipped, Path("results"), options)


if __name__ == "__main__":
    main()
