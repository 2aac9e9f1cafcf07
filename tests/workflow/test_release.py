"""What worked with the last release still works. Its code comes from git, and runs beside ours."""

import io
import json
import os
import re
import subprocess
import sys
import tarfile

import pandas as pd
import pytest
import torch
import yaml

from taskgeom.analysis.measures import MEASURES, families
from taskgeom.cpro.network import Network
from taskgeom.cpro.recipe import TRAINING_VERSION
from taskgeom.pipeline.config import check_config
from taskgeom.resources import ROOT
from tests.imaging.study import write_group
from tests.workflow.running import NETWORKS, TINY, jobs, run, snakemake

FIRST_RELEASE, LAST_RELEASE = "80a3246", "b6884ef"
ROUTES = {"cpro_train": (), "cpro_train_ensemble_main": ("--config", "cpro={ensemble: true}")}
# Between them, these take every branch of the training code.
RECIPES = [
    {},
    {"optimiser": "adam", "context": "first", "stimulus_order": "shuffled", "second_bias": True},
    {"input_weights": "gaussian", "layer_norm": "plain", "first_state": "random"},
    {"network": "gru", "training_contexts": 8},
    {"network": "lstm", "input_weights": "recurrent"},
]

# A user's program. It prints the interface that it finds, and what some calls return.
PROGRAM = """
import contextlib, inspect, io, json, re
import nibabel as nib
import numpy as np
import pandas as pd
import taskgeom
from taskgeom.cli import main
from taskgeom.cpro.network import Network
from taskgeom.maps import Maps

def flags(command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([command, "--help"])
    return re.findall(r"--[a-zA-Z-]+", text.getvalue().split("\\n\\n")[0])

def parameters(function):
    found = inspect.signature(function).parameters.values()
    places = [f"{p.name} {p.kind == p.KEYWORD_ONLY or at}" for at, p in enumerate(found)]
    # A parameter may gain a default, and not change one.
    return places + [f"{p.name}={p.default}" for p in found if p.default is not p.empty]

a, b, run, _ = np.indices((2, 2, 4, 5)).reshape(4, -1)
labels = {"a": a, "b": b, "run": run}
patterns = np.random.default_rng(0).normal(size=(80, 9)) + np.eye(9)[a] + np.eye(9)[2 + (a ^ b)]
table = taskgeom.measure_geometry(patterns, labels, ["a", "b"], "run", intervals=True)
mask = nib.Nifti1Image(np.ones((9, 1, 1)), np.eye(4))
parcels = nib.Nifti1Image(np.repeat([1.0, 2, 3], 3).reshape(9, 1, 1), np.eye(4))
maps = taskgeom.map_geometry(patterns, labels, "a", "run", mask=mask, parcels=parcels)
assert isinstance(maps, Maps)
shares = pd.DataFrame([taskgeom.prevalence([0.01, 0.02, 0.5])])
callables = {name: getattr(taskgeom, name) for name in taskgeom.__all__ if name != "InputError"}
print(json.dumps({
    "file": taskgeom.__file__,
    "names": {
        "package": dir(taskgeom),
        "InputError": [kind.__name__ for kind in taskgeom.InputError.__mro__],
        "Network": parameters(Network),
        **{name: parameters(function) for name, function in callables.items()},
        **{name: flags(name) for name in ("geometry", "patterns", "maps", "behaviour", "fit")},
    },
    "tables": [found.to_dict("list") for found in (table, maps.parcels, shares)],
}))
"""
TRAINING = """
import json, sys
from pathlib import Path
import torch
from taskgeom.cpro.network import schedule_of, starting_network, task_of
from taskgeom.cpro.recipe import Recipe
from taskgeom.networks.training import Checkpoint, train

weights = []
for settings in json.loads(sys.argv[1]):
    for device in (None, "cpu"):
        recipe = Recipe(units=16, epochs=2, **settings)
        network = starting_network(recipe, 3.0, 1, 0)
        how = (recipe.name, recipe.training) if hasattr(recipe, "training") else (recipe,)
        schedule = schedule_of(*how, 100)
        steps = task_of(recipe, 0), schedule, Checkpoint(Path("none.pt"), "", 1e9)
        train({"network": network}, *steps, device)
        weights.append(network.state_dict())
torch.save(weights, sys.argv[2])
"""


