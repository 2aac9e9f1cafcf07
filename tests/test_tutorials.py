"""The tutorials of the docs and the README's example, run as they are printed."""

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import stats
from sklearn.svm import SVC

from taskgeom.cli import main
from taskgeom.resources import ROOT
from tests.plain.designs import by_name


def blocks(title, language, page="docs/own-data.md"):
    section = (ROOT / page).read_text().split(f"## {title}\n")[1].split("\n## ")[0]
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", section))


@pytest.mark.slow
def test_haxby_from_bids_to_a_figure(real_data, tmp_path):
    data = tmp_path / "PyMVPA/mvpa2/data"
    for run in range(1, 13):
        (folder := data / f"haxby2001/sub001/BOLD/task001_run{run:03d}").mkdir(parents=True)
        for name in ("bold_1slice.nii.gz", "bold_events.tsv"):
            (folder / name).symlink_to(real_data / f"haxby/run-{run:02d}_{name}")
    (data / "mask.nii.gz").symlink_to(real_data / "haxby/mask_1slice.nii.gz")
    activated = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = re.sub(r"https://\S+", data.as_uri(), blocks("Tutorial: Haxby's BOLD", "sh"))
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=activated, check=True)

    decoding = pd.read_csv(tmp_path / "slice/geometry.tsv", sep="\t").iloc[0]
    assert decoding["chance"] == 0.25
    assert decoding["value"] > 0.5
    assert decoding["p"] < 0.01
    assert (tmp_path / "slice/geometry.png").read_bytes().startswith(b"\x89PNG")
    accuracy = nib.load(tmp_path / "spheres/decoding_trial_type.nii.gz").get_fdata()
    assert np.nanmin(accuracy) < 0.55 < 0.95 < np.nanmax(accuracy)
    assert (tmp_path / "spheres/maps.png").exists()


@pytest.mark.slow
def test_each_monkey_has_its_own_abstract_variable(real_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in real_data.glob("pfc-rule-fascianelli/*.npz"):
        (tmp_path / file.name).symlink_to(file)
    exec(blocks("Tutorial: two monkeys", "python", "docs/neurons.md"), names := {})
    pyplot.close("all")

    first, second = (by_name(table.query("time == 300")) for table in names["tables"])
    assert first["ccgp", "shape"] > 0.82 > 0.6 > first["ccgp", "rule"]
    assert second["ccgp", "rule"] > 0.68 > 0.6 > second["ccgp", "shape"]
    difference = names["difference"].query("time == 300").set_index("target")
    assert difference["mean"]["shape"] > 0.25 > -0.1 > difference["mean"]["rule"]
    assert (difference["p"] > 0.05).all()  # as the page says, since few neurons carry each code
    assert (tmp_path / "monkeys.png").exists()


@pytest.mark.slow
def test_objects_from_rasters_to_a_figure(real_data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with tarfile.open(real_data / "it-objects-zhang/rasters.tar.gz") as archive:
        archive.extractall("rasters", filter="data")
    script = blocks("Tutorial: objects in temporal cortex", "python", "docs/neurons.md")
    assert len(script.splitlines()) <= 25
    with pyplot.rc_context():
        exec(script, names := {})
    pyplot.close("all")
    table = names["table"]  # tested at the lower position
    assert (table.query("time >= 125")["p_corrected"] <= 0.05).all()
    assert (table.query("time <= 0")["p_corrected"] > 0.05).all()
    assert names["curve"]["value"].is_monotonic_increasing
    assert "132 features from 132 sessions" in capsys.readouterr().out
    assert (tmp_path / "objects.png").exists()


def test_an_nwb_file_gives_one_table_in_python_and_by_the_commands(
    real_data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (file,) = real_data.glob("nwb-zheng/*.nwb")
    (tmp_path / file.name).symlink_to(file)
    exec(blocks("Tutorial: an NWB file", "python", "docs/neurons.md"), names := {})
    pyplot.close("all")
    for line in blocks("Tutorial: an NWB file", "sh", "docs/neurons.md").splitlines():
        assert main(line.split()[1:]) == 0
    table, written = names["found"]["geometry"], pd.read_csv("scenes/geometry.tsv", sep="\t")
    assert written["value"].to_numpy() == pytest.approx(table["value"].to_numpy())
    assert (table["low"] < table["chance"]).all()


def test_a_fingers_code_carries_over_to_the_other_hand(real_data, tmp_path, monkeypatch):
    """With SVC in our SVM's place, the means are those of a plain scikit-learn analysis."""
    monkeypatch.chdir(tmp_path)
    script = blocks("Tutorial: fingers of two hands", "python", "docs/estimates.md")
    assert len(script.splitlines()) <= 20
    (folder := tmp_path / "fingers").mkdir()
    # pooch checks a file that is there against the tutorial's checksum, and then fetches nothing.
    file = "data_recipe_correlation.mat"
    (folder / file).symlink_to(real_data / "fingers-diedrichsen" / file)

    def means(*changes):
        text = script
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        exec(text, names := {"SVC": SVC})
        pyplot.close("all")
        return names["group"], names["group"].groupby("tested on")["value"].mean().tolist()

    group, ours = means()
    assert ours == pytest.approx([0.83, 0.55], abs=0.01)
    across = group.query("`tested on` == 'ipsilateral'")["value"]
    assert (across > 0.4).all()
    # As if each person's two hemispheres were copies of each other.
    assert stats.t.sf(stats.ttest_1samp(across, 0.2).statistic / 2**0.5, 5) < 0.0005

    by_svc = '"standardise": False', '"standardise": False, "classifier": SVC(kernel="linear")'
    as_stored = '.transform("mean")', '.transform("mean") * 0'
    reverse = '{"hand": "contralateral"}', '{"hand": "ipsilateral"}'
    assert means(by_svc)[1] == pytest.approx([0.8771, 0.4771], abs=1e-4)
    assert means(by_svc, reverse)[1] == pytest.approx([0.6292, 0.5604], abs=1e-4)
    # As stored, some cells are noisier, and the plan would move the thresholds.
    plain = '"classifier"', '"assume": {"unequal_noise": False}, "classifier"'
    assert means(by_svc, as_stored, plain)[1] == pytest.approx([0.7583, 0.3833], abs=1e-4)


def test_the_simulated_neurons_code_the_rule_from_the_cue_on(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    exec(blocks("Tutorial: simulated neurons", "python", "docs/neurons.md"), names := {})
    pyplot.close("all")
    table = names["table"]
    planted = table.eval("target == 'rule' and time > 0")
    assert (table["low"] > 0.5).tolist() == planted.tolist()
    assert table["value"][planted].min() > 0.9
    assert (tmp_path / "neurons.png").exists()
    assert caplog.text == ""


def test_the_readmes_example_finds_the_code_that_it_plants(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("Measure your own data", "python", "README.md"), names := {})
    pyplot.close("all")
    values = by_name(names["table"])
    assert values["ccgp", "colour"] > 0.8 > 0.65 > values["ccgp", "shape"]
    assert (tmp_path / "geometry.png").exists()


def test_a_pytorch_model_learns_an_interaction():
    tables = []
    exec(
        blocks("Tutorial: a PyTorch model", "python"), {"print": lambda _, t, sep: tables.append(t)}
    )
    before, after = map(by_name, tables)
    assert before["parallelism", "colour"] > 0.85
    assert before["interaction", "all"] < 0.05
    assert after["interaction", "all"] > 0.3
