"""Several series in one figure: groups, tests, colours and axes."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from taskgeom import InputError, compare, plot_geometry
from taskgeom.plotting.geometry import draw_geometry

GROUP = pd.DataFrame(
    product(range(6), ["V1", "$OFC$"], ["decoding", "ccgp"], [0, 1, 2]),
    columns=["subject", "roi", "measure", "time"],
)
GROUP = GROUP.assign(
    target="goal",
    value=np.random.default_rng(0).uniform(0.5, 0.9, len(GROUP)),
    chance=np.where(GROUP["measure"] == "decoding", 0.25, 0.5),
)
ONE = GROUP.query("subject == 0 and roi == 'V1'")


def series(ax):
    return [line for line in ax.lines if str(line.get_gid()).startswith("series")]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("options", [{"x": "roi"}, {"hue": "roi"}])
def test_a_group_has_its_mean_its_t_interval_and_a_dot_for_each_person(options):
    rows = GROUP.query("time == 0 and measure == 'ccgp'")
    (ax,) = draw_geometry(rows, **options).axes
    along, values = int("x" in options), rows["value"][rows["roi"] == "V1"]
    assert series(ax)[0].get_xydata()[0, along] == pytest.approx(values.mean())
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert ax.collections[0].get_segments()[0][:, along] == pytest.approx(interval)
    dots = np.concatenate([line.get_xydata()[:, along] for line in ax.lines if line.get_alpha()])
    assert sorted(dots) == sorted(rows["value"])


def test_hue_gives_each_region_a_curve_in_each_panel():
    figure = draw_geometry(GROUP, hue="roi")
    assert [ax.get_title() for ax in figure.axes] == ["Decoding: goal", "CCGP: goal"]
    assert legend(figure.axes[1]) == ["V1", "$OFC$"]
    means = GROUP.query("measure == 'ccgp' and roi == 'V1'").groupby("time")["value"].mean()
    assert series(figure.axes[1])[0].get_ydata() == pytest.approx(means.to_numpy())


def test_what_compare_returns_is_drawn_against_zero():
    for between, label in (
        (None, "Balanced accuracy − chance"),
        ("roi", "Balanced accuracy\nV1 − $OFC$"),
    ):
        tests = compare(GROUP.query("measure == 'ccgp'"), between)
        (ax,) = draw_geometry(tests, hue=None if between else "roi").axes
        assert ax.get_ylabel() == label
        drawn = np.concatenate([line.get_ydata() for line in series(ax)])
        assert sorted(drawn) == sorted(tests["mean"])


def test_calls_into_one_ax_take_new_colours_and_mark_each_chance_level():
    ax = Figure().subplots()
    for measure in ("decoding", "ccgp"):
        plot_geometry(ONE.query("measure == @measure").assign(kind=measure), ax, hue="kind")
    colours = [line.get_color() for line in series(ax)]
    assert len({*colours}) == len(legend(ax)) == 2
    dotted = [line for line in ax.lines if line.get_linestyle() == ":"]
    assert [(line.get_color(), line.get_ydata()[0]) for line in dotted] == [
        *zip(colours, [0.25, 0.5], strict=True)
    ]
    with pytest.raises(InputError, match="shows Balanced accuracy, and these rows Cosine"):
        plot_geometry(ONE.query("measure == 'ccgp'").assign(measure="parallelism"), ax)


def test_rows_of_a_second_call_join_those_that_are_there():
    ax = Figure().subplots()
    for roi in ("V1", "$OFC$"):
        plot_geometry(GROUP[GROUP["roi"] == roi].query("subject == 0 and time == 0"), ax, hue="roi")
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["Decoding: goal", "CCGP: goal"]
    first, second = (line.get_ydata() for line in series(ax))
    assert 0 < np.abs(first - second).min() < 0.5
    assert legend(ax) == ["V1", "$OFC$"]


def test_sizes_are_drawn_on_a_log_axis_with_their_spread():
    rows = ONE.query("measure == 'ccgp'").drop(columns="time").assign(size=[3, 10, 30], sd=0.1)
    (ax,) = draw_geometry(rows).axes
    assert (ax.get_xscale(), ax.get_xlabel()) == ("log", "Number of features")
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == pytest.approx(
        rows["value"].max() + 0.1
    )


def test_rows_that_nothing_tells_apart_are_refused():
    with pytest.raises(InputError, match="as hue or x"):
        draw_geometry(GROUP)
    with pytest.raises(InputError, match="The nearest is roi"):
        draw_geometry(GROUP, hue="rois")


@pytest.mark.parametrize(("value", "explained"), [(0.9, False), (np.nan, False), (1.2, True)])
def test_a_value_beyond_its_range_is_explained(value, explained):
    row = {"measure": "parallelism", "target": "a", "value": [value], "chance": 0}
    texts = " ".join(text.get_text() for text in plot_geometry(pd.DataFrame(row)).texts)
    assert ("scatters" in texts) == explained


def test_curves_with_different_chance_levels_have_a_null_band_each():
    rows = pd.DataFrame({"target": ["a", "a", "b", "b"], "time": [0, 1] * 2, "measure": "decoding"})
    rows = rows.assign(value=0.6, chance=[0.5, 0.5, 0.2, 0.2])
    rows = rows.assign(null_low=rows["chance"] - 0.05, null_high=rows["chance"] + 0.05)
    bands = [band.get_paths()[0].vertices[:, 1] for band in plot_geometry(rows).axes[0].collections]
    assert [np.ptp(band) for band in bands] == pytest.approx([0.1, 0.1])


def test_a_factor_keeps_its_colour_beside_the_target_all():
    kinds = [("decoding", "a"), *(("code_dimensionality", target) for target in ("all", "a"))]
    rows = [(*kind, time) for kind in kinds for time in (0, 1)]
    table = pd.DataFrame(rows, columns=["measure", "target", "time"]).assign(value=1, chance=0.5)
    first, second = (
        {line.get_label(): line.get_color() for line in series(ax)}
        for ax in draw_geometry(table).axes
    )
    assert first["a"] == second["a"] != second["all"]


def test_a_group_whose_times_differ_by_rounding_has_one_point_per_time():
    rows = GROUP.query("roi == 'V1' and measure == 'ccgp'")
    (ax,) = draw_geometry(rows.assign(time=rows["time"] + 1 + 1e-15 * rows["subject"])).axes
    assert series(ax)[0].get_ydata() == pytest.approx(rows.groupby("time")["value"].mean())


def test_measures_that_share_a_panel_put_each_target_in_a_place_of_its_own():
    rows = GROUP.query("subject == 0 and time == 0")
    rows = pd.concat([rows, rows.assign(target="rule")])
    (ax,) = draw_geometry(rows, hue="measure", x="roi").axes
    places = sorted(line.get_xdata()[0] for line in series(ax))
    assert len(places) == 4
    assert np.diff(places).min() > 0.05


def test_sizes_over_time_get_a_colour_each():
    rows = pd.concat(ONE.query("measure == 'ccgp'").assign(size=size) for size in (2, 8))
    assert legend(draw_geometry(rows).axes[0]) == ["2", "8"]