def check_out(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy has no git history back to {commit}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return check_out(LAST_RELEASE, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    return check_out(FIRST_RELEASE, tmp_path_factory.mktemp("first_release"))


def python_with(root, folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(root / "workflow")}
    return run([sys.executable, "-c", *arguments], folder, env=environment)


@pytest.mark.slow
def test_a_users_program_finds_the_same_functions_and_flags_and_numbers(release, tmp_path):
    then, now = (json.loads(python_with(root, tmp_path, PROGRAM)) for root in (release, ROOT))
    assert then["file"].startswith(str(release))
    assert now["file"].startswith(str(ROOT))
    assert len(then["names"]["geometry"]) > 10
    for what, names in then["names"].items():
        assert set(names) <= set(now["names"][what]), what
    for theirs, ours in zip(then["tables"], now["tables"], strict=True):
        theirs, ours = pd.DataFrame(theirs), pd.DataFrame(ours)
        assert [*ours][: theirs.shape[1]] == [*theirs]
        if "statistic" in ours:  # CHANGELOG.md names these changes, and the way back
            ours = ours[ours["measure"] != "code_dimensionality"].reset_index(drop=True)
            ours["value"] = (ours["statistic"] + ours["chance"]).fillna(ours["value"])
            ours.loc[ours["target"] == "nonlinear", "chance"] = 0.5
        kept = theirs.columns.difference(["low", "high"])
        pd.testing.assert_frame_equal(ours[kept], theirs[kept], rtol=0, atol=1e-9)


def keys(schema, prefix=""):
    """List every key of a schema, at any depth, with each value that it names."""
    if isinstance(schema, list):
        return {key for item in schema for key in keys(item, prefix)}
    if not isinstance(schema, dict):
        return {f"{prefix}={schema}"}
    parts = {name: part for name, part in schema.items() if name != "description"}
    return {key for name, part in parts.items() for key in keys(part, f"{prefix}/{name}")}


@pytest.mark.parametrize("which", ["release", "first_release"])
def test_every_config_key_and_file_is_still_valid(request, which):
    def read(root, name):
        return yaml.safe_load((root / name).read_text())

    old = request.getfixturevalue(which)
    schema = "workflow/schemas/config.schema.yaml"
    # The library checks the names of measures, so that a new one needs no change here.
    lost = keys(read(old, schema)) - keys(read(ROOT, schema))
    assert {key.rpartition("=")[2] for key in lost} <= {*MEASURES, *families()}
    corrected = {"/fmri/equalise_rank=all_conditions", "/behaviour=simulated"}  # see CHANGELOG.md
    assert keys(read(old, "config/config.yaml")) - corrected <= keys(
        read(ROOT, "config/config.yaml")
    )
    for file in old.glob("config/*.yaml"):
        assert check_config(read(old, file))["cpro"]["seeds"] > 0
    for pattern in ("config/*.yaml", "workflow/profiles/*/config.yaml"):
        assert all((ROOT / file.relative_to(old)).exists() for file in old.glob(pattern))


@pytest.mark.parametrize("data", ["studies", "bids"])
@pytest.mark.slow
def test_every_target_and_output_is_still_there(release, tmp_path, data):
    if data == "bids":
        maps = {"mask": "masks/atlas.nii", "threshold": 1, "radius": 3}
        arguments, configfile = ["all"], write_group(tmp_path, maps=maps) / "own.yaml"
    else:
        manual = (release / "docs/workflow.md").read_text().partition("| target | builds |")[2]
        targets = re.findall(r"(?m)^\| `(.*?)` \|", manual.partition("\n\n")[0])
        assert len(targets) == 13
        downloads = [f"{name}={{data: published}}" for name in ("people", "replication")]
        downloads.append("behaviour=simulated")
        arguments, configfile = [*targets, "--config", *downloads], release / TINY.relative_to(ROOT)

    def planned(root):
        plan = snakemake(tmp_path, "-n", *arguments, root=root, configfile=configfile)
        lines = re.findall(r"(?m)^ +output: (.*)$", plan)
        return {path for line in lines for path in line.split(", ")}

    then = planned(release)
    assert len(then) > (20 if data == "bids" else 300)
    assert then - planned(ROOT) == set()


@pytest.mark.slow
def test_training_gives_the_releases_weights_to_the_bit(release, tmp_path):
    """If a change is meant to alter them, raise TRAINING_VERSION, so that users train again."""
    for root, file in ((release, "theirs.pt"), (ROOT, "ours.pt")):
        python_with(root, tmp_path, TRAINING, json.dumps(RECIPES), file)
    theirs, ours = (torch.load(tmp_path / file) for file in ("theirs.pt", "ours.pt"))
    assert TRAINING_VERSION == 1  # the release's
    torch.testing.assert_close(ours, theirs, atol=0, rtol=0)


@pytest.mark.parametrize("which", ["release", "first_release"])
@pytest.mark.parametrize("rule", ROUTES)
@pytest.mark.slow
def test_after_the_changelogs_command_its_networks_are_kept(request, tmp_path, which, rule):
    old, settings = request.getfixturevalue(which), ROUTES[rule]
    weights = tmp_path / NETWORKS / "scale-3.0_seed-1/weights.pt"
    target = str(weights.relative_to(tmp_path))
    snakemake(tmp_path, target, *settings, root=old, configfile=old / TINY.relative_to(ROOT))
    stored = weights.read_bytes()
    Network(units=16, scale=1.0).load_state_dict(torch.load(weights))

    command = re.search(r"```sh\n\./run (.*)\n", (ROOT / "CHANGELOG.md").read_text())[1]
    before = {*tmp_path.rglob("weights.pt")}
    snakemake(tmp_path, *command.split(), *settings)
    assert {*tmp_path.rglob("weights.pt")} == before
    measure = target.replace("weights.pt", "rsa.tsv")
    assert jobs(snakemake(tmp_path, measure, *settings)) == {"cpro_states": 1, "cpro_rsa": 1}
    assert weights.read_bytes() == stored
    # A change of setting still counts.
    assert rule in jobs(snakemake(tmp_path, "-n", measure, "--config", *settings[1:], "seed=1"))


@pytest.mark.slow
def test_the_command_keeps_networks_that_share_a_job_too(release, tmp_path):
    target = "results/tables/cpro_accuracy.tsv"
    snakemake(tmp_path, target, "--config", "cpro={seeds: 1}", root=release)
    settings = ("--config", "cpro={seeds: 2, one_job_per_seed: true}")
    snakemake(tmp_path, "--touch", "weights", *settings)
    planned = jobs(snakemake(tmp_path, "-n", target, *settings))
    assert planned == {"cpro_train_main_1": 1, "cpro_accuracy": 1}
