"""What worked with the first release still works. Its code comes from git, and runs beside ours."""

import io
import json
import os
import re
import subprocess
import sys
import tarfile

import pytest
import torch
import yaml

from taskgeom.cpro.network import Network
from taskgeom.fingerprint import fingerprint
from taskgeom.pipeline.config import check_config
from taskgeom.pipeline.released import TRAINS_ALIKE, training_code
from taskgeom.resources import ROOT
from tests.imaging.study import write_group
from tests.workflow.running import NETWORKS, TINY, append, jobs, run, snakemake

RELEASE = "80a3246"
ROUTES = {"cpro_train": (), "cpro_train_ensemble_main": ("--config", "cpro={ensemble: true}")}

# A user's program. It prints the interface that it finds, and what some calls return.
# Its patterns are z-scores, since the release did not standardise them for every measure.
PROGRAM = """
import contextlib, inspect, io, json, re
import numpy as np
import taskgeom
from taskgeom.cli import main

def flags(command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([command, "--help"])
    return re.findall(r"--[a-z-]+", text.getvalue().split("\\n\\n")[0])

def parameters(function):
    found = inspect.signature(function).parameters.values()
    # An argument that had to be given may get a default.
    defaults = [None if own.default is own.empty else own.default for own in found]
    return [f"{own.name} {own.kind} {default}" for own, default in zip(found, defaults)]

a, b, run, _ = np.indices((2, 2, 4, 5)).reshape(4, -1)
patterns = np.random.default_rng(0).normal(size=(80, 9)) + np.eye(9)[a] + np.eye(9)[2 + (a ^ b)]
patterns = (patterns - patterns.mean(axis=0)) / patterns.std(axis=0)
table = taskgeom.measure_geometry(patterns, {"a": a, "b": b, "run": run}, ["a", "b"], "run")
shares = taskgeom.prevalence([0.01, 0.02, 0.5])
print(json.dumps({
    "file": taskgeom.__file__,
    "names": {
        "package": taskgeom.__all__,
        "InputError": [kind.__name__ for kind in taskgeom.InputError.__mro__],
        "measure_geometry": parameters(taskgeom.measure_geometry),
        "prevalence": parameters(taskgeom.prevalence),
        **{command: flags(command) for command in ("geometry", "patterns", "behaviour")},
    },
    "rows": [[*table], *table[["measure", "target"]].to_numpy().tolist()],
    "dimensions": [*table["chance"][-2:]],
    "values": [*table["value"], *table["chance"][:-2], *shares.values()],
}))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy has no git history back to {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def test_a_users_program_finds_the_same_functions_and_flags_and_numbers(release, tmp_path):
    def output(root):
        environment = os.environ | {"PYTHONPATH": str(root / "workflow")}
        found = json.loads(run([sys.executable, "-c", PROGRAM], tmp_path, env=environment))
        assert found["file"].startswith(str(root))
        return found

    then, now = output(release), output(ROOT)
    for what, names in then["names"].items():
        assert set(names) <= set(now["names"][what]), what
    positional = then["names"]["measure_geometry"][:4]
    assert now["names"]["measure_geometry"][:4] == positional
    assert len(then["names"]["geometry"]) > 10
    assert now["rows"] == then["rows"]
    assert now["dimensions"] == pytest.approx(then["dimensions"], rel=0.03)
    # Shattering draws other trials. Nothing else in a balanced design depends on a draw.
    drawn = [row[0] == "shattering" and row[1] == "linear" for row in then["rows"][1:]]
    for at, (ours, theirs) in enumerate(zip(now["values"], then["values"], strict=True)):
        assert ours == pytest.approx(theirs, abs=0.03 if drawn[at:][:1] == [True] else 1e-9)


def keys(schema, prefix=""):
    """List every key of a schema, at any depth, with each value that it names."""
    if isinstance(schema, list):
        return {key for item in schema for key in keys(item, prefix)}
    if not isinstance(schema, dict):
        return {f"{prefix}={schema}"}
    parts = {name: own for name, own in schema.items() if name != "description"}
    return {key for name, own in parts.items() for key in keys(own, f"{prefix}/{name}")}


def test_every_config_key_and_file_is_still_valid(release):
    def read(root, name):
        return yaml.safe_load((root / name).read_text())

    corrected = {"/fmri/equalise_rank=all_conditions"}  # a default that was not the authors'
    for name in ("workflow/schemas/config.schema.yaml", "config/config.yaml"):
        assert keys(read(release, name)) - corrected <= keys(read(ROOT, name))
    assert check_config(read(release, "config/config.yaml"))["cpro"]["units"] == 128
    for pattern in ("config/*.yaml", "workflow/profiles/*/config.yaml"):
        assert all((ROOT / file.relative_to(release)).exists() for file in release.glob(pattern))


@pytest.mark.parametrize("data", ["studies", "bids"])
def test_every_target_and_output_is_still_there(release, tmp_path, data):
    if data == "bids":
        targets, configfile = ["all"], write_group(tmp_path) / "own.yaml"
    else:
        targets = ["all", "main", "cpro", "pfc", "sweeps", "controls", "calibration"]
        configfile = release / "config/quick.yaml"

    def planned(root):
        plan = snakemake(tmp_path, "-n", *targets, root=root, configfile=configfile)
        lines = re.findall(r"(?m)^ +output: (.*)$", plan)
        return {*jobs(plan), *(path for line in lines for path in line.split(", "))}

    then = planned(release)
    assert len(then) > (20 if data == "bids" else 400)
    assert then - planned(ROOT) == set()


@pytest.mark.parametrize("rule", ROUTES)
@pytest.mark.slow
def test_its_networks_are_kept_and_are_what_we_would_train(release, project, tmp_path, rule):
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    settings = ROUTES[rule]
    target = f"{NETWORKS}/scale-3.0_seed-1/weights.pt"
    for folder, root in ((theirs, release), (ours, ROOT)):
        folder.mkdir()
        snakemake(folder, target, *settings, root=root, configfile=root / TINY.relative_to(ROOT))
    saved = torch.load(theirs / target)
    torch.testing.assert_close(torch.load(ours / target), saved, atol=0, rtol=0)
    Network(units=16, scale=1.0).load_state_dict(saved)

    measure = target.replace("weights.pt", "rsa.tsv")
    assert jobs(snakemake(theirs, measure, *settings)) == {"cpro_states": 1, "cpro_rsa": 1}
    # A change of setting or of the training itself still counts.
    reseeded = ("--config", *settings[1:], "seed=1")
    assert rule in jobs(snakemake(theirs, "-n", measure, *reseeded))
    append(project / "workflow/taskgeom/networks/training.py", "RUNAWAY_LOSS = 1")
    assert rule in jobs(snakemake(theirs, "-n", measure, *settings, root=project))


def test_training_that_has_changed_is_declared_alike_or_not():
    """If the test above still finds the same weights, add the new fingerprints to TRAINS_ALIKE."""
    script = ROOT / "workflow/scripts/cpro/train.py"
    routes = {
        fingerprint(script, skip=(f"networks/{name}.py",)) for name in ("trainer", "ensemble")
    }
    assert routes <= TRAINS_ALIKE
    current, edited = min(routes), "0" * 20
    assert training_code(current, ["0", repr(edited), "'cpu'"]) == current
    assert training_code(current, None) == current
