"""A measure that has only a function and a record is served everywhere."""

import subprocess
import sys
from dataclasses import replace

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from taskgeom import InputError, compare, map_geometry, measure_geometry, plot_geometry
from taskgeom.analysis.group import group_tests, per_participant
from taskgeom.analysis.group_maps import map_files, peaks, read_maps
from taskgeom.analysis.measures import (
    MEASURES,
    SIMULATED,
    Measure,
    Needs,
    Null,
    Targets,
    one_in_levels,
)
from taskgeom.calibration.matrix import ANALYSERS
from taskgeom.cli import main
from taskgeom.geometry.parallelism import parallelism
from taskgeom.plotting.geometry import draw_geometry
from taskgeom.plotting.group import draw_bids_geometry
from taskgeom.plotting.maps import plot_maps
from tests.plain.designs import by_name, make_labels, plant


def neighbours(data, variable):
    distances = cdist(data.patterns, data.patterns)
    distances[data.folds[:, None] == data.folds] = np.inf
    labels = data.labels(variable)
    same = labels == labels[:, distances.argmin(axis=1)]
    shares = [same.mean(axis=1, where=labels == level) for level in np.unique(labels)]
    return 100 * np.mean(shares, axis=0)


NEIGHBOURS = Measure(
    name="neighbours",
    function=neighbours,
    targets=Targets.FACTORS | Targets.DERIVED,
    chance=lambda design, variable: 100 * one_in_levels(design, variable),
    range=(0, 100),
    null=Null.LABELS,
    needs=Needs(two_factors=False, classifier=False, real_trials=False),
    by_default=True,
    label="Like neighbours",
    unit="Trials (%)",
    panel="Neighbourhood",
)


@pytest.fixture(autouse=True)
def add_record(monkeypatch):
    def add(**changes):
        monkeypatch.setitem(MEASURES, "neighbours", replace(NEIGHBOURS, **changes))

    add()
    return add


def recording(seed=0, effect=0.8, features=12):
    """Only the factor a is coded."""
    rng = np.random.default_rng(seed)
    labels = make_labels(rng, (2, 2))
    return plant(rng, labels, "a", effect=effect, features=features), labels


def take(patterns, labels, group="run", **options):
    return measure_geometry(patterns, labels, ["a", "b"], group, measures="neighbours", **options)


def test_it_has_rows_by_default_with_its_chance_and_p_values():
    patterns, labels = recording()
    table = measure_geometry(
        patterns, labels, ["a", "b"], "run", rounds=1, permutations=19, standardise=False
    )
    rows = table.query("measure == 'neighbours'").set_index("target")
    for factor in "ab":
        guesses = cross_val_predict(
            KNeighborsClassifier(1),
            patterns,
            labels[factor],
            groups=labels["run"],
            cv=LeaveOneGroupOut(),
        )
        expected = 100 * balanced_accuracy_score(labels[factor], guesses)
        assert rows["value"][factor] == pytest.approx(expected)
    assert rows["chance"].tolist() == [50, 50]
    assert rows["p"]["a"] == 0.05 < rows["p"]["b"]


def test_its_intervals_end_at_its_range(add_record):
    clipped = take(*recording(), intervals=True).iloc[0]
    add_record(range=(-np.inf, np.inf))
    free = take(*recording(), intervals=True).iloc[0]
    assert 50 < clipped["low"] == free["low"] < clipped["value"] < clipped["high"] == 100
    assert free["high"] > 100


