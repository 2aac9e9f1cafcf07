# The target `people`: do people do study 1's task as its networks do?

from taskgeom.cpro.people.events import events_stamp
from taskgeom.cpro.people.sweeps import practice_sweeps

PEOPLE = config["people"]
PEOPLE_FOLDER = DOWNLOADS / "people" if PEOPLE["data"] == "published" else Path(PEOPLE["data"])
PRACTICE = add_sweeps(practice_sweeps(CPRO, PEOPLE))


rule people:
    """People on study 1's task, beside its networks."""
    input:
        add_target("people", "cpro/people"),


rule people_download:
    """Fetch the participants' events from OpenNeuro's repository."""
    output:
        DOWNLOADS / "people.txt",
    log:
        LOGS / "people_download.log",
    benchmark:
        BENCHMARKS / "people_download.txt"
    priority: 2
    localrule: True
    conda:
        "../../envs/download.yaml"
    resources:
        **needs(seconds=120, megabytes=100),
    params:
        code=code_of("people/download.py"),
        source=read_yaml(RESOURCES / "sources.yaml")["people"],
        folder=lambda _: str(DOWNLOADS / "people"),
    script:
        "../scripts/people/download.py"


rule people_read:
    """Read the events, and score each trial by the task's rules."""
    input:
        rules.people_download.output if PEOPLE["data"] == "published" else [],
    output:
        trials=RESULTS / "cpro/people_trials.tsv",
        scores=RESULTS / "cpro/people_scores.tsv",
    log:
        LOGS / "people_read.log",
    benchmark:
        BENCHMARKS / "people_read.txt"
    priority: 2  # bad events should stop a run early
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=40, megabytes=200),
    params:
        code=code_of("people/read.py"),
        folder=lambda _: str(PEOPLE_FOLDER),
        checksums=lambda _: checked(events_stamp, PEOPLE["data"]),
    script:
        "../scripts/people/read.py"


rule people_network:
    """Score one network as a person is scored, and retrace which rules it learnt first."""
    input:
        weights=WEIGHTS,
    output:
        NETWORKS / NETWORK / "people.tsv",
    log:
        LOGS / f"people_network/{NETWORK}.log",
    benchmark:
        BENCHMARKS / f"people_network/{NETWORK}.txt"
    group:
        "training"
    conda:
        "../../envs/networks.yaml"
    resources:
        **needs(
            seconds=20 + training_seconds(PAPER.recipe._replace(epochs=PEOPLE["epochs"])),
            megabytes=by_units(460, 130),
        ),
    params:
        code=code_of("people/network.py"),
        seed=config["seed"],
        recipe=recipe_of,
        settings=pick(PEOPLE, "epochs"),
        device="cpu" if ENSEMBLES else None,
    script:
        "../scripts/people/network.py"


rule people_compare:
    """Set the people's scores beside those of rich and lazy networks."""
    input:
        people=rules.people_read.output.scores,
        networks=network_files(PAPER.recipe, PAPER.networks(ends=True), "people.tsv"),
        practice=[
            RESULTS / table_path("cpro_accuracy_networks", sweep.folder)
            for sweep in PRACTICE.values()
        ],
    output:
        individuals=TABLES / "people_individuals.tsv",
        summary=TABLES / "people.tsv",
    log:
        LOGS / "people_compare.log",
    benchmark:
        BENCHMARKS / "people_compare.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=2, megabytes=120),
    params:
        code=code_of("people/compare.py"),
        networks=PAPER.networks(ends=True),
        contexts=[*PRACTICE],
        protocol=", ".join(PAPER.departures(CLAIMS["sweeps"])) or "full",
    script:
        "../scripts/people/compare.py"
