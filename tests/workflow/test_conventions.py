"""What every rule declares, and what the profiles make of it."""

import ast
import re
import sys

import pytest
import yaml

from taskgeom.fingerprint import PACKAGE, sources
from taskgeom.resources import ROOT
from tests.workflow.running import append, jobs, snakemake

WORKFLOW = ROOT / "workflow"
PACKAGES = {
    "bids": "pybids",
    "charset_normalizer": "charset-normalizer",
    "llvmlite": "numba",
    "matplotlib": "matplotlib-base",
    "torch": "pytorch-cpu",
    "yaml": "pyyaml",
}
# figure.py imports these by name. The anatomy has a rule of its own.
FIGURES = [file for file in WORKFLOW.glob("taskgeom/*/figures/*.py") if file.stem != "anatomy"]


def scripted_rules():
    text = "".join(path.read_text() for path in WORKFLOW.glob("rules/*.smk"))
    blocks = re.split(r"^ *rule ?\w*:\n", text, flags=re.MULTILINE)
    return [block for block in blocks if "script:" in block]


def imported_packages(script):
    """Follow the imports at the top of each module. One inside a function may never run."""
    pending = [script, *(FIGURES if script.name == "figure.py" else [])]
    seen, eager, lazy = set(), set(), set()
    while pending:
        if (file := pending.pop()) in seen or not file.is_file():
            continue
        seen.add(file)
        tree = ast.parse(file.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                pending += [WORKFLOW / f"{name.replace('.', '/')}.py" for name in names]
                (eager if node in tree.body else lazy).update(name.split(".")[0] for name in names)
    ours = {"taskgeom", "job", *sys.stdlib_module_names}
    return [{PACKAGES.get(name, name) for name in names - ours} for names in (eager, lazy)]


def test_each_environment_pins_what_its_rules_import_and_nothing_else():
    used = {}
    for rule in scripted_rules():
        if found := re.search(r"envs/(\w+)\.yaml", rule):
            script = WORKFLOW / re.search(r'"\.\./(scripts/.*)"', rule)[1]
            used.setdefault(found[1], []).append(imported_packages(script))
    assert {path.stem for path in ROOT.glob("envs/*.yaml")} == {*used, "cuda"}
    versions = {}
    for name, rules in used.items():
        environment = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())
        assert environment["channels"] == ["conda-forge"]
        pins = dict(
            pin.split("=") for pin in environment["dependencies"] if pin != "pip" and "=" in pin
        )
        eager, lazy = (set().union(*packages) for packages in zip(*rules, strict=True))
        eager |= {"scipy"} if "numba" in eager else set()
        for_pip = {"matplotlib-base"} if "pip" in environment["dependencies"] else set()
        assert eager <= pins.keys() <= {"python", *eager, *lazy, *for_pip}, name
        assert all(versions.setdefault(package, pin) == pin for package, pin in pins.items())


@pytest.mark.parametrize(
    ("folders", "barred"),
    [
        ("geometry stats io imaging networks plotting report", ("taskgeom.cpro", "taskgeom.pfc")),
        ("cpro", ("taskgeom.pfc",)),
        ("pfc", ("taskgeom.cpro",)),
    ],
)
def test_the_library_knows_neither_study_and_they_do_not_know_each_other(folders, barred):
    for folder in folders.split():
        files = [*(PACKAGE / folder).rglob("*.py")]
        imports = {name for file in files for own in sources(file) for name in own.imports}
        assert "numpy" in imports
        assert [name for name in imports if name.startswith(barred)] == []


def test_every_rule_declares_its_needs_and_every_script_is_a_job():
    rules = scripted_rules()
    assert len(rules) >= 40
    for rule in rules:
        assert "threads:" in rule
        assert "needs(" in rule
    for script in WORKFLOW.glob("scripts/**/*.py"):
        assert script.read_text().startswith("import job\n")


def test_there_is_no_checkpoint_to_upset_a_clusters_groups(tmp_path):
    plan = snakemake(tmp_path, "-n", "all", "calibration", "controls", "readings")
    assert "checkpoint" not in plan.replace(str(tmp_path), "").lower()


@pytest.mark.parametrize("flags", [(), ("--max-jobs-per-timespan", "5/1s")])
def test_snakemake_keeps_no_timers_unless_the_user_limits_its_rate(project, tmp_path, flags):
    report = "print('limited:', workflow.scheduler.job_rate_limiter is not None)"
    append(project / "workflow/Snakefile", f"onsuccess:\n    {report}")
    output = snakemake(tmp_path, "results/tables/cpro_trials.tsv", *flags, root=project)
    assert f"limited: {bool(flags)}" in output


def test_snakemakes_lint_is_clean(tmp_path):
    assert "Congratulations" in snakemake(tmp_path, "--lint")


def test_the_catalog_finds_what_it_looks_for():
    usage = yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]
    assert usage["software-stack-deployment"]["conda"]
    assert (ROOT / "config/README.md").is_file()
    assert {"snakemake", "workflow"} <= set((ROOT / "README.md").read_text().lower().split())


def test_the_gpu_profile_gives_a_gpu_to_training_alone(tmp_path):
    # A later flag takes conda out, which this machine need not have.
    profile = ("-n", "--workflow-profile", "slurm-gpu", "--sdm", "env-modules")
    target = "results/figures/fig1.pdf"
    settings = ("--config", "device=cuda", "gpu_partition=accelerated")
    output = snakemake(tmp_path, target, *profile, *settings, cores=())
    assert jobs(output)["cpro_train_ensemble_main"] == 1
    (line,) = [line for line in output.splitlines() if "gpu=1" in line]
    assert "slurm_partition=accelerated" in line
    assert "gpu=1" in snakemake(tmp_path, target, *profile, cores=())
    assert "Replace --cores by --jobs" in snakemake(tmp_path, target, *profile, status=2)
    idle = snakemake(tmp_path, target, *profile, "--config", "seed=1", status=2, cores=())
    assert "Add device=cuda" in idle


@pytest.mark.parametrize("name", ["workstation", "slurm", "slurm-gpu"])
def test_a_profile_keeps_the_defaults_that_it_replaces(name):
    default, profile = (
        yaml.safe_load((WORKFLOW / f"profiles/{folder}/config.yaml").read_text())
        for folder in ("default", name)
    )
    del default["cores"]
    assert default.items() <= profile.items()
    assert profile["software-deployment-method"] == "conda"
