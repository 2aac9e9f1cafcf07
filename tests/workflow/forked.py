"""Snakemake's command line, for a forked process. To import taskgeom here would fix its copy."""

import os
import sys

from snakemake import cli


def main(words, folder, environment, terminal):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(terminal.fileno(), 1)
    os.dup2(terminal.fileno(), 2)
    sys.argv = words
    cli.main()
