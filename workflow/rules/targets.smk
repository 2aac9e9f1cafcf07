# The targets of the two studies.

REPORT_FIGURES = {
    "all": [*MAIN_FIGURES, *APPENDIX_FIGURES, *PFC_FIGURES],
    "main": [*MAIN_FIGURES, *PFC_FIGURES],
    "pfc": [*PFC_FIGURES],
    "networks": [*MAIN_FIGURES, "figA1", "figA5", "figA6", "figA7", "figA8"],
}
STUDY2 = [*figures(PFC_FIGURES), *rules.pfc_sessions.output]


rule sweeps:
    """Figures 1-4 and their verdicts, for each sweep that the user has added."""
    input:
        [
            [*figures(MAIN_FIGURES, sweep.folder), RESULTS / f"{sweep.folder}claims.tsv"]
            for name, sweep in SWEEPS.items()
            if name not in CLAIMS["sweeps"]
        ],


rule cpro:
    """Study 1's figures."""
    input:
        figures(MAIN_FIGURES | APPENDIX_FIGURES),
        rules.sweeps.input,


rule pfc:
    """Study 2's figures, verdicts and report."""
    input:
        STUDY2,
        RESULTS / "pfc_claims.tsv",
        RESULTS / "pfc_report.html",


rule calibration:
    """False positives and power, on simulated data. No other target includes it."""
    input:
        figures(["calibration"]),
        rules.calibration_matrix.output,


rule controls:
    """Controls beyond the papers. No other target includes them."""
    input:
        figures(CONTROL_FIGURES),
        RESULTS / "controls.tsv",
        RESULTS / "controls_report.html",


rule readings:
    """Study 1's claims under every reading of its paper. No other target includes it."""
    input:
        figures(["readings"]),
        rules.readings_choose.output,


rule people:
    """People on study 1's task, beside its networks. No other target includes it."""
    input:
        figures(["people"]),
        RESULTS / "people.tsv",


rule replication:
    """Study 2's behavioural claims in a second cohort. No other target includes it."""
    input:
        figures(["replication"]),
        RESULTS / "replication.tsv",


rule fits:
    """The agents, fitted to each person. No other target includes it."""
    input:
        figures(["fits"]),


rule policies:
    """Networks that learn study 2's task from reward. No other target includes it."""
    input:
        figures(["policies"]),
        RESULTS / "policies.tsv",


rule main:
    """Both papers' figures, verdicts and report, without study 1's appendix."""
    input:
        figures(MAIN_FIGURES),
        STUDY2,
        RESULTS / "main_claims.tsv",
        RESULTS / "main_report.html",


EVERYTHING = [*rules.cpro.input, *STUDY2, RESULTS / "claims.tsv", RESULTS / "report.html"]
