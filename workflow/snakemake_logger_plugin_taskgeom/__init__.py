"""Snakemake's `--logger taskgeom`: a line per finished job, and each failure in full.

Snakemake finds a logger by this package's name. Its file in .snakemake/log/ keeps every detail.
"""

import sys
from logging import LogRecord
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

DETAILS = (
    LogEvent.WORKFLOW_STARTED,
    LogEvent.RESOURCES_INFO,
    LogEvent.JOB_INFO,
    LogEvent.GROUP_INFO,
    LogEvent.JOB_STARTED,
    LogEvent.JOB_FINISHED,
)
# Snakemake gives these messages no event.
CHATTER = ("Select jobs to execute", "Removing temporary output", "Touching output file")


class LogHandler(LogHandlerBase):
    """Shows fewer of Snakemake's messages, in its own format. A dry run shows them all."""

    writes_to_stream = True
    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self.jobs: dict[int, str] = {}
        self.last_finished = ""

    def emit(self, record: LogRecord) -> None:
        fields: dict[str, Any] = vars(record)
        event, settings = fields.get("event"), self.common_settings
        if event == LogEvent.JOB_INFO:
            self.jobs[fields["jobid"]] = " ".join([fields["rule_name"], *fields["output"][:1]])
        elif event == LogEvent.JOB_FINISHED:
            self.last_finished = self.jobs.pop(fields["job_id"], "")

        if settings.dryrun or settings.verbose:
            text = self.format(record)
        elif event == LogEvent.PROGRESS:
            text = f"[{fields['done']}/{fields['total']}] {self.last_finished}"
        elif event in DETAILS or record.getMessage().startswith(CHATTER):
            return
        else:
            text = self.format(record)
        if text:
            print(text, file=sys.stdout if settings.stdout else sys.stderr, flush=True)
