"""A group on a task of its own, from BIDS to figures."""

import os
import shutil

import nibabel as nib
import numpy as np
import pandas as pd
import pytest

from taskgeom.io.results import read_table
from tests.imaging.study import write_group
from tests.workflow.running import built_once, jobs, snakemake, text_of


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    def build(folder):
        maps = {"mask": "masks/atlas.nii", "threshold": 1, "radius": 3, "pieces": 2}
        maps |= {"measures": ["decoding"], "permutations": 99}
        snakemake(write_group(folder, between="site", maps=maps), configfile="own.yaml")

    return built_once(tmp_path_factory, "own data", build)


@pytest.mark.slow
def test_the_group_tests_find_the_planted_code_alone(group):
    table = read_table(group / "results/tables/bids_geometry.tsv").query("measure == 'decoding'")
    table = table.set_index(["roi", "target"])
    assert table.index[(table["p"] < 0.05) & (table["t"] > 0)].tolist() == [("coding", "a")]
    assert set(table["n"]) == {4}
    labels = pd.read_csv(group / "results/bids/sub-04/labels.tsv", sep="\t")
    assert labels["run"].nunique() == 5


@pytest.mark.slow
def test_regions_and_groups_are_tested_against_each_other(group):
    table = read_table(group / "results/tables/bids_contrasts.tsv")
    rows = table.query("measure == 'decoding' and target == 'a'")
    assert rows[["between", "first", "second"]].to_numpy().tolist() == [
        ["roi", "coding", "silent"],
        *[["group", "there", "'=here"]] * 2,
    ]
    assert rows["low"].iloc[0] > 0


@pytest.mark.slow
def test_the_maps_show_the_planted_half(group):
    mean = nib.load(group / "results/maps/decoding_a_mean.nii.gz").get_fdata()
    assert mean[0].min() > 0.15 > mean[3].max()
    participant = nib.load(group / "results/bids/sub-04/maps/decoding_a.nii.gz").get_fdata()
    assert np.isfinite(participant).all()
    assert "simulated BOLD" in text_of(group, "bids_maps")


@pytest.mark.slow
def test_conditions_are_compared_and_parcels_mapped(tmp_path):
    maps = {"mask": "masks/atlas.nii", "threshold": 1, "parcels": "masks/atlas.nii"}
    write_group(tmp_path, factors=["a"], conditions="b", measures=["decoding"], maps=maps)
    snakemake(tmp_path, configfile="own.yaml")
    table = read_table(tmp_path / "results/tables/bids_contrasts.tsv").query(
        "between == 'condition'"
    )
    assert table[["roi", "first", "second", "n"]].to_numpy().tolist() == [
        [roi, "0", "1", 4] for roi in ("coding", "silent")
    ]
    parcels = read_table(tmp_path / "results/bids/sub-04/maps/parcels.tsv")
    assert (parcels["value"] > 0.8).tolist() == [True, False]
    (tmp_path / "masks/atlas.tsv").write_text("index\tname\n1\tright\n2\tleft\n")
    plan = snakemake(tmp_path, "-n", "results/bids/sub-04/maps", configfile="own.yaml")
    assert "bids_map_piece" in jobs(plan)


@pytest.mark.slow
def test_the_code_correlates_with_the_score_that_it_follows(group):
    table = read_table(group / "results/tables/bids_behaviour.tsv")
    row = table.query("roi == 'coding' and measure == 'ccgp' and target == 'a'").iloc[0]
    assert row["r"] > 0.7
    assert row["score"] == "'=skill"


@pytest.mark.slow
def test_the_figures_name_the_rois_and_mark_simulated_images(group):
    for figure, title in (("bids_geometry", "CCGP: b"), ("bids_behaviour", "=skill")):
        text = text_of(group, figure)
        assert all(word in text for word in (title, "coding", "silent", "simulated BOLD"))


@pytest.mark.slow
def test_the_report_has_the_figures_and_no_verdicts(group):
    page = (group / "results/report.html").read_text()
    assert page.count("<figure ") == 3
    assert "simulated BOLD" in page
    assert "All verdicts" not in page


@pytest.mark.slow
def test_a_change_of_design_reads_no_image_again(group):
    change = ("--config", "bids={factors: [a]}")
    planned = jobs(snakemake(group, "-n", *change, configfile="own.yaml"))
    assert planned["bids_geometry"] == 4
    assert "bids_patterns" not in planned


@pytest.mark.slow
def test_a_choice_of_measures_gives_their_rows_and_panels(group, tmp_path):
    copy = shutil.copytree(group, tmp_path / "copy")
    snakemake(copy, "--config", "bids={measures: [ccgp, dimensionality]}", configfile="own.yaml")
    part, whole = (
        read_table(folder / "results/tables/bids_geometry.tsv") for folder in (copy, group)
    )
    asked = whole["measure"].isin(
        ["ccgp", "code_dimensionality", "effective_rank", "participation_ratio"]
    )
    assert part.equals(whole[asked].reset_index(drop=True))
    assert "Decoding" not in text_of(copy, "bids_geometry")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("{factors: []}", "bids.factors must name columns"),
        ("{task: gaem}", "has no BOLD of the task gaem"),
        ("{maps: {parcels: masks/atlas.nii}}", "either a radius or parcels"),
        ("{select: {space: T1w}}", "needs all participants in one space"),
        ("{measures: [cgp]}", "bids.measures: cgp is not a measure. The nearest is ccgp"),
        ("{subjects: [7]}", "has no sub-7"),
    ],
)
@pytest.mark.slow
def test_a_bad_setting_stops_before_any_job(group, setting, message):
    arguments = ("--config", f"bids={setting}")
    assert message in snakemake(group, *arguments, configfile="own.yaml", status=2)


def test_a_participant_without_derivatives_is_left_out_and_named(tmp_path):
    study = write_group(tmp_path) / "my study"
    for subject in ("01", "02", "04"):
        shutil.copytree(study / f"sub-{subject}", study / f"derivatives/fmriprep/sub-{subject}")
    settings = ("--config", "bids={derivatives: fmriprep}")
    output = snakemake(tmp_path, "-n", *settings, configfile="own.yaml")
    assert jobs(output)["bids_patterns"] == 3
    assert "LEFT OUT   sub-p3" in output


@pytest.mark.slow
def test_an_input_that_is_replaced_by_an_older_file_reruns_its_job(group, tmp_path):
    copy = shutil.copytree(group, tmp_path / "copy")
    assert "Nothing to be done" in snakemake(copy, "-n", configfile="own.yaml")
    events = next(copy.glob("my study/sub-02/func/*events.tsv"))
    events.write_text(events.read_text().replace("\n0", "\n1"))
    os.utime(events, (1e9, 1e9))
    assert jobs(snakemake(copy, "-n", configfile="own.yaml"))["bids_patterns"] == 1
