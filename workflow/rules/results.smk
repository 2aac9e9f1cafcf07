"""Figures and verdicts, from the tables."""

from taskgeom.resources import read_yaml

CURVES = ["cpro_dimensionality", "cpro_dimensionality_tests", "cpro_decoding", "cpro_decoding_tests"]
FIGURE_TABLES = {
    "fig1": ["cpro_accuracy", "cpro_accuracy_networks"],
    "fig2": ["cpro_similarity", *CURVES],
    "fig3": ["cpro_regressions"],
    "fig4": CURVES,
    "pfc_fig1": ["pfc_action_values", "pfc_uncertainty_effects", "pfc_scores", "pfc_players", "pfc_measure_correlations"],
    "pfc_fig2": ["pfc_rois", "pfc_decoding", "pfc_decoding_participants"],
    "pfc_fig3": ["pfc_rois", "pfc_shattering", "pfc_shattering_behaviour"],
    "pfc_fig4": ["pfc_rois", "pfc_generalisation", "pfc_generalisation_participants", "pfc_generalisation_behaviour"],
}
CLAIMS = read_yaml(RESOURCES / "claims.yaml")
CLAIM_TABLES = {"pfc_participants"} | {
    check["table"]
    for claim in CLAIMS["cpro"] + CLAIMS["pfc"]
    for check in claim.get("checks", [])
}


def figures(prefix):
    return [RESULTS / f"figures/{name}.pdf" for name in FIGURE_TABLES if name.startswith(prefix)]


rule figure:
    """Draw one figure, as PDF or PNG."""
    input:
        unpack(lambda wildcards: {name: TABLES / f"{name}.tsv" for name in FIGURE_TABLES[wildcards.figure]}),
    output:
        RESULTS / "figures/{figure}.{format}",
    params:
        drawing=lambda wildcards: fingerprint(PACKAGE / f"figures/{wildcards.figure}.py"),
    wildcard_constraints:
        figure="|".join(FIGURE_TABLES),
        format="pdf|png",
    log:
        LOGS / "figure/{figure}.{format}.log",
    conda:
        "../../envs/figures.yaml"
    script:
        "../scripts/figure.py"


rule claims:
    """Judge the papers' claims."""
    input:
        claims=RESOURCES / "claims.yaml",
        tables=expand(TABLES / "{name}.tsv", name=sorted(CLAIM_TABLES)),
    output:
        RESULTS / "claims.tsv",
    params:
        settings={key: config[key] for key in ("cpro", "twostage", "fmri")},
    log:
        LOGS / "claims.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/claims.py"
