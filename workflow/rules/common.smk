# The checked config, and helpers for all rules.

import re
from contextlib import contextmanager
from pathlib import Path

from taskgeom.errors import InputError
from taskgeom.fingerprint import PACKAGE, fingerprint
from taskgeom.fmri.rois import resolve_rois
from taskgeom.pipeline.banner import banner
from taskgeom.pipeline.config import check_config
from taskgeom.pipeline.history import check_history, record_history
from taskgeom.pipeline.sources import uses_bids
from taskgeom.pipeline.sweeps import control_sweeps, resolve_sweeps
from taskgeom.resources import RESOURCES, read_yaml


@contextmanager
def refusing_bad_input():
    try:
        yield
    except InputError as error:
        print(f"taskgeom: {error}", file=sys.stderr)
        sys.exit(2)


with refusing_bad_input():
    config.update(check_config(config))
    check_history(config)
    # --config and --configfile replace those of a profile, and would leave its GPUs idle.
    if "gpu" in workflow.resource_settings.resources and config["device"] != "cuda":
        raise InputError("This run is given GPUs, but device is cpu. Add device=cuda to --config.")
    # On its node, a Slurm job would then ask for more cores than it was given.
    given = workflow.resource_settings
    if workflow.is_main_process and "steps" in given.resources and given.cores != 1:
        raise InputError("The Slurm profiles use one core per job. Replace --cores by --jobs.")

# Here and not in onstart, so that a dry run says it too.
if workflow.is_main_process:
    print(banner(config, workflow.resource_settings.cores or 1), file=sys.stderr)

RESULTS = Path(config["results"])
TABLES = RESULTS / "tables"
LOGS = RESULTS / "logs"
CLAIMS = read_yaml(RESOURCES / "claims.yaml")
CAPTIONS = read_yaml(Path(workflow.basedir, "report/captions.yaml"))
SCOPES = {"": "all"} | ({} if uses_bids(config) else {"main_": "main", "pfc_": "pfc"})
CPRO, FMRI = config["cpro"], config["fmri"]
ROIS = resolve_rois(FMRI)
ENSEMBLES = config["device"] == "cuda" or CPRO["ensemble"]
SWEEPS = resolve_sweeps(CPRO)
CONTROLS = config["controls"]
VARIANTS = control_sweeps(CPRO, CONTROLS)
FOLDERS = {sweep.folder: sweep for sweep in SWEEPS.values()}
SWEEP_LOGS = RESULTS / "{sweep}logs"


def one_of(names):
    # In brackets, or Snakemake would take the pattern of one empty name for no constraint.
    return f"(?:{'|'.join(map(re.escape, names))})"


wildcard_constraints:
    sweep=one_of(FOLDERS),
    prefix=one_of(SCOPES),


def require_gpu():
    """Refuse `device: cuda` before any job, where the jobs run on this machine in this Python."""
    elsewhere = workflow.non_local_exec or workflow.deployment_settings.deployment_method
    if config["device"] == "cuda" and not elsewhere:
        from taskgeom.cpro.ensemble import check_device

        with refusing_bad_input():
            check_device("cuda")


onstart:
    require_gpu()
    record_history(config)


def track_library_code(unused):
    """Rerun a rule when the library code that its script imports has changed."""
    for step in workflow.rules:
        if step.script:
            script = Path(workflow.basedir, "rules", step.script)
            step.set_params(code=fingerprint(script, skip=unused))
