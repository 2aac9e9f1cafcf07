import job

from pathlib import Path

from taskgeom.report.page import render_report

files, params = snakemake.input, snakemake.params
verdicts = Path(files.verdicts) if files.verdicts else None
page = render_report(
    Path(files.templates[0]), verdicts, params.figures, params.further, params.config
)
Path(snakemake.output[0]).write_text(page, encoding="utf-8")
