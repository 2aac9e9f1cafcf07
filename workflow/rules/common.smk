"""The checked config, and helpers for all rules."""

from pathlib import Path

from taskgeom.errors import InputError
from taskgeom.pipeline.banner import banner
from taskgeom.pipeline.config import check_config
from taskgeom.fingerprint import PACKAGE, fingerprint
from taskgeom.resources import RESOURCES

try:
    config.update(check_config(config))
except InputError as error:
    print(f"taskgeom: {error}", file=sys.stderr)
    sys.exit(2)

# Here and not in onstart, so that a dry run says it too.
if workflow.is_main_process:
    print(banner(config, workflow.resource_settings.cores or 1), file=sys.stderr)

RESULTS = Path(config["results"])
TABLES = RESULTS / "tables"
LOGS = RESULTS / "logs"


def track_library_code():
    """Rerun a rule when the library code that its script imports has changed."""
    for step in workflow.rules:
        if step.script:
            script = Path(workflow.basedir, "rules", step.script)
            step.set_params(code=fingerprint(script))
