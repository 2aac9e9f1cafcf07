from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import included
from taskgeom.pfc.bold.rank import condition_ranks
from taskgeom.pfc.bold.scans import load_scan
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.subject
if included(files.trials, [subject]):
    scan = load_scan(files.series, files.trials, subject, **params.timing)
    table = condition_ranks(scan, params.equalise, stream(params.seed, "rank", subject))
    write_table(table, snakemake.output[0])
