# The checked config, and helpers for all rules.

import re
from contextlib import contextmanager
from pathlib import Path

from taskgeom.cpro.readings.design import reading_sweeps
from taskgeom.cpro.sweeps import control_sweeps, practice_sweeps, resolve_sweeps
from taskgeom.errors import InputError
from taskgeom.imaging.rois import resolve_rois
from taskgeom.io.files import stamps
from taskgeom.pipeline.banner import banner
from taskgeom.pipeline.config import check_config, check_networks
from taskgeom.fingerprint import PACKAGE, fingerprint, module_name
from taskgeom.pipeline.history import check_history, record_history
from taskgeom.pipeline.preload import preload
from taskgeom.pipeline.released import training_code
from taskgeom.pipeline.sources import require_data, uses_bids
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
    if workflow.is_main_process:
        check_networks(config)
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
DOWNLOADS = Path(config["downloads"])
TABLES = RESULTS / "tables"
LOGS = RESULTS / "logs"
CLAIMS = read_yaml(RESOURCES / "claims.yaml")
CAPTIONS = read_yaml(Path(workflow.basedir, "report/captions.yaml"))
PARTS = [] if uses_bids(config) else ["main", "pfc", "networks"]
SCOPES = {"": "all"} | {f"{part}_": part for part in PARTS}
CPRO, FMRI = config["cpro"], config["fmri"]
ROIS = resolve_rois(FMRI)
ENSEMBLES = config["device"] == "cuda" or CPRO["ensemble"]
SWEEPS = resolve_sweeps(CPRO)
CONTROLS = config["controls"]
VARIANTS = control_sweeps(CPRO, CONTROLS)
DESIGN = read_yaml(RESOURCES / "readings.yaml")
SHORT_RUNS = reading_sweeps(CPRO, config["readings"], DESIGN)
PRACTICE = practice_sweeps(CPRO, config["people"])
FOLDERS = {own.folder: own for named in (SWEEPS, SHORT_RUNS, PRACTICE) for own in named.values()}
SWEEP_LOGS = RESULTS / "{sweep}logs"


def one_of(names):
    # In brackets, or Snakemake would take the pattern of one empty name for no constraint.
    return f"(?:{'|'.join(map(re.escape, names))})"


wildcard_constraints:
    sweep=one_of(FOLDERS),
    prefix=one_of(SCOPES),


def script_of(step):
    return Path(workflow.basedir, "rules", step.script)


onstart:
    if not (workflow.non_local_exec or workflow.deployment_settings.deployment_method):
        # The jobs run on this machine and in this Python.
        if config["device"] == "cuda":
            from taskgeom.networks.autograd import check_device

            with refusing_bad_input():
                check_device("cuda")
        preload(script_of(job.rule) for job in workflow.dag.needrun_jobs() if job.rule.script)
    record_history(config)
    # Under a limit on jobs per second, each finished job leaves a timer that wakes Snakemake every
    # second until the run ends. A thousand of them fill a core, so its default limit is lifted.
    limit = workflow.scheduler.job_rate_limiter
    if workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    for job in workflow.dag.jobs:
        if job.rule.name == "report_page":
            logger.info(f"Open {job.output[0]} in a browser.")


def track_library_code():
    """Rerun a rule when the library code that its script imports has changed."""
    unused = ("networks/trainer.py" if ENSEMBLES else "networks/ensemble.py",)
    for step in workflow.rules:
        if step.script:
            code = fingerprint(script_of(step), skip=unused)
            step.set_params(
                code=unless_released(code, step) if step.name.startswith("cpro_train") else code
            )


def unless_released(code, step):
    # Snakemake would not track a param that is a function of the outputs.
    def as_recorded(wildcards):
        weights = step.output[0].apply_wildcards(wildcards)
        return training_code(code, workflow.persistence.params(weights))

    return as_recorded
