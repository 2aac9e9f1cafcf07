# The checks before a run. No other file reads Snakemake's own options, and none changes them.

IN_THIS_PYTHON = not (workflow.non_local_exec or workflow.deployment_settings.deployment_method)
LIMITS = workflow.resource_settings
TASK_STEPS = None  # the trials × times of a user's own task

if workflow.storage_settings.default_storage_provider:
    refuse(
        "The workflow keeps its results on a disk that all jobs see. Leave out "
        "--default-storage-provider, and copy the results when the run has ended."
    )
if IN_THIS_PYTHON and " " in sys.executable:
    refuse(
        f"Snakemake cannot start jobs with {sys.executable}, as its path has a space. Use "
        "`taskgeom run` in place of `snakemake`, or install into another folder."
    )
# --config and --configfile replace those of a profile, and would leave its GPUs idle.
if "gpu_profile" in LIMITS.resources and config["device"] != "cuda":
    refuse("The profile slurm-gpu trains on GPUs, but device is cpu. Add device=cuda to --config.")

if workflow.is_main_process:  # and not on a cluster's node
    # On its node, a Slurm job would ask for more cores than it was given.
    if "steps" in LIMITS.resources and LIMITS.cores != 1:
        refuse("The Slurm profiles use one core per job. Replace --cores by --jobs.")
    checked(check_earlier_results, config)
    checked(check_networks, config)
    TASK_STEPS = checked(try_out_task, config)
    # Here and not in onstart, so that a dry run says it too.
    if "--unlock" not in sys.argv:
        print(banner(config, sys.argv), file=sys.stderr)


onstart:
    if IN_THIS_PYTHON and config["device"] == "cuda":
        checked(check_gpu)
    # Left to its job, a failed download would end the run only once the running jobs had ended.
    if not workflow.touch and will_make(DOWNLOADS / "records.txt"):
        from taskgeom.pfc.downloads import require_records

        checked(require_records, rules.pfc_download_records.params.blobs, DOWNLOADS / "records")


def will_make(path):
    return any(str(path) in job.output for job in workflow.dag.needrun_jobs())


def targets_asked_for():
    """The further targets on the command line, where a module's have a prefix."""
    asked = [f"_{target}" for target in workflow.dag_settings.targets]
    return {name for name in FURTHER_TARGETS if any(word.endswith(f"_{name}") for word in asked)}
