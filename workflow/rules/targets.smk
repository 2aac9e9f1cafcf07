"""The targets of the two studies."""


onstart:
    require_gpu()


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
    """Study 2's figures and verdicts."""
    input:
        figures([*PFC_FIGURES, "pfc_fig5"]),
        rules.pfc_sessions.output,
        rules.pfc_claims.output,


rule calibration:
    """Study 2's analyses on planted BOLD. No other target includes it."""
    input:
        figures(["calibration"]),


rule main:
    """Both papers' figures and verdicts, without study 1's appendix."""
    input:
        figures(MAIN_FIGURES),
        rules.pfc.input,
        rules.main_claims.output,


EVERYTHING = [*rules.cpro.input, *rules.pfc.input, *rules.claims.output]
