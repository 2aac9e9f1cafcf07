# Study 2: the choices of participants and agents.

from taskgeom.pipeline.sources import list_subjects
from taskgeom.pfc.sources import find_records, is_table

TWOSTAGE = config["twostage"]
SIMULATED_RECORDS = RESULTS / "pfc/simulated_records"

# Before the exclusion rules. Waiting for them would take a checkpoint, after which Snakemake forms
# a cluster's groups of jobs wrongly.
SCANNED = list_subjects(config)[: first_few(FMRI["participants"])]

# The authors' files bear participants' names, and Snakemake logs its inputs. So real records are
# no inputs: their checksums stand in, and a change to one still reruns what depends on it.
if config["behaviour"] == "simulated":
    RECORDS, RECORDS_READY, CHECKSUMS = SIMULATED_RECORDS, SIMULATED_RECORDS, {}
elif config["behaviour"] == "published":
    RECORDS, CHECKSUMS = DOWNLOADS / "records", {}
    RECORDS_READY = rules.pfc_download_records.output[0]
elif is_table(Path(config["behaviour"])):
    RECORDS, RECORDS_READY = Path(config["behaviour"]), config["behaviour"]
    CHECKSUMS = stamps([RECORDS])
else:
    RECORDS, RECORDS_READY = Path(config["behaviour"]), []
    CHECKSUMS = {record.subject: record.sha256 for record in find_records(RECORDS)}


rule pfc_simulate_records:
    """Simulate participants, and write their records as the authors did."""
    output:
        directory(SIMULATED_RECORDS),
    log:
        LOGS / "pfc_simulate_records.log",
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=6, megabytes=120),
    params:
        seed=config["seed"],
        participants=TWOSTAGE["simulated_participants"],
    script:
        "../scripts/pfc/simulate_records.py"


rule pfc_records:
    """Read the records and apply the exclusion rules."""
    input:
        RECORDS_READY,
    output:
        participants=TABLES / "pfc_participants.tsv",
        trials=RESULTS / "pfc/trials.tsv",
    log:
        LOGS / "pfc_records.log",
    priority: 2  # bad records should stop a run early
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=2, megabytes=100),
    params:
        folder=lambda _: str(RECORDS),  # a function, or braces would be wildcards
        checksums=CHECKSUMS,
        max_same_choice=TWOSTAGE["max_same_choice"],
        min_optimality=TWOSTAGE["min_optimality"],
    script:
        "../scripts/pfc/records.py"


rule pfc_behaviour:
    """Score the participants' choices, and test the effect of uncertainty."""
    input:
        trials=rules.pfc_records.output.trials,
    output:
        scores=TABLES / "pfc_scores.tsv",
        effects=TABLES / "pfc_uncertainty_effects.tsv",
        action_values=TABLES / "pfc_action_values.tsv",
    log:
        LOGS / "pfc_behaviour.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=4, megabytes=140),
    script:
        "../scripts/pfc/behaviour.py"


rule pfc_agents:
    """Let one kind of agent play every participant's schedule."""
    input:
        trials=rules.pfc_records.output.trials,
    output:
        RESULTS / "pfc/agents/{model}.tsv",
    log:
        LOGS / "pfc_agents/{model}.log",
    wildcard_constraints:
        model="model-based|model-free",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=2 + TWOSTAGE["agents"] / 125, megabytes=90 + TWOSTAGE["agents"] / 100),
    params:
        seed=config["seed"],
        agents=TWOSTAGE["agents"],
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
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=1 + TWOSTAGE["agents"] / 500, megabytes=130 + TWOSTAGE["agents"] / 40),
    script:
        "../scripts/pfc/players.py"
