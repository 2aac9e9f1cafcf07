import job

from pathlib import Path

from taskgeom.bids.group import read_scores, score_correlations
from taskgeom.inputs.tables import escape
from taskgeom.provenance import inherit
from taskgeom.tables import read_table, write_table

job.echo("scores")
participants = read_table(snakemake.input.participants)
scores = read_scores(Path(snakemake.input.scores), participants["subject"].unique().tolist())
table = score_correlations(participants, scores.rename(columns=escape))
write_table(inherit(table, participants), snakemake.output[0])
