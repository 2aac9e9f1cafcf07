"""The authors' data on a server on loopback: their real records, and stand-ins for their BOLD."""

import csv

import yaml

from tests.io.server import zipped
from tests.pfc.standins import MARKS, write_standins

ONLY_OFC = "fmri={omit_rois: [vlPFC, dlPFC, ACC, preSMA, V1, HPC, vStr]}"


def mirror(project, server, real_data, series):
    """Point a copy of the project at the server, where four participants have these series."""
    sources = yaml.safe_load((project / "resources/sources.yaml").read_text())
    sources["records"]["blobs"] = f"{server.url}/blobs"
    sources["bold"] |= server.bold_source()
    (project / "resources/sources.yaml").write_text(yaml.safe_dump(sources))
    with open(project / "resources/records.tsv") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            file = real_data / f"two-stage/mat/sub-{row['subject']}_{row['kind']}_info.mat"
            server.files[f"/blobs/{row['git_blob']}"] = file.read_bytes()
    osf = project / "osf"
    write_standins(osf, dict.fromkeys(["02", "03", "04", "05"], series))
    server.files["/support"] = zipped(
        {MARKS: (osf / MARKS).read_bytes(), "human_behavior/Secretname.mat": b""}
    )
    (osf / MARKS).unlink()
    server.publish(osf)
