"""What a command leaves behind: after a second run, a signal, or a full disk."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from taskgeom.cli import main

COMMAND = ("geometry", "x.npy", "y.csv", "--factors", "a", "--measures", "decoding")


@pytest.fixture(autouse=True)
def data(taskgeom):
    np.save("x.npy", np.random.default_rng(0).normal(size=(20, 3)))
    Path("y.csv").write_text("a\n" + "0\n1\n" * 10)


def test_a_second_run_replaces_the_first_and_spares_the_users_files(taskgeom):
    taskgeom(*COMMAND, "--details", "folds", "confusion", "--out", "out")
    Path("out/null.tsv").write_text("mine")
    Path("out/confusion.tsv").write_text("edited")
    assert "confusion.tsv is from an earlier run" in taskgeom(*COMMAND, "--out", "out")[1]
    tables = {path.name for path in Path("out").glob("*.tsv")}
    assert tables == {"geometry.tsv", "null.tsv", "confusion.tsv"}


def test_a_reader_that_has_seen_enough_costs_no_file(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w", buffering=1) as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert main([*COMMAND, "--out", "out"]) == 0
    assert Path("out/geometry.tsv").read_text().startswith("measure")


def test_ctrl_c_gives_one_line(taskgeom, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("taskgeom.analysis.api.measure_geometry", interrupted)
    assert taskgeom(*COMMAND, status=130)[1] == "taskgeom: Interrupted.\n"


def test_a_full_disk_under_a_figure_gives_one_line_and_loses_nothing(taskgeom):
    taskgeom(*COMMAND, "--out", "out")
    before = Path("out/geometry.pdf").read_bytes()
    Path(f"out/.{os.getpid()}.geometry.pdf").symlink_to("/dev/full")
    (line,) = taskgeom(*COMMAND, "--out", "out", status=2)[1].splitlines()
    assert ("No space left" in line, Path("out/geometry.pdf").read_bytes()) == (True, before)


@pytest.mark.slow
def test_a_full_disk_under_stdout_gives_one_line():
    program = "import sys; from taskgeom.cli import main; sys.exit(main())"
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [sys.executable, "-c", program, *COMMAND], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.slow
def test_no_worker_outlives_a_killed_caller():
    program = """
import os, time
from taskgeom.parallel import run_all
[*run_all([lambda: (os.write(1, b"working\\n"), time.sleep(600))] * 2, 2, "", 2, False)]
"""
    with psutil.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as caller:
        assert [caller.stdout.readline() for _ in range(2)] == [b"working\n"] * 2
        workers = caller.children(recursive=True)
        caller.send_signal(signal.SIGKILL)
        _, alive = psutil.wait_procs(workers, timeout=20)
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []
