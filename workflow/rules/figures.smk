# Figures, from the tables. A table named SWEEP/TABLE is that sweep's, and not the figure's.


ACCURACY = ["cpro_accuracy", "cpro_accuracy_networks"]
OVERVIEW = [*ACCURACY, *with_tests("dimensionality")]
MAIN_FIGURES = {
    "fig1": ACCURACY,
    "fig2": ["cpro_accuracy", "cpro_similarity", *with_tests("dimensionality", "decoding")],
    "fig3": ["cpro_accuracy", "cpro_regressions"],
    "fig4": ["cpro_accuracy", "cpro_best", *with_tests("dimensionality", "decoding")],
}
APPENDIX_FIGURES = {
    "figA1": ["cpro_accuracy", "cpro_learning"],
    "figA2": of_sweeps(["units_64", "units_256"], OVERVIEW),
    "figA3": of_sweeps(["adam", "adam_wide", "adam_slow", "adam_slow_wide"], OVERVIEW),
    "figA4": of_sweeps(["brief", "brief_adam"], OVERVIEW) + of_sweeps(["brief_large"], ACCURACY),
    "figA5": ["cpro_accuracy", *with_tests("parallelism")],
    "figA6": ["cpro_accuracy", *with_tests("angles")],
    "figA7": ["cpro_accuracy", "cpro_contexts_networks", *with_tests("contexts")],
    "figA8": ["cpro_accuracy", *with_tests("rsa")],
}
PFC_FIGURES = {
    "pfc_fig1": [
        "pfc_action_values",
        "pfc_uncertainty_effects",
        "pfc_scores",
        "pfc_players",
        "pfc_measure_correlations",
    ],
    "pfc_fig2": ["pfc_rois", "pfc_decoding", "pfc_decoding_participants"],
    "pfc_fig3": ["pfc_rois", "pfc_shattering", "pfc_shattering_behaviour"],
    "pfc_fig4": [
        "pfc_rois",
        "pfc_generalisation",
        "pfc_generalisation_participants",
        "pfc_generalisation_behaviour",
    ],
    "pfc_fig5": ["pfc_rois"],
    "pfc_fig6": ["pfc_rois", "pfc_rank", "pfc_rank_anova"],
    "pfc_fig7": ["pfc_dichotomies"],
}
CONTROL_FIGURES = {
    "controls_networks": ["cpro_accuracy", "controls_gap", "controls_laziness", "controls_slopes"],
    "controls_decoding": ["cpro_accuracy", "controls_decoding"],
    "controls_dimensionality": ["cpro_accuracy", "controls_dimensionality"],
    "controls_geometry": [
        "cpro_accuracy",
        "controls_geometry",
        "pfc_rois",
        "pfc_shattering",
        "pfc_generalisation",
    ],
    "controls_behaviour": ["controls_correlations", "controls_effects", "controls_surrogates"],
    "controls_codes": ["pfc_rois", "controls_codes", "controls_equivalence"],
    "controls_inference": ["pfc_rois", "controls_nulls", "controls_confounds", "controls_audit"],
}
FIGURE_TABLES = MAIN_FIGURES | APPENDIX_FIGURES | PFC_FIGURES | CONTROL_FIGURES
FIGURE_TABLES["calibration"] = ["calibration", "calibration_profiles"]
FIGURE_TABLES["readings"] = ["cpro_accuracy", "readings", "readings_claims"]
FIGURE_TABLES["people"] = ["people"]
FIGURE_TABLES["replication"] = ["replication"]
FIGURE_TABLES["fits"] = ["fits", "fits_participants"]
FIGURE_TABLES["policies"] = ["policies", "policies_networks", "pfc_players"]
FIGURE_TABLES["bids_geometry"] = ["bids_geometry", "bids_geometry_participants"]
FIGURE_TABLES["bids_maps"] = ["bids_maps"]
FIGURE_TABLES["bids_behaviour"] = ["bids_behaviour"]
DRAWN_BY = {  # the file that has draw_NAME
    name: file
    for file in (*PACKAGE.glob("*/figures/*.py"), *PACKAGE.glob("**/figure*.py"), *PACKAGE.glob("plotting/*.py"))
    for name in re.findall(r"(?m)^(?:def )?draw_(\w+)", file.read_text(encoding="utf-8"))
}


rule figure:
    """Draw one figure, as PDF and PNG."""
    input:
        lambda wildcards: [
            table_file(name, wildcards.sweep) for name in FIGURE_TABLES[wildcards.figure]
        ],
    output:
        drawn(RESULTS / "{sweep}figures/{figure}"),
    log:
        SWEEP_LOGS / "figure/{figure}.log",
    wildcard_constraints:
        figure=one_of(name for name in FIGURE_TABLES if name not in ("pfc_fig5", "bids_maps")),
    group:
        "figures"
    conda:
        "../../envs/figures.yaml"
    threads: 1
    resources:
        **needs(seconds=7, megabytes=170),
    params:
        module=lambda wildcards: module_name(DRAWN_BY[wildcards.figure]),
        drawing=lambda wildcards: fingerprint(DRAWN_BY[wildcards.figure]),
        caption=lambda wildcards: CAPTIONS[wildcards.figure]["text"],
    script:
        "../scripts/figure.py"
