from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.io import savemat

from taskgeom import measure_geometry
from tests.plain.designs import by_name, make_labels, plant

COMMAND = ("geometry", "x.npy", "y.csv", "--group", "run")


@pytest.fixture
def data(taskgeom):
    rng = np.random.default_rng(0)
    labels = make_labels(rng, (2, 2), runs=3)
    np.save("x.npy", patterns := plant(rng, labels, "a", effect=0.4))
    labels.to_csv("y.csv", index=False)
    return patterns, labels


def test_the_command_prints_the_functions_table(taskgeom, data):
    options = ("--rounds", 2, "--permutations", 5, "--seed", 3)
    table, messages = taskgeom(*COMMAND, "--factors", "a", "b", *options)
    expected = measure_geometry(*data, ["a", "b"], "run", rounds=2, permutations=5, seed=3)
    pd.testing.assert_frame_equal(table, expected)
    assert not messages


def test_measures_limits_the_table_and_the_figure(taskgeom, data):
    table, _ = taskgeom(*COMMAND, "--factors", "a", "b", "--measures", "ccgp", "--out", "out")
    pd.testing.assert_frame_equal(
        table, measure_geometry(*data, ["a", "b"], "run", measures="ccgp")
    )
    assert table["measure"].tolist() == ["ccgp", "ccgp"]
    assert "Decoding" not in PdfReader("out/geometry.pdf").pages[0].extract_text()


def test_out_holds_the_table_and_a_figure_in_which_names_stay_text(taskgeom, data):
    name = r"=$\bad{$/.."
    data[1].rename(columns={"a": name}).to_csv("y.csv", index=False)
    table, _ = taskgeom(*COMMAND, "--factors", name, "b", "--out", "my results/new")
    out = Path("my results/new")
    assert sorted(path.suffix for path in out.glob("geometry.*")) == [
        ".pdf",
        ".png",
        ".svg",
        ".tsv",
    ]
    pd.testing.assert_frame_equal(pd.read_csv(out / "geometry.tsv", sep="\t"), table)
    assert table["target"][0] == f"'{name}"
    assert f"Decoding: {name}" in PdfReader(out / "geometry.pdf").pages[0].extract_text()


def test_bad_input_exits_2_with_one_message_and_keeps_older_results(taskgeom, data):
    Path("out").mkdir()
    Path("out/geometry.tsv").write_text("older")
    table, message = taskgeom(*COMMAND, "--factors", "aa", "--out", "out", status=2)
    assert table is None
    assert message == "taskgeom: y.csv has no column aa. The nearest is a.\n"
    assert Path("out/geometry.tsv").read_text() == "older"
    assert "not a folder" in taskgeom(*COMMAND, "--factors", "a", "--out", "y.csv", status=2)[1]


@pytest.mark.parametrize(("kinds", "reference"), [("face,house", 0.9861), ("cat,chair", 0.8611)])
def test_haxbys_reference_accuracies_from_bids(taskgeom, haxby, kinds, reference):
    """The reference takes each volume of a block, without a lag, and does not scale per fold."""
    for path in haxby.rglob("*_events.tsv"):
        blocks = pd.read_csv(path, sep="\t")
        volumes = blocks.merge(pd.DataFrame({"step": 2.5 * np.arange(9)}), how="cross")
        volumes = volumes.assign(onset=volumes["onset"] + volumes["step"], duration=2.5)
        volumes.to_csv(path, sep="\t", index=False)
    options = ("--mask", haxby / "mask.nii.gz", "--method", "average", "--lag", 0)
    assert (
        "holds over 100% of a neighbouring"
        in taskgeom("patterns", haxby, *options, "--out", ".")[1]
    )
    options = ("--group", "run", "--where", f"trial_type={kinds}", "--no-standardise")
    table, _ = taskgeom(
        "geometry", "patterns.npy", "labels.tsv", "--factors", "trial_type", *options
    )
    assert round(by_name(table)["decoding", "trial_type"], 4) == reference


@pytest.mark.filterwarnings("error::UserWarning")
def test_letters_that_the_font_lacks_get_one_message(taskgeom, data):
    data[1].rename(columns={"a": "条件"}).to_csv("y.csv", index=False)
    table, messages = taskgeom(*COMMAND, "--factors", "条件", "--out", "out")
    assert table["target"][0] == "条件"
    assert messages.count("\n") == messages.count("font lacks 件, 条") == 1


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        ("taskgeom.analysis.recordings.load_patterns", MemoryError(), "not enough memory"),
        ("taskgeom.plotting.style.render", OSError("9 requested and 5 written"), "no room"),
    ],
)
def test_a_lack_of_memory_or_disk_is_named(taskgeom, data, monkeypatch, function, error, message):
    monkeypatch.setattr(function, Mock(side_effect=error))
    assert message in taskgeom(*COMMAND, "--factors", "a", "--out", "out", status=2)[1]


def test_sessions_over_time_from_files_give_the_functions_tables(taskgeom, tmp_path):
    rng = np.random.default_rng(0)
    labels = [make_labels(rng, (2, 2), runs=1, repeats=n).eval("x = a == b") for n in (5, 7)]
    patterns = [np.stack([plant(rng, table), plant(rng, table, "a")], axis=2) for table in labels]
    for day, spikes, table in zip(("[1]", "2"), patterns[::-1], labels[::-1], strict=True):
        savemat(f"day {day}.mat", {"spikes": spikes})
        table.to_csv(f"day {day}.csv", index=False)
    words = "--sessions --factors a b --derived x --times -50 50 --cross-time --measures decoding"
    command = ("geometry", "day *.mat", "day *.csv", *words.split())
    table, _ = taskgeom(*command, "--C", 0.1, "--details", "confusion", "--out", "out")
    options = {"derived": "x", "times": [-50, 50], "cross_time": True, "measures": "decoding"}
    expected = measure_geometry(patterns, labels, ["a", "b"], C=0.1, **options)
    pd.testing.assert_frame_equal(table, expected)
    assert len(pd.read_csv("out/confusion.tsv", sep="\t")) == 3 * 4 * 2
    assert (tmp_path / "out/geometry.png").exists()
    (tmp_path / "day 2.csv").unlink()
    assert "day 2.csv is missing" in taskgeom(*command, status=2)[1]
