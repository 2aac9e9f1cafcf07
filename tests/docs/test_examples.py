"""The gallery's scripts, and the code of the guide and the README, run as they are printed."""

import os
import re
import shlex
import sys
from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import stats
from sklearn.svm import SVC

from maintenance import gallery
from taskgeom.cli import main
from taskgeom.resources import ROOT
from tests.docs.pages import blocks
from tests.plain.designs import by_name


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def script_of(name):
    """Lay out an example's data, and return its code."""
    assert gallery.prepare(name, Path.cwd())
    return Path(f"{name}.py").read_text()


def execute(code, **names):
    """Run code, and return the names that it defines."""
    with pyplot.rc_context():
        exec(code, names)
    pyplot.close("all")
    return names


def lines_of_code(script):
    return len(script.split('"""')[2].strip().splitlines())


def command(line):
    assert main(shlex.split(line)[1:]) == 0


def test_the_readme_and_the_first_steps_find_the_code_that_they_plant():
    (readme,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text())
    for code in (readme, "".join(blocks("guide/start", "python"))):
        values = by_name(execute(code)["table"])
        assert values["ccgp", "colour"] > 0.8 > 0.65 > values["ccgp", "shape"]
        assert np.isnan(values["parallelism", "shape"])
    assert Path("stages.pdf").exists()


def test_only_the_additive_code_is_abstract():
    additive, mixed = map(by_name, execute(script_of("two_codes"))["tables"])
    assert min(additive["decoding", "colour"], mixed["decoding", "colour"]) > 0.8
    assert additive["ccgp", "colour"] > 0.8 > 0.6 > mixed["ccgp", "colour"]


def test_only_the_common_axis_of_value_carries_over():
    one, two = map(by_name, execute(script_of("continuous"))["tables"])
    assert min(one["regression", "value"], two["regression", "value"]) > 0.6
    assert one["regression_across", "value"] > 0.6 > 0.2 > two["regression_across", "value"]


def test_the_simulated_neurons_code_the_rule_from_the_cue_on(caplog):
    table = execute(script_of("pseudo_population"))["table"]
    planted = table.eval("target == 'rule' and time > 0")
    assert (table["low"] > 0.5).tolist() == planted.tolist()
    assert table["value"][planted].min() > 0.9
    assert caplog.text == ""


def test_a_pytorch_model_learns_an_interaction():
    names = execute(script_of("pytorch"))
    before, after = by_name(names["before"]), by_name(names["after"])
    assert before["parallelism", "colour"] > 0.85
    assert before["interaction", "all"] < 0.05
    assert after["interaction", "all"] > 0.3


@pytest.mark.slow
def test_the_hand_is_found_in_motor_cortex_alone():
    table = execute(script_of("betas"))["table"]
    planted = table.eval("region == 'Precentral_L' and target == 'hand'")
    assert (table["p"] < 0.02).tolist() == planted.tolist()


@pytest.mark.slow
def test_haxby_from_bids_to_a_figure(real_data):
    names = execute(script_of("haxby"))
    decoding = names["found"]["geometry"].iloc[0]
    assert (decoding["chance"], decoding["value"] > 0.4, decoding["p"] < 0.01) == (
        1 / 8,
        True,
        True,
    )
    assert np.nanmin(names["accuracy"]) < 0.55 < 0.95 < np.nanmax(names["accuracy"])
    command(
        "taskgeom maps slice/patterns.npy slice/labels.tsv --factors trial_type --group run "
        "--where trial_type=face,house --radius 8 --out spheres "
        "--background haxby/sub-1/func/sub-1_task-objects_run-01_bold.nii.gz"
    )
    written = nib.load("spheres/decoding_trial_type.nii.gz").get_fdata()
    np.testing.assert_allclose(written[:, :, 0], names["accuracy"])


@pytest.mark.slow
def test_each_monkey_has_its_own_abstract_variable(real_data):
    names = execute(script_of("monkeys"))
    first, second = (by_name(table.query("time == 300")) for table in names["tables"])
    assert first["ccgp", "shape"] > 0.82 > 0.6 > first["ccgp", "rule"]
    assert second["ccgp", "rule"] > 0.68 > 0.6 > second["ccgp", "shape"]
    difference = names["difference"].query("time == 300").set_index("target")
    assert difference["mean"]["shape"] > 0.25 > -0.1 > difference["mean"]["rule"]
    assert (difference["p"] > 0.05).all()  # as the page says, since few neurons carry each code


@pytest.mark.slow
def test_objects_from_rasters_to_a_figure(real_data, capsys):
    script = script_of("objects")
    assert lines_of_code(script) <= 25
    names = execute(script)
    table = names["table"]  # tested at the lower position
    assert (table.query("time >= 125")["p_corrected"] <= 0.05).all()
    assert (table.query("time <= 0")["p_corrected"] > 0.05).all()
    assert names["curve"]["value"].is_monotonic_increasing
    methods = capsys.readouterr().out
    assert "132 features from 132 sessions" in methods
    assert "copies" not in methods


def test_an_nwb_file_gives_one_table_in_python_and_by_the_guides_commands(real_data):
    names = execute(script_of("nwb"))
    assert (names["table"]["low"] < names["table"]["chance"]).all()
    ours = {"session.nwb": names["name"], "--events trials": "--events recognition_table"}
    ours |= {"0.2 --step 0.1": "0.5 --step 0.25", "rule shape": "stimuli_type boundary_type"}
    ours |= {"\\\n": "", "--permutations 200": ""}
    lines = blocks("guide/neurons", "sh")[0]
    for theirs, replacement in ours.items():
        lines = lines.replace(theirs, replacement)
    for line in lines.splitlines():
        command(line)
    written = pd.read_csv("session/geometry.tsv", sep="\t").query("measure == 'decoding'")
    assert written["value"].to_numpy() == pytest.approx(names["table"]["value"].to_numpy())


@pytest.mark.slow
def test_a_fingers_code_carries_over_to_the_other_hand(real_data):
    """With SVC in our SVM's place, the means are those of a plain scikit-learn analysis."""
    script = script_of("fingers")
    assert lines_of_code(script) <= 20

    def means(*changes):
        text = script
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        names = execute(text, SVC=SVC)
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
