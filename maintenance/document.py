"""Write the generated passages of the manual, and its figures of the shipped results.

python -m maintenance.document
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from maintenance import config_keys, matrix
from maintenance.markdown import filled, table
from taskgeom.io.results import read_table
from taskgeom.pipeline.figures import list_figures
from taskgeom.plotting.style import pick
from taskgeom.regimes.population import final_scores
from taskgeom.report.page import count_verdicts, in_words
from taskgeom.resources import ROOT, SHIPPED, read_yaml

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FIGURES = list_figures("cpro/figures") | list_figures("pfc/figures")
IMAGES = [path for path in sorted(ROOT.glob("docs/findings/images/*.png")) if path.stem in FIGURES]


def passages(results: Path) -> dict[str, str]:
    """Return each passage by name, from the folder that the target `reference` has filled."""
    claims = pd.read_csv(results / "claims.tsv", sep="\t", keep_default_na=False)
    cpro, pfc = pick(claims, study="cpro"), pick(claims, study="pfc")
    appendix = cpro["figure"].str.match("A[2-9]")
    accuracy = pick(read_table(results / "tables/cpro_accuracy.tsv"), split="test")
    slopes = read_table(results / "tables/controls_slopes.tsv")
    slopes = pick(slopes, feature="global", timepoint="Resp").set_index("scope")
    seeds = [
        sweep["seeds"] for sweep in read_yaml(SHIPPED / "config.yaml")["cpro"]["sweeps"].values()
    ]
    return (
        {
            "rich": f"{pick(accuracy, regime='rich')['mean'].item():.0%}",
            "lazy": f"{pick(accuracy, regime='lazy')['mean'].item():.0%}",
            "scale_share": f"{slopes.loc['within', 'r_squared_scale']:.0%}",
            "slope_across": _with_interval(slopes.loc["across"]),
            "slope_within": _with_interval(slopes.loc["within"]),
            "cpro_counts": _counts(cpro),
            "pfc_counts": _counts(pfc),
            "same_direction": str(len(pick(cpro, verdict="differs", direction="same"))),
            "appendix_seeds": " to ".join(map(str, dict.fromkeys([min(seeds), max(seeds)]))),
            "main_verdicts": _verdicts(cpro[~appendix]),
            "appendix_verdicts": _verdicts(cpro[appendix]),
            "pfc_verdicts": _verdicts(pfc[pfc["verdict"] != "simulated"].drop(columns="direction")),
            "sweeps": table(_sweeps(results)),
            "runs": table(_runs()),
        }
        | config_keys.passages()
        | matrix.passages()
    )


def digest(figure: str, results: Path) -> str:
    """Identify the tables that a figure is drawn from."""
    contents = hashlib.sha256()
    for name in FIGURES[figure].tables:
        sweep, _, stem = name.rpartition("/")
        contents.update(
            (results / (sweep and f"sweeps/{sweep}") / f"tables/{stem}.tsv").read_bytes()
        )
    return contents.hexdigest()


def _counts(claims: pd.DataFrame) -> str:
    counts = []
    for verdict, n in count_verdicts(claims["verdict"]).items():
        one, many = (
            ("differs", "differ") if verdict == "differs" else (f"is {verdict}", f"are {verdict}")
        )
        counts.append(f"{n} {one if n == 1 else many}")
    listed = " and ".join(filter(None, [", ".join(counts[:-1]), counts[-1]]))
    return f"{len(claims)} claims, {listed}"


def _verdicts(claims: pd.DataFrame) -> str:
    rows = []
    for _, claim in claims.iterrows():
        ours = "<br>".join(in_words(claim["ours"]))
        direction = claim.get("direction", "n/a")
        note = "" if direction == "n/a" else f"<br>{direction} direction"
        result = f"*Paper:* {claim['published']}<br>*Ours:* {ours}"
        rows.append([claim["figure"], claim["claim"], f"**{claim['verdict']}**{note}", result])
    return table(pd.DataFrame(rows, columns=["figure", "claim", "verdict", "result"]))


def _sweeps(results: Path) -> pd.DataFrame:
    """Give each sweep's held-out accuracy by scale, and count the networks that fell short."""
    rows = []
    for name, sweep in read_yaml(SHIPPED / "config.yaml")["cpro"]["sweeps"].items():
        networks = read_table(results / f"sweeps/{name}/tables/cpro_learning_networks.tsv")
        final = final_scores(networks)
        means = pick(final, split="test").groupby("scale")["accuracy"].mean()
        learnt = pick(final, split="train")["accuracy"] >= 0.99
        rows.append(
            {
                "sweep": f"`{name}`",
                "seeds": sweep["seeds"],
                "scales": ", ".join(f"{scale:g}" for scale in means.index),
                "held-out accuracy at each": ", ".join(f"{mean:.2f}" for mean in means),
                "under 0.99 in training": f"{(~learnt).sum()} of {len(learnt)}",
            }
        )
    return pd.DataFrame(rows)


def _runs() -> pd.DataFrame:
    runs = read_table(SHIPPED / "runs.tsv").groupby(["commit", "processor", "software"], sort=False)
    parts = runs["part"].agg(lambda names: ", ".join(f"`{name}`" for name in names.unique()))
    return parts.rename("parts, or some of their seeds").reset_index()


def _with_interval(row: pd.Series) -> str:
    return "{mean:z.2f} [{low:z.2f}, {high:z.2f}]".format(**row).replace("-", "−")


def main() -> None:
    command = [sys.executable, "-m", "snakemake", "reference", *sys.argv[1:]]
    subprocess.run(command, cwd=ROOT, check=True)
    results = ROOT / "results/reference"
    shutil.copyfile(results / "claims.tsv", SHIPPED / "claims.tsv")
    texts = passages(results)
    for page in PAGES:
        page.write_text(filled(page.read_text(), texts))
    for path in IMAGES:
        note = PngInfo()
        note.add_text("tables", digest(path.stem, results))
        # A palette makes the file a third of the size, and git keeps every version.
        image = Image.open(results / "figures" / path.name).convert("RGB")
        image.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, pnginfo=note, optimize=True)


if __name__ == "__main__":
    main()
