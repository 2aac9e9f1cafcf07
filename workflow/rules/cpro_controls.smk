# Controls for study 1.

PAPER = SWEEPS["main"]


rule controls_network:
    """Decode one network beside its baselines, and take its other controls over time."""
    input:
        weights=NETWORKS / NETWORK / "weights.pt",
    output:
        decoding=NETWORKS / NETWORK / "controls_decoding.tsv",
        dimensionality=NETWORKS / NETWORK / "controls_dimensionality.tsv",
        geometry=NETWORKS / NETWORK / "controls_geometry.tsv",
    log:
        LOGS / f"controls_network/{NETWORK}.log",
    group:
        "states"
    conda:
        "../../envs/networks.yaml"
    threads: 1
    resources:
        **needs(seconds=by_units(20, 25), megabytes=by_units(450, 250)),
    params:
        seed=config["seed"],
        recipe=recipe_of,
        analysis=Analysis.of(PAPER.settings, "decoding")._asdict(),
        c=FMRI["svm_c"],
    script:
        "../scripts/cpro/controls_network.py"


rule controls_curves:
    """Average one of those controls over the rich and over the lazy networks."""
    input:
        network_files(PAPER.recipe, PAPER.networks(ends=True), "controls_{curves}.tsv"),
    output:
        TABLES / "controls_{curves}.tsv",
    log:
        LOGS / "controls_curves/{curves}.log",
    wildcard_constraints:
        curves="decoding|dimensionality|geometry",
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=4, megabytes=260),
    params:
        networks=PAPER.networks(ends=True),
    script:
        "../scripts/cpro/controls_curves.py"


rule controls_laziness:
    """Measure how far training moved each network's weights and kernel."""
    input:
        network_files(PAPER.recipe, PAPER.networks(), "weights.pt"),
    output:
        TABLES / "controls_laziness.tsv",
    log:
        LOGS / "controls_laziness.log",
    group:
        "cpro_tables"
    conda:
        "../../envs/networks.yaml"
    threads: 1
    resources:
        **needs(seconds=5 + 0.3 * len(PAPER.networks()), megabytes=400),
    params:
        seed=config["seed"],
        recipe=PAPER.recipe.params,
        networks=PAPER.networks(),
    script:
        "../scripts/cpro/controls_laziness.py"


rule controls_gap:
    """Compare rich with lazy networks under other splits, stimulus orders and input weights."""
    input:
        [network_files(v.recipe, v.networks(), "learning.tsv") for v in VARIANTS.values()],
    output:
        TABLES / "controls_gap.tsv",
    log:
        LOGS / "controls_gap.log",
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=3, megabytes=190),
    params:
        variants=[*VARIANTS],
        networks=VARIANTS["default"].networks(),
    script:
        "../scripts/cpro/controls_gap.py"


rule controls_slopes:
    """Predict held-out accuracy from dimensionality within each scale."""
    input:
        dimensionality=TABLES / "cpro_regressions_networks.tsv",
        accuracy=TABLES / "cpro_accuracy_networks.tsv",
    output:
        TABLES / "controls_slopes.tsv",
    log:
        LOGS / "controls_slopes.log",
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    threads: 1
    resources:
        **needs(seconds=4, megabytes=200),
    script:
        "../scripts/cpro/controls_slopes.py"
