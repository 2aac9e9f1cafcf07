# The search over readings of study 1's paper. {run} is main, or the number of a short run.

from taskgeom.cpro.readings.design import CROSSED, OF_ALL_SCALES, analyses_of, decoded, measure_behind

SEARCHED = {"main": SWEEPS["main"], **SHORT_RUNS}
SEARCHED_CLAIMS = in_scope(CLAIMS, "networks")
UNCHANGED = [
    *(name for name in claim_tables("networks") if not measure_behind(name)),
    "cpro_accuracy_networks",
]


rule readings_measure:
    """Take one measure of a network under every reading of the analysis."""
    input:
        states=rules.cpro_states.output[0],
    output:
        NETWORKS / NETWORK / "readings_{measure}.tsv",
    log:
        LOGS / f"readings_measure/{NETWORK}_{{measure}}.log",
    priority: 1  # so that hidden states do not pile up
    group:
        "states"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=by_units(4, 8, power=2), megabytes=by_units(130, 120)),
    params:
        seed=config["seed"],
        recipe=recipe_of,
        analyses=lambda wildcards: [*map(tuple, analyses_of(wildcards.measure, CPRO, DESIGN))],
        decoded=decoded(SEARCHED_CLAIMS),
    script:
        "../scripts/cpro/readings_measure.py"


rule readings_judge:
    """Check the claims on one set of networks, under every reading of the analysis."""
    input:
        unpack(searched_files),
    output:
        RESULTS / "cpro/readings/run-{run}.tsv",
    log:
        LOGS / "readings_judge/{run}.log",
    wildcard_constraints:
        run=one_of(SEARCHED),
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    threads: 1
    resources:
        **needs(seconds=60, megabytes=500),
    params:
        sweep=lambda wildcards: SEARCHED[wildcards.run].name,
        networks=searched_networks,
        given=UNCHANGED,
        claims=SEARCHED_CLAIMS,
        design=DESIGN,
        settings={key: CPRO[key] for keys in MEASURES.values() for key in keys},
        # A short run has too few seeds for the paper's tests.
        significance=lambda wildcards: wildcards.run == "main",
    script:
        "../scripts/cpro/readings_judge.py"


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
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=5, megabytes=250),
    params:
        runs=[*SEARCHED],
        training={key: CPRO[key] for key in DESIGN["training"]["settings"]},
        claims=SEARCHED_CLAIMS,
        design=DESIGN,
        sizes={f"short_{key}": config["readings"][key] for key in ("seeds", "epochs")},
        results=lambda _: config["results"],
        seed=config["seed"],
    script:
        "../scripts/cpro/readings_choose.py"
