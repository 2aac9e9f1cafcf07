# The target `replication`: does study 2's behaviour come back in a second cohort?

from taskgeom.pfc.replication.records import second_checksums

SECOND = config["replication"]["data"]
SECOND_RECORDS = DOWNLOADS / "replication_records" if SECOND == "published" else Path(SECOND)
COHORTS = RESULTS / "pfc/cohorts"
COHORT_TRIALS = {"first": TRIALS, "second": COHORTS / "second/trials.tsv"}
NO_EXCLUSIONS = {"max_same_choice": 1, "min_optimality": 0}


rule replication:
    """Study 2's behavioural claims in a second cohort."""
    input:
        add_target("replication", "pfc/replication"),


use rule pfc_download_records as replication_download with:
    output:
        DOWNLOADS / "replication_records.txt",
    log:
        LOGS / "replication_download.log",
    benchmark:
        BENCHMARKS / "replication_download.txt"
    params:
        code=code_of("pfc/download_records.py"),
        blobs=read_yaml(RESOURCES / "sources.yaml")["replication_records"]["blobs"],
        listed="replication_records",
        folder=lambda _: str(DOWNLOADS / "replication_records"),


use rule pfc_records as first_cohort_whole with:
    output:
        participants=COHORTS / "first_whole/participants.tsv",
        trials=COHORTS / "first_whole/trials.tsv",
    log:
        LOGS / "first_cohort_whole.log",
    benchmark:
        BENCHMARKS / "first_cohort_whole.txt"
    params:
        code=code_of("pfc/records.py"),
        folder=lambda _: RECORDS_FOLDER and str(RECORDS_FOLDER),
        checksums=CHECKSUMS,
        exclusions=NO_EXCLUSIONS,


use rule pfc_records as second_cohort with:
    input:
        rules.replication_download.output if SECOND == "published" else [],
    output:
        participants=COHORTS / "second{whole,(_whole)?}/participants.tsv",
        trials=COHORTS / "second{whole,(_whole)?}/trials.tsv",
    log:
        LOGS / "second_cohort{whole}.log",
    benchmark:
        BENCHMARKS / "second_cohort/job{whole}.txt"
    params:
        code=code_of("pfc/records.py"),
        folder=lambda _: str(SECOND_RECORDS),
        checksums=lambda _: checked(second_checksums, SECOND),
        exclusions=lambda wildcards: NO_EXCLUSIONS if wildcards.whole else EXCLUSIONS,


rule replication_estimates:
    """Estimate the behavioural effects in each cohort and in both, with and without exclusions."""
    input:
        included=[*COHORT_TRIALS.values()],
        everyone=[COHORTS / f"{name}_whole/trials.tsv" for name in COHORT_TRIALS],
    output:
        participants=TABLES / "replication_participants.tsv",
        summary=TABLES / "replication.tsv",
    log:
        LOGS / "replication_estimates.log",
    benchmark:
        BENCHMARKS / "replication_estimates.txt"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=25 + TWOSTAGE["agents"] / 16, megabytes=250 + TWOSTAGE["agents"] / 100),
    params:
        code=code_of("replication/estimates.py"),
        seed=config["seed"],
        settings=pick(TWOSTAGE, "agents"),
    script:
        "../scripts/replication/estimates.py"
