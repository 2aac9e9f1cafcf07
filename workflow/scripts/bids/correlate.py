from pathlib import Path

from taskgeom.analysis.group import read_scores, score_correlations
from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.io.tables import escape
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo="scores")
participants = read_table(snakemake.input.participants)
scores = read_scores(Path(snakemake.input.scores), participants["subject"].unique().tolist())
table = score_correlations(participants, scores.rename(columns=escape))
write_table(inherit(table, participants), snakemake.output[0])
