# The target `readings`: do study 1's claims come back if its paper is read otherwise?

from taskgeom.cpro.readings.design import analyses_of, decoded, measure_behind
from taskgeom.cpro.readings.design import reading_sweeps, searched_networks

DESIGN = read_yaml(RESOURCES / "readings.yaml")
# By {run}, which is main or the number of a short run.
SEARCHED = {"main": PAPER, **add_sweeps(reading_sweeps(CPRO, config["readings"], DESIGN))}
SEARCHED_CLAIMS = in_scope(CLAIMS, "networks")
UNCHANGED = [
    *(name for name in claim_tables("networks") if not measure_behind(name)),
    "cpro_accuracy_networks",
]


rule readings:
    """Study 1's claims under every reading of its paper."""
    input:
        add_target("readings", "cpro/readings"),
        RESULTS / "closest.yaml",


rule readings_measure:
    """Take one measure of a network under every reading of the analysis."""
    input:
        states=STATES,
    output:
        NETWORKS / NETWORK / "readings_{measure}.tsv",
    log:
        LOGS / f"readings_measure/{NETWORK}_{{measure}}.log",
    benchmark:
        BENCHMARKS / f"readings_measure/{NETWORK}_{{measure}}.txt"
    priority: 1  # so that hidden states do not pile up
    group:
        "states"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=by_units(4, 8, power=2), megabytes=by_units(130, 120)),
    params:
        code=code_of("cpro/measure.py"),
        seed=config["seed"],
        recipe=recipe_of,
        measure=lambda wildcards: wildcards.measure,
        analysis=lambda wildcards: analyses_of(wildcards.measure, CPRO, DESIGN),
        decoded=decoded(SEARCHED_CLAIMS),
    script:
        "../scripts/cpro/measure.py"


rule readings_judge:
    """Check the claims on one set of networks, under every reading of the analysis."""
    input:
        unpack(
            lambda wildcards: {
                measure: network_files(
                    SEARCHED[wildcards.run].recipe, networks, f"readings_{measure}.tsv"
                )
                for measure, networks in searched_networks(SEARCHED[wildcards.run]).items()
            }
        ),
        given=lambda wildcards: table_files(UNCHANGED, SEARCHED[wildcards.run].folder),
    output:
        RESULTS / "cpro/readings/run-{run}.tsv",
    log:
        LOGS / "readings_judge/{run}.log",
    benchmark:
        BENCHMARKS / "readings_judge/{run}.txt"
    wildcard_constraints:
        run=one_of(SEARCHED),
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=60, megabytes=500),
    params:
        code=code_of("readings/judge.py"),
        sweep=lambda wildcards: SEARCHED[wildcards.run].name,
        networks=lambda wildcards: searched_networks(SEARCHED[wildcards.run]),
        given=UNCHANGED,
        claims=SEARCHED_CLAIMS,
        design=DESIGN,
        settings={key: CPRO[key] for keys in MEASURES.values() for key in keys},
        # A short run has too few seeds for the paper's tests.
        significance=lambda wildcards: wildcards.run == "main",
    script:
        "../scripts/readings/judge.py"


rule readings_choose:
    """Count the readings that each claim holds under, and choose the closest."""
    input:
        expand(rules.readings_judge.output[0], run=SEARCHED),
    output:
        readings=TABLES / "readings.tsv",
        claims=TABLES / "readings_claims.tsv",
        closest=RESULTS / "closest.yaml",
    log:
        LOGS / "readings_choose.log",
    benchmark:
        BENCHMARKS / "readings_choose.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=5, megabytes=250),
    params:
        code=code_of("readings/choose.py"),
        runs=[*SEARCHED],
        training=pick(CPRO, *DESIGN["training"]["settings"]),
        claims=SEARCHED_CLAIMS,
        design=DESIGN,
        sizes={f"short_{key}": config["readings"][key] for key in ("seeds", "epochs")},
        results=lambda _: config["results"],
        seed=config["seed"],
    script:
        "../scripts/readings/choose.py"
