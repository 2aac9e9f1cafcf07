"""From spike times to counts."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pynwb import NWBHDF5IO, NWBFile

from taskgeom import InputError, bin_spikes, measure_geometry
from taskgeom.cli import main

RNG = np.random.default_rng(0)
TRAINS = [np.sort(RNG.integers(100_000, size=800)) / 1000 for _ in range(3)]
EVENTS = pd.DataFrame({"start_time": 2.0 * np.arange(1, 41), "side": ["left", "right"] * 20})
ZHENG = "nwb-zheng/sub-4_ses-4_ecephys+image.nwb"


def write_nwb(path, observed=((0.0, 100.0),)):
    nwb = NWBFile("simulated", "simulated", datetime(2020, 1, 1, tzinfo=UTC))
    nwb.add_trial_column("side", "")
    for start, side in EVENTS.to_numpy():
        nwb.add_trial(start, start + 1, side=side)
    nwb.add_unit_column("area", "")
    for number, train in enumerate(TRAINS):
        spans = observed if number == 0 else [(0.0, 100.0)]
        nwb.add_unit(spike_times=train, obs_intervals=spans, id=70 + number, area="ABB"[number])
    with NWBHDF5IO(path, "w") as file:
        file.write(nwb)
    return path


@given(
    start=st.integers(-500, 500),
    width=st.integers(1, 300),
    step=st.integers(1, 300),
    seed=st.integers(0, 99),
)
def test_counts_are_those_of_whole_milliseconds(start, width, step, seed):
    """Many spikes lie exactly on an edge, where sums of floats would go either way."""
    rng = np.random.default_rng(seed)
    spikes, onsets = rng.integers(9000, size=2000), rng.integers(1000, 8000, size=5)
    window, events = (start / 1000, (start + 600) / 1000), {"start_time": onsets / 1000}
    counts, _, times = bin_spikes([spikes / 1000], window, width / 1000, step / 1000, events)
    opens = np.arange(start, start + 600 - width + 1, step)
    lags = spikes - (onsets[:, None] + opens)[..., None]
    np.testing.assert_array_equal(counts[:, 0], ((lags >= 0) & (lags < width)).sum(axis=2))
    np.testing.assert_allclose(times, (opens + width / 2) / 1000, atol=1e-12)


def test_every_source_gives_the_same_counts(tmp_path):
    expected, _, _ = bin_spikes(TRAINS, (0, 1), 0.25, events=EVENTS)
    order = np.concatenate(TRAINS).argsort()
    samples = np.rint(30_000 * np.concatenate(TRAINS)[order]).astype(np.uint64)
    clusters = np.repeat([4, 9, 12], 800)[order]
    np.save(tmp_path / "spike_times.npy", samples[:, None])
    np.save(tmp_path / "spike_clusters.npy", clusters)
    (tmp_path / "params.py").write_text("dtype = 'int16'\nsample_rate = 30000.\n")
    (tmp_path / "cluster_group.tsv").write_text("cluster_id\tgroup\n4\tgood\n9\tnoise\n12\tgood\n")
    EVENTS.to_csv(tmp_path / "events.csv", sep=";", decimal=",", index=False)
    for source, options in [
        (dict(zip("xyz", TRAINS, strict=True)), {"events": EVENTS}),
        (samples, {"events": EVENTS, "clusters": clusters, "sample_rate": 30_000}),
        ((samples / 30_000, clusters), {"events": EVENTS}),
        (tmp_path, {"events": tmp_path / "events.csv"}),
        (write_nwb(tmp_path / "a.nwb"), {}),
    ]:
        counts, labels, _ = bin_spikes(source, (0, 1), 0.25, **options)
        np.testing.assert_array_equal(counts, expected)
        assert labels["side"].tolist() == EVENTS["side"].tolist()
    good, labels, _ = bin_spikes(tmp_path, (0, 1), 0.25, events=EVENTS, units={"group": "good"})
    np.testing.assert_array_equal(good, expected[:, [0, 2]])
    assert labels.attrs["units"]["unit"] == [4, 12]


def test_time_that_was_not_observed_is_missing(tmp_path, caplog):
    file = write_nwb(tmp_path / "a.nwb", observed=[(0.0, 2.25), (2.25, 4.6), (6.0, 100.0)])
    counts, labels, _ = bin_spikes(file, (0, 1), 0.5)
    assert np.argwhere(np.isnan(counts)).tolist() == [[1, 0, 1]]
    assert f"1 of the {counts.size} counts are NaN" in caplog.text
    found = measure_geometry(counts, labels, "side", measures="decoding", details="features")
    fates = found["features"].drop_duplicates("unit")[["unit", "area", "kept"]]
    assert fates.to_numpy().tolist() == [[70, "A", False], [71, "B", True], [72, "B", True]]


def test_several_files_make_a_pseudo_population_also_by_the_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = [str(write_nwb(tmp_path / f"{day}.nwb")) for day in "ab"]
    counts, labels, times = bin_spikes(files, (0, 1), 0.5, units={"area": "B"})
    expected = measure_geometry(counts, labels, "side", times=times, measures="decoding")
    options = ["--window", "0", "1", "--width", "0.5", "--units", "area=B", "--out", "out"]
    assert main(["spikes", *files, *options]) == 0
    assert pd.read_csv("out/units-2.tsv", sep="\t")["unit"].tolist() == [71, 72]
    files = ["out/patterns-*.npz", "out/labels-*.tsv", "--sessions", "--out", "out"]
    assert main(["geometry", *files, "--factors", "side", "--measures", "decoding"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv("out/geometry.tsv", sep="\t"), expected)
    assert "4 features from 2 sessions at 2 times" in (tmp_path / "out/methods.txt").read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": [1000 * train for train in TRAINS]}, "Give both in seconds"),
        ({"source": [30_000 * train for train in TRAINS]}, "give their sample_rate"),
        ({"events": EVENTS.assign(start_time=1000 * EVENTS["start_time"])}, "Give both in seconds"),
        ({"events": EVENTS.assign(start_time=EVENTS["start_time"] + 1.7e9)}, "on one clock"),
        ({"window": (-500, 1000)}, "The window of 1500 s"),
        ({"window": (1, 0)}, "a start and a later end"),
        ({"width": 50}, "holds 0 bins"),
        ({"align": "cue"}, "no column cue. Choose among start_time, side"),
        ({"events": "trials"}, "Only an NWB file has its own events"),
        ({"units": {"area": "A"}}, "no column area. Choose among unit"),
        ({"source": TRAINS[0]}, "is not a vector of numbers"),
    ],
)
def test_what_does_not_fit_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        bin_spikes(**{"source": TRAINS, "window": (0, 1), "events": EVENTS, **change})


def test_a_damaged_nwb_file_is_named(tmp_path):
    file = write_nwb(tmp_path / "a.nwb")
    file.write_bytes(file.read_bytes()[:9000])
    with pytest.raises(InputError, match=r"a\.nwb is damaged"):
        bin_spikes(file, (0, 1))


@pytest.mark.slow
def test_zhengs_neurons_have_their_known_counts_and_pynapples(real_data):
    import pynapple

    file = real_data / ZHENG
    with pytest.raises(InputError, match=r"no table trials\. Its tables are .*recognition_table"):
        bin_spikes(file, (0, 1))
    counts, labels, _ = bin_spikes(file, (0.2, 1.2), events="recognition_table")
    assert (counts.shape, counts.sum(), counts[0, :5, 0].tolist()) == (
        (180, 35, 1),
        14_128,
        [5, 7, 3, 8, 1],
    )
    assert (
        bin_spikes(file, (0, 1), events="encoding_table", align="boundary1_time")[0].sum() == 6983
    )
    places = pd.DataFrame(labels.attrs["units"])["location"]
    chosen = {"events": "recognition_table", "units": {"location": places[0]}}
    assert 0 < bin_spikes(file, (0, 1), **chosen)[0].shape[1] == (places == places[0]).sum() < 35

    counts, labels, _ = bin_spikes(file, (0, 1), 0.1, events="recognition_table")
    trials = pynapple.IntervalSet(
        labels["start_time"].to_numpy(), labels["start_time"].to_numpy() + 1
    )
    expected = pynapple.build_tensor(pynapple.load_file(str(file))["units"], trials, bin_size=0.1)
    np.testing.assert_array_equal(counts, expected[..., :10].swapaxes(0, 1))


def test_the_mazes_units_keep_their_ids_and_are_missing_between_trials(real_data):
    (file,) = real_data.glob("nwb-mc-maze/*.nwb")
    counts, labels, _ = bin_spikes(file, (-0.25, 0.45), 0.05, align="move_onset_time")
    assert counts.shape == (100, 107, 14)
    assert labels.attrs["units"]["unit"][:3] == [1011, 1022, 1031]
    with NWBHDF5IO(file, "r") as io:
        assert counts.sum() == len(io.read().units["spike_times"].target)
    longer, _, _ = bin_spikes(file, (-0.25, 0.5), 0.05, align="move_onset_time")
    assert np.isnan(longer[..., -1]).all()


def test_a_series_of_trains_keeps_its_index_as_the_units_ids():
    trains = pd.Series(TRAINS, index=[2, 0, 1])
    counts, labels, _ = bin_spikes(trains, (0, 1), events=EVENTS, units={"unit": [0]})
    assert labels.attrs["units"] == {"unit": [0]}
    assert (counts == bin_spikes(TRAINS[1:2], (0, 1), events=EVENTS)[0]).all()


@pytest.mark.parametrize("per_second", [1000, 30_000])
def test_spikes_and_events_that_share_another_unit_are_refused(per_second):
    events = {"start_time": EVENTS["start_time"] * per_second}
    with pytest.raises(InputError, match="in seconds"):
        bin_spikes([train * per_second for train in TRAINS], (0, 0.5), events=events)


@pytest.mark.parametrize("events", [{"start_time": 1.0}, {"start_time": [1.0, 3.0], "side": [0]}])
def test_events_need_a_value_in_each_column(events):
    with pytest.raises(InputError, match="a value per event"):
        bin_spikes(TRAINS, (0, 1), events=events)
