# Study 2 beyond its paper: a second cohort, fitted agents, and networks that learn from reward.

SECOND, POLICIES = config["replication"]["data"], config["policies"]
SECOND_RECORDS = DOWNLOADS / "replication_records" if SECOND == "published" else Path(SECOND)
COHORTS = RESULTS / "pfc/cohorts"
COHORT_TRIALS = {"first": rules.pfc_records.output.trials, "second": COHORTS / "second/trials.tsv"}
FAMILIES = ["compressed", "factorised", "nonlinear", "recurrent"]


use rule pfc_records as first_cohort_whole with:
    output:
        participants=COHORTS / "first_whole/participants.tsv",
        trials=COHORTS / "first_whole/trials.tsv",
    log:
        LOGS / "first_cohort_whole.log",
    params:
        folder=lambda _: str(RECORDS),
        checksums=CHECKSUMS,
        max_same_choice=1,
        min_optimality=0,


use rule pfc_records as second_cohort with:
    input:
        rules.replication_download.output if SECOND == "published" else [],
    output:
        participants=COHORTS / "second{whole,(_whole)?}/participants.tsv",
        trials=COHORTS / "second{whole,(_whole)?}/trials.tsv",
    log:
        LOGS / "second_cohort{whole}.log",
    params:
        folder=lambda _: str(SECOND_RECORDS),
        checksums=second_checksums,
        max_same_choice=lambda wildcards: 1 if wildcards.whole else TWOSTAGE["max_same_choice"],
        min_optimality=lambda wildcards: 0 if wildcards.whole else TWOSTAGE["min_optimality"],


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
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=25 + TWOSTAGE["agents"] / 16, megabytes=250 + TWOSTAGE["agents"] / 100),
    params:
        seed=config["seed"],
        agents=TWOSTAGE["agents"],
    script:
        "../scripts/pfc/replication.py"


rule fits_cohort:
    """Fit the agents to each person, let them play, and fit them again."""
    input:
        lambda wildcards: COHORT_TRIALS[wildcards.cohort],
    output:
        COHORTS / "{cohort,first|second}/fits.tsv",
    log:
        LOGS / "fits_cohort/{cohort}.log",
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=90, megabytes=150),
    params:
        seed=config["seed"],
        participants=first_few(config["fits"]["participants"]),
    script:
        "../scripts/pfc/fits.py"


rule fits_group:
    """Compare the models, and say how well their parameters and behaviour come back."""
    input:
        expand(COHORTS / "{name}/fits.tsv", name=["first"] if SECOND == "none" else COHORT_TRIALS),
    output:
        participants=TABLES / "fits_participants.tsv",
        summary=TABLES / "fits.tsv",
    log:
        LOGS / "fits_group.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=5, megabytes=200),
    params:
        seed=config["seed"],
    script:
        "../scripts/pfc/fits_group.py"


rule policy:
    """Train one network from reward, let it play the participants' schedules, and measure it."""
    input:
        rules.pfc_records.output.trials,
    output:
        RESULTS / "pfc/policies/{family}_seed-{seed}.tsv",
    log:
        LOGS / "policy/{family}_seed-{seed}.log",
    wildcard_constraints:
        family=one_of(FAMILIES),
    group:
        "training"
    conda:
        "../../envs/policies.yaml"
    threads: 1
    resources:
        **needs(seconds=20 + POLICIES["updates"] / 16, megabytes=550),
    params:
        seed=config["seed"],
        updates=POLICIES["updates"],
    script:
        "../scripts/pfc/policy.py"


rule policies_group:
    """Compare the families of networks."""
    input:
        trials=rules.pfc_records.output.trials,
        networks=expand(rules.policy.output, family=FAMILIES, seed=range(POLICIES["seeds"])),
    output:
        networks=TABLES / "policies_networks.tsv",
        summary=TABLES / "policies.tsv",
    log:
        LOGS / "policies_group.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=5, megabytes=200),
    params:
        seed=config["seed"],
        seeds=POLICIES["seeds"],
        updates=POLICIES["updates"],
    script:
        "../scripts/pfc/policies_group.py"
