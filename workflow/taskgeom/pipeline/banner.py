"""What a run says before it starts."""

from taskgeom.pipeline.config import Config
from taskgeom.twostage.files import find_records


def banner(config: Config, cores: int) -> str:
    return ""
