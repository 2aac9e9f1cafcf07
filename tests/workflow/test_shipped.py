"""The results that ship with taskgeom: their target, the docs that quote them, and their making."""

import gzip
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image

from maintenance import document, markdown, ship
from taskgeom.io.results import read_table
from taskgeom.pipeline.config import check_config
from taskgeom.resources import ROOT, SHIPPED, read_yaml
from tests.workflow.running import TINY, jobs, snakemake, text_of

DEFAULTS = ROOT / "config/config.yaml"
STALE = "Run: python -m maintenance.document"


def test_reference_only_unpacks_and_draws_whatever_the_users_settings(tmp_path):
    plans = [jobs(snakemake(tmp_path, "-n", "reference", configfile=f)) for f in (DEFAULTS, TINY)]
    once = ["tables", "masks", "claims", "report"]
    expected = {"figure": 19, "pfc_anatomy": 1, "reference": 1}
    assert plans == [expected | {f"reference_{step}": 1 for step in once}] * 2


def test_a_users_run_judges_nothing_by_shipped_tables(tmp_path):
    plan = snakemake(tmp_path, "-n", "all", "controls")
    assert set(re.findall(r"\S*reference/[^\s,]*", plan)) == {str(SHIPPED / "claims.tsv")}
    rules = re.findall(r"rule (\w+):\n.*reference/claims", plan)
    assert set(rules) == {"report_page"}


@pytest.mark.parametrize("figure", document.FIGURES)
def test_every_figure_says_that_it_is_shipped(reference, figure):
    assert "Shipped results" in text_of(reference.parents[1], figure, "reference/")


def test_the_shipped_run_is_the_papers_protocol_on_the_real_records(reference):
    claims = read_table(reference / "claims.tsv")
    real = claims[claims["verdict"] != "simulated"]
    assert real["study"].value_counts().to_dict() == {"cpro": 39, "pfc": 12}
    # Only the seeds of the appendix may be fewer than the paper's.
    assert real["protocol"].str.fullmatch(r"full|(\w+: seeds \d \(full: 10\)(; )?)+").all()
    ours, defaults = map(read_yaml, (SHIPPED / "config.yaml", DEFAULTS))
    for sweep in ours["cpro"]["sweeps"].values():
        del sweep["seeds"]
    assert {"cpro", "twostage", "fmri"} < ours.keys()
    assert ours.items() <= defaults.items()
    parts = read_table(SHIPPED / "runs.tsv")["part"]
    assert set(parts) == {"main", "pfc", *ours["cpro"]["sweeps"]}


def test_the_tables_are_small_and_hold_no_weights_and_no_trials():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 5e6
    assert {path.suffix for path in files} == {".gz", ".tsv", ".yaml"}
    for path in SHIPPED.rglob("pfc_*"):
        assert {"trial", "onset", "block"}.isdisjoint(read_table(path).columns), path


def test_the_docs_quote_the_shipped_results(reference):
    assert (SHIPPED / "claims.tsv").read_text() == (reference / "claims.tsv").read_text(), STALE
    texts, used = document.passages(reference), set()
    for page in (path.read_text() for path in document.PAGES):
        assert page == markdown.filled(page, texts), STALE
        used |= {name for _, name, _ in markdown.MARKED.findall(page)}
    assert used == set(texts)
    readme = (ROOT / "README.md").read_text()
    assert readme != markdown.filled(readme, texts | {"cpro_counts": "39 claims, 39 differ"})


@pytest.mark.parametrize("path", document.IMAGES, ids=lambda path: path.stem)
def test_the_docs_show_the_shipped_figures(reference, path):
    shown, drawn = Image.open(path), Image.open(reference / "figures" / path.name)
    assert shown.text["tables"] == document.digest(path.stem, reference), STALE
    # In blocks, since a processor's rounding may move an edge by a pixel.
    shown, drawn = (np.asarray(image.convert("L").reduce(8), float) for image in (shown, drawn))
    assert np.abs(shown - drawn).max() < 48, STALE


@pytest.mark.parametrize(("figure", "word"), [("fig3", "Stim1_e"), ("pfc_fig5", "vlPFC")])
@pytest.mark.slow
def test_an_svg_keeps_its_text_as_text(reference, tmp_path, figure, word):
    folder = shutil.copytree(reference.parents[1], tmp_path / "copy")
    snakemake(folder, target := f"results/reference/figures/{figure}.svg", configfile=DEFAULTS)
    texts = ElementTree.parse(folder / target).iter("{http://www.w3.org/2000/svg}text")
    shown = " ".join(text.text or "" for text in texts)
    assert (word in shown, "Shipped results" in shown) == (True, True)


@pytest.mark.slow
def test_a_main_network_that_is_trained_anew_gives_its_shipped_rows(tmp_path):
    ours = read_table(SHIPPED / "runs.tsv").set_index("part").loc["main", "processor"]
    if ship.processor() != ours:
        pytest.skip(f"training magnifies rounding, and the shipped run had an {ours}")
    # A lazy one, since rounding changes those most.
    folder = "results/cpro/networks/units-128_sgd-0.01_epochs-1000/scale-3.0_seed-4"
    snakemake(tmp_path, f"{folder}/dimensionality.tsv", configfile=DEFAULTS)
    for name, file in ship.NETWORK_FILES.items():
        rows = read_table(SHIPPED / f"tables/{name}.tsv.gz").query("scale == 3 and seed == 4")
        rows = rows.drop(columns=ship.NETWORK_KEYS).reset_index(drop=True)
        pd.testing.assert_frame_equal(read_table(tmp_path / folder / file), rows)


@pytest.mark.slow
def test_seeds_are_added_without_the_earlier_networks(finished, tmp_path, monkeypatch):
    """The tiny run trained both seeds of this sweep at once, and here each has a run to itself."""
    monkeypatch.setattr(ship, "describe_run", lambda: {"commit": "abc"})
    (shipped := tmp_path / "shipped").mkdir()
    (shipped / "config.yaml").write_text(yaml.safe_dump(check_config(read_yaml(TINY))))
    (shipped / "runs.tsv").write_text("part\tseeds\tcommit\n")
    for seeds in (1, 2):
        folder = tmp_path / str(seeds)
        ship.ship("units_64", seeds, shipped, folder / "results", ["--directory", str(folder)])
    trained = {path.parent.name for path in folder.rglob("weights.pt")}
    assert trained == {"scale-0.01_seed-1", "scale-3.0_seed-1"}
    assert read_table(shipped / "runs.tsv")["seeds"].tolist() == ["0 to 0", "1 to 1"]
    for table in ship.tables_of("units_64"):
        unpacked = gzip.decompress((shipped / f"{table}.gz").read_bytes())
        assert unpacked == (finished / "results" / table).read_bytes()
