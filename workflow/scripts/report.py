import job

from pathlib import Path

from taskgeom.report.page import render_report

files, params = snakemake.input, snakemake.params
page = render_report(
    template=Path(files.template).read_text(encoding="utf-8"),
    claims=Path(files.claims) if files.claims else None,
    figures=params.figures,
    images=[*map(Path, files.images)],
    tables=dict(zip(params.tables, map(Path, files.tables), strict=True)),
    config=params.config,
    conclusions=Path(files.conclusions) if files.get("conclusions") else None,
)
Path(snakemake.output[0]).write_text(page, encoding="utf-8")
