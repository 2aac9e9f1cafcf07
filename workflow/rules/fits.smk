# The target `fits`: which agent describes each person? The cohorts are those of replication.smk.


rule fits:
    """The agents, fitted to each person."""
    input:
        add_target("fits", "pfc/fits"),


rule fits_cohort:
    """Fit the agents to each person, let them play, and fit them again."""
    input:
        lambda wildcards: COHORT_TRIALS[wildcards.cohort],
    output:
        COHORTS / "{cohort,first|second}/fits.tsv",
    log:
        LOGS / "fits_cohort/{cohort}.log",
    benchmark:
        BENCHMARKS / "fits_cohort/{cohort}.txt"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=90, megabytes=150),
    params:
        code=code_of("fits/cohort.py"),
        seed=config["seed"],
        settings={"participants": first_few(config["fits"]["participants"])},
    script:
        "../scripts/fits/cohort.py"


rule fits_group:
    """Compare the models, and say how well their parameters and behaviour come back."""
    input:
        expand(COHORTS / "{name}/fits.tsv", name=["first"] if SECOND == "none" else COHORT_TRIALS),
    output:
        participants=TABLES / "fits_participants.tsv",
        summary=TABLES / "fits.tsv",
    log:
        LOGS / "fits_group.log",
    benchmark:
        BENCHMARKS / "fits_group.txt"
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=5, megabytes=200),
    params:
        code=code_of("fits/group.py"),
        seed=config["seed"],
    script:
        "../scripts/fits/group.py"