def test_the_command_names_it_and_takes_it(taskgeom, capsys):
    for command in ("geometry", "maps"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
        assert "neighbours" in capsys.readouterr().out
    patterns, labels = recording()
    np.save("patterns.npy", patterns)
    labels.to_csv("labels.csv", index=False)
    design = "--factors a b --group run --measures neighbours"
    table, _ = taskgeom("geometry", "patterns.npy", "labels.csv", *design.split())
    assert by_name(table) == pytest.approx(by_name(take(patterns, labels)))


def test_it_is_taken_and_drawn_over_time():
    (noise, labels), (code, _) = recording(effect=0), recording()
    table = take(np.stack([noise, code], axis=2), labels, permutations=19)
    for time, patterns in enumerate((noise, code)):
        assert by_name(table[table["time"] == time]) == by_name(take(patterns, labels))
    assert (table.query("target == 'a'")["p_corrected"] <= 0.05).tolist() == [False, True]
    ax = Figure().subplots()
    plot_geometry(table, ax)
    assert (ax.get_title(), ax.get_ylabel()) == ("Like neighbours", "Trials (%)")
    assert [[*line.get_ydata()] for line in ax.lines if line.get_linestyle() == ":"] == [[50, 50]]


def test_a_pseudo_population_has_it_if_its_record_allows(add_record):
    sessions = [*zip(*(recording(seed, effect=2, features=3) for seed in range(3)), strict=True)]
    row = take(*sessions, group=None, rounds=2, permutations=19).iloc[0]
    assert (row["value"] > 90, row["p"]) == (True, 0.05)
    add_record(needs=replace(NEIGHBOURS.needs, real_trials=True))
    with pytest.raises(InputError, match="pseudo-population takes no neighbours"):
        take(*sessions, group=None)
    usual = measure_geometry(*sessions, ["a", "b"], rounds=1)
    assert "neighbours" not in set(usual["measure"])


def test_it_gets_a_panel_beside_the_others():
    table = measure_geometry(*recording(), "a", "run", measures=["decoding", "neighbours"])
    _, ax = draw_geometry(table).axes
    assert ax.get_xlabel() == "Trials (%)"
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["Like neighbours: a"]
    assert [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "|"] == [50]
    with pytest.raises(InputError, match="mine is not a measure"):
        draw_geometry(table.replace({"neighbours": "mine"}))


def test_a_group_is_tested_and_drawn_against_its_chance():
    tables = pd.concat(take(*recording(seed)).assign(subject=seed, roi="V1") for seed in range(5))
    expected = stats.ttest_1samp(tables.query("target == 'a'")["value"], 50)
    assert by_name(compare(tables), "t")["neighbours", "a"] == pytest.approx(expected.statistic)
    participants = per_participant(tables)
    ax = draw_bids_geometry(group_tests(participants), participants).axes[0]
    assert (ax.get_title(), ax.get_ylabel()) == ("Like neighbours: a", "Trials (%)")
    assert [50, 50] in [[*line.get_ydata()] for line in ax.lines]


def test_it_is_mapped_for_a_person_and_a_group(tmp_path):
    mask = nib.Nifti1Image(np.ones((3, 2, 2)), np.eye(4))
    folders = {}
    for seed in range(7):
        patterns, labels = recording(seed)
        maps = map_geometry(patterns, labels, "a", "run", mask=mask, parcels=mask, rounds=1)
        whole = by_name(take(patterns, labels))["neighbours", "a"]
        assert maps["neighbours", "a"].get_fdata() == pytest.approx(whole)
        folders[seed] = tmp_path / str(seed)
        folders[seed].mkdir()
        for name, write in map_files(maps).items():
            write(folders[seed] / name)
    group = {seed: read_maps(folder) for seed, folder in folders.items()}
    assert {maps.chance["neighbours", "a"] for maps in group.values()} == {50}
    found = compare(group, permutations=200)
    found = {("neighbours", "a"): found["neighbours", "a"]}
    assert peaks(found)["significant"].tolist() == [12]
    figure = plot_maps({key: group.mean for key, group in found.items()}, "")
    assert "Trials (%)\n− chance" in [ax.get_ylabel() for ax in figure.axes]


@pytest.mark.parametrize("analysis", ["measure_geometry", "over_time", "sessions"])
def test_the_calibration_takes_it_up(analysis):
    results = ANALYSERS[analysis]("white", "additive", np.random.default_rng(0))
    assert ("permutation", "neighbours", "goal", 0.05) in results


def test_a_record_may_have_a_row_for_all_and_a_chance_without_a_formula(add_record):
    add_record(
        function=lambda data, variable="a": neighbours(data, variable),
        targets=Targets.DESIGN | Targets.FACTORS,
        chance=SIMULATED,
    )
    rows = take(*recording(), permutations=19, intervals=True).set_index("target")
    assert [*rows.index] == ["all", "a", "b"]
    columns = ["value", "chance", "low", "high"]
    assert rows.loc["all", columns].tolist() == rows.loc["a", columns].tolist()
    assert rows["chance"]["b"] > 60  # cells at random places keep b's levels apart too


def test_a_record_that_would_mislead_is_refused(add_record):
    with pytest.raises(ValueError, match="independent features goes with"):
        add_record(null=Null.INDEPENDENT_FEATURES)
    add_record(function=parallelism)  # which returns a score and a ceiling
    with pytest.raises(TypeError, match="must return an array"):
        take(*recording())


@pytest.mark.parametrize(
    ("modules", "barred"),
    [
        ("plotting.group analysis.group cli", "numba"),
        ("cpro.controls.figures pfc.controls.figures pfc.figures.bold", "taskgeom.analysis"),
    ],
)
def test_figures_and_tables_load_no_more_than_they_need(modules, barred):
    imports = ", ".join(f"taskgeom.{module}" for module in modules.split())
    code = f"import sys, {imports}; sys.exit({barred!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
