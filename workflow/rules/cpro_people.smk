# People who did study 1's task, beside its networks.

from taskgeom.cpro.people.events import find_events

PEOPLE = config["people"]
PEOPLE_FOLDER = DOWNLOADS / "people" if PEOPLE["data"] == "published" else Path(PEOPLE["data"])


rule people_download:
    """Fetch the participants' events from OpenNeuro's repository."""
    output:
        DOWNLOADS / "people.txt",
    log:
        LOGS / "people_download.log",
    priority: 2
    localrule: True
    conda:
        "../../envs/download.yaml"
    threads: 1
    resources:
        **needs(seconds=120, megabytes=100),
    params:
        source=read_yaml(RESOURCES / "sources.yaml")["people"],
        folder=lambda _: str(DOWNLOADS / "people"),
    script:
        "../scripts/cpro/people_download.py"


rule people_read:
    """Read the events, and score each trial by the task's rules."""
    input:
        rules.people_download.output if PEOPLE["data"] == "published" else [],
    output:
        trials=RESULTS / "cpro/people_trials.tsv",
        scores=RESULTS / "cpro/people_scores.tsv",
    log:
        LOGS / "people_read.log",
    priority: 2  # bad events should stop a run early
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=40, megabytes=200),
    params:
        folder=lambda _: str(PEOPLE_FOLDER),
        checksums=people_checksums,
    script:
        "../scripts/cpro/people_read.py"


rule people_network:
    """Score one network as a person is scored, and retrace which rules it learnt first."""
    input:
        weights=NETWORKS / NETWORK / "weights.pt",
    output:
        NETWORKS / NETWORK / "people.tsv",
    log:
        LOGS / f"people_network/{NETWORK}.log",
    group:
        "training"
    conda:
        "../../envs/networks.yaml"
    threads: 1
    resources:
        **needs(
            seconds=20 + training_seconds(PAPER.recipe._replace(epochs=PEOPLE["epochs"])),
            megabytes=by_units(460, 130),
        ),
    params:
        seed=config["seed"],
        recipe=recipe_of,
        epochs=PEOPLE["epochs"],
        device="cpu" if ENSEMBLES else None,
    script:
        "../scripts/cpro/people_network.py"


rule people_compare:
    """Set the people's scores beside those of rich and lazy networks."""
    input:
        people=rules.people_read.output.scores,
        networks=network_files(PAPER.recipe, PAPER.networks(ends=True), "people.tsv"),
        practice=[table_file("cpro_accuracy_networks", own.folder) for own in PRACTICE.values()],
    output:
        individuals=TABLES / "people_individuals.tsv",
        summary=TABLES / "people.tsv",
    log:
        LOGS / "people_compare.log",
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=2, megabytes=120),
    params:
        networks=PAPER.networks(ends=True),
        contexts=[*PRACTICE],
        protocol=", ".join(PAPER.departures(CLAIMS["sweeps"])) or "full",
    script:
        "../scripts/cpro/people_compare.py"
