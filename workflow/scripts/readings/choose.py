from pathlib import Path

import yaml

from taskgeom.cpro.readings.choice import claim_shares, closest_settings, list_readings
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to

HEADER = """\
# INFERRED FROM THE RESULTS, and not from the paper's words. This reading of study 1 came closest
# to the paper on half of its claims. The other half tests it, with a new seed.
# docs/findings/readings.md describes the search.

"""

log_to(snakemake.log[0])
params, output = snakemake.params, snakemake.output
runs = dict(zip(params.runs, map(read_table, snakemake.input), strict=True))
readings = list_readings(runs, params.training, params.design)
closest = {
    "results": f"{params.results}/closest",
    "seed": params.seed + 1,
    "cpro": closest_settings(readings, params.design),
}

write_table(readings.assign(**params.sizes), output.readings)
write_table(claim_shares(readings, params.claims, params.design), output.claims)
text = yaml.safe_dump(closest, sort_keys=False, default_flow_style=None, allow_unicode=True)
Path(output.closest).write_text(HEADER + text, encoding="utf-8")
