"""What every rule declares, and what the profiles make of it."""

import ast
import re
import sys

import pytest
import yaml

from taskgeom.fingerprint import PACKAGE, read_source
from taskgeom.pipeline.figures import list_figures
from taskgeom.resources import ROOT
from tests.workflow.running import jobs, snakemake

WORKFLOW = ROOT / "workflow"
PACKAGES = {
    "bids": "pybids",
    "charset_normalizer": "charset-normalizer",
    "llvmlite": "numba",
    "matplotlib": "matplotlib-base",
    "torch": "pytorch-cpu",
    "yaml": "pyyaml",
}
# The figures that figure.py imports by name. The other two have rules of their own.
FIGURES = [
    figure.file
    for listing in PACKAGE.rglob("figures.yaml")
    for name, figure in list_figures(listing.parent.relative_to(PACKAGE).as_posix()).items()
    if name not in ("pfc_fig5", "bids_maps")
]
# From the bottom up. A layer imports only from those below it, and not from its neighbours.
LAYERS = [
    {"errors", "resources", "seeds", "fingerprint", "parallel", "maps"},
    {"logs", "compiled"},
    {"stats", "networks"},
    {"geometry"},
    {"io"},
    {"imaging"},
    {"analysis"},
    {"plotting"},
    {"report", "regimes"},
    {"cpro", "pfc", "experiment"},
    {"calibration", "comparison"},
    {"pipeline"},
    {"cli"},
]


def scripted_rules():
    text = "".join(path.read_text() for path in WORKFLOW.glob("rules/*.smk"))
    blocks = re.split(r"^ *rule ?\w*:\n", text, flags=re.MULTILINE)
    return [block for block in blocks if "script:" in block]


def imported_packages(script):
    """Follow the imports at the top of each module. One inside a function may never run."""
    pending = [(file, True) for file in (script, *(FIGURES if script.name == "figure.py" else []))]
    seen, eager, lazy = set(), set(), set()
    while pending:
        file, always = pending.pop()
        if (file, always) in seen or not file.is_file():
            continue
        seen.add((file, always))
        tree = ast.parse(file.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                runs = always and node in tree.body
                pending += [(WORKFLOW / f"{name.replace('.', '/')}.py", runs) for name in names]
                (eager if runs else lazy).update(name.split(".")[0] for name in names)
    ours = {"taskgeom", *sys.stdlib_module_names}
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


def test_imports_go_one_way():
    heights = {name: height for height, names in enumerate(LAYERS) for name in names}
    upwards = []
    for file in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        imports = [name.split(".") for name in read_source(file).imports]
        assert all(parts[0] for parts in imports), f"{file} has a relative import"
        used = {parts[1] for parts in imports if parts[0] == "taskgeom" and parts[1:]}
        others = used - {layer, "__version__"}
        upwards += [(file, other) for other in others if heights[other] >= heights[layer]]
    assert upwards == []


def test_the_library_leaves_snakemake_alone_and_one_rule_file_reads_its_options():
    imports = {name for file in PACKAGE.rglob("*.py") for name in read_source(file).imports}
    ours = {name for name in imports if name.startswith("snakemake")}
    assert ours == {"snakemake.utils", "snakemake.utils.update_config"}
    readers = [
        path.name
        for path in WORKFLOW.glob("rules/*")
        if re.search(r"\bworkflow\.\w", path.read_text())
    ]
    assert readers == ["options.smk"]


def test_every_rule_declares_its_needs_and_its_code_and_every_script_logs():
    rules, scripts = scripted_rules(), set()
    assert len(rules) >= 40
    for rule in rules:
        script = re.search(r'"\.\./scripts/(.*)"', rule)[1]
        scripts.add(WORKFLOW / "scripts" / script)
        assert "needs(" in rule
        assert "benchmark:" in rule or script == "report.py"
        assert (
            "settings=TRAINING" if script == "cpro/train.py" else f'code_of("{script}")'
        ) in rule
    assert scripts == set(WORKFLOW.glob("scripts/**/*.py"))
    assert [script for script in scripts if "\nlog_to(" not in script.read_text()] == []


def test_there_is_no_checkpoint_to_upset_a_clusters_groups(tmp_path):
    plan = snakemake(tmp_path, "-n", "all", "calibration", "controls", "readings")
    assert "checkpoint" not in plan.replace(str(tmp_path), "").lower()


def test_snakemakes_lint_is_clean(tmp_path):
    assert "Congratulations" in snakemake(tmp_path, "--lint")


def test_the_catalog_finds_what_it_looks_for():
    usage = yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]
    assert usage["software-stack-deployment"]["conda"]
    assert "pip install" in usage["mandatory-flags"]["desc"]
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


@pytest.mark.parametrize("gpus", [0, 4])
def test_a_limit_on_gpus_does_not_stop_a_run_on_the_cpu(tmp_path, gpus):
    output = snakemake(tmp_path, "-n", "results/figures/fig1.pdf", "--resources", f"gpu={gpus}")
    assert jobs(output)["cpro_train"] == 6


@pytest.mark.parametrize("name", ["workstation", "slurm", "slurm-gpu", "slurm-venv"])
def test_a_profile_keeps_the_defaults_that_it_replaces(name):
    default, profile = (
        yaml.safe_load((WORKFLOW / f"profiles/{folder}/config.yaml").read_text())
        for folder in ("default", name)
    )
    del default["cores"]
    assert default.items() <= profile.items()
    assert profile.get("software-deployment-method") == (None if "venv" in name else "conda")
