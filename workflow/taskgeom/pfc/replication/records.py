"""The second cohort's records. Light enough for the Snakefile."""

from pathlib import Path

from taskgeom.io.files import require_data
from taskgeom.pfc.sources import record_checksums


def second_checksums(data: str) -> dict[str, str]:
    """Digest the records that ``replication.data`` names. Published ones never change."""
    require_data("replication", data, "the records of Heo, Sung and Lee (2021)")
    return {} if data == "published" else record_checksums(Path(data))
