# Study 2: the choices of participants and agents.


rule pfc_simulate_records:
    """Simulate participants, and write their records as the authors did."""
    output:
        directory(SIMULATED_RECORDS),
    log:
        LOGS / "pfc_simulate_records.log",
    benchmark:
        BENCHMARKS / "pfc_simulate_records.txt"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=6, megabytes=120),
    params:
        code=code_of("pfc/simulate_records.py"),
        seed=config["seed"],
        settings=pick(TWOSTAGE, "simulated_participants"),
    script:
        "../scripts/pfc/simulate_records.py"


rule pfc_records:
    """Read the records and apply the exclusion rules."""
    input:
        RECORDS_INPUT,
    output:
        participants=TABLES / "pfc_participants.tsv",
        trials=TRIALS,
    log:
        LOGS / "pfc_records.log",
    benchmark:
        BENCHMARKS / "pfc_records.txt"
    priority: 2  # bad records should stop a run early
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=2, megabytes=100),
    params:
        code=code_of("pfc/records.py"),
        folder=lambda _: RECORDS_FOLDER and str(RECORDS_FOLDER),
        checksums=CHECKSUMS,
        exclusions=EXCLUSIONS,
    script:
        "../scripts/pfc/records.py"


rule pfc_behaviour:
    """Score the participants' choices, and test the effect of uncertainty."""
    input:
        trials=TRIALS,
    output:
        scores=TABLES / "pfc_scores.tsv",
        effects=TABLES / "pfc_uncertainty_effects.tsv",
        action_values=TABLES / "pfc_action_values.tsv",
    log:
        LOGS / "pfc_behaviour.log",
    benchmark:
        BENCHMARKS / "pfc_behaviour.txt"
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=4, megabytes=140),
    params:
        code=code_of("pfc/behaviour.py"),
    script:
        "../scripts/pfc/behaviour.py"


rule pfc_agents:
    """Let one kind of agent play every participant's schedule."""
    input:
        trials=TRIALS,
    output:
        RESULTS / "pfc/agents/{model}.tsv",
    log:
        LOGS / "pfc_agents/{model}.log",
    benchmark:
        BENCHMARKS / "pfc_agents/{model}.txt"
    wildcard_constraints:
        model="model-based|model-free",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=2 + TWOSTAGE["agents"] / 125, megabytes=90 + TWOSTAGE["agents"] / 100),
    params:
        code=code_of("pfc/agents.py"),
        seed=config["seed"],
        settings=pick(TWOSTAGE, "agents"),
    script:
        "../scripts/pfc/agents.py"


rule pfc_players:
    """Set the participants beside the agents."""
    input:
        scores=rules.pfc_behaviour.output.scores,
        agents=expand(rules.pfc_agents.output, model=["model-based", "model-free"]),
    output:
        players=TABLES / "pfc_players.tsv",
        means=TABLES / "pfc_player_means.tsv",
        correlations=TABLES / "pfc_measure_correlations.tsv",
    log:
        LOGS / "pfc_players.log",
    benchmark:
        BENCHMARKS / "pfc_players.txt"
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=1 + TWOSTAGE["agents"] / 500, megabytes=130 + TWOSTAGE["agents"] / 40),
    params:
        code=code_of("pfc/players.py"),
    script:
        "../scripts/pfc/players.py"
