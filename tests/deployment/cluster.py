"""A one-node Slurm on loopback, with its own key, ports and state in a temporary folder."""

import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

ACCOUNT, PARTITION = "lab", "short"
DAEMONS = ("munged", "slurmctld", "slurmd")
CONFIGS = ("/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf", "/run/slurm/conf/slurm.conf")
CONFIG = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName={host} NodeAddr={address} CPUs=4 RealMemory=16000
PartitionName={partition} Nodes={host} State=UP
"""


def find(program):
    return shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def reason_to_skip():
    """Look for a Slurm without sending it anything."""
    beside = [
        Path(path).resolve().parents[1] / "etc/slurm.conf" for path in [find("sinfo")] if path
    ]
    signs = [
        name for name in ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JOB_ID") if os.getenv(name)
    ]
    signs += [str(path) for path in (*CONFIGS, *beside) if os.path.exists(path)]
    signs += {p.info["name"] for p in psutil.process_iter(["name"])} & {"slurmctld", "slurmd"}
    if signs:
        return f"this machine has a Slurm ({', '.join(signs)}), which the test leaves alone"
    return None


def _host():
    """Slurm listens on the address of the host's name. Returns a name on loopback, and a prefix."""
    with suppress(OSError):
        if ipaddress.ip_address(socket.gethostbyname(socket.gethostname())).is_loopback:
            return socket.gethostname(), []
    rename = 'hostname localhost && exec "$@"'  # for the daemons alone; it needs root
    return "localhost", ["unshare", "--uts", "sh", "-c", rename, "sh"]


@contextmanager
def slurm():
    """Yield an environment in which Slurm's commands reach the new cluster."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        environment = _configure(folder)
        munge = {"socket": "munge.socket", "key-file": "munge.key", "pid-file": "munge.pid"}
        munge["seed-file"] = "munge.seed"
        flags = [f"--{flag}={folder / name}" for flag, name in munge.items()]
        stack.enter_context(_daemon(folder, "munged", "--foreground", "--force", *flags))
        _wait((folder / "munge.socket").exists, folder)
        for name in DAEMONS[1:]:
            stack.enter_context(_daemon(folder, name, "-D", "-f", folder / "slurm.conf"))
        _wait(lambda: ask(environment, "sinfo", "--noheader", "--format=%T") == "idle", folder)
        try:
            yield environment
        finally:
            ask(environment, "scancel", f"--partition={PARTITION}")
            _wait(lambda: not ask(environment, "squeue", "--noheader"), folder)


def ask(environment, *command):
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()


def _configure(folder):
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    host = _host()[0]
    address = socket.gethostbyname(host)
    with socket.create_server((address, 0)) as a, socket.create_server((address, 0)) as b:
        ports = [each.getsockname()[1] for each in (a, b)]
    place = {"host": host.split(".")[0], "address": address, "ports": ports}
    config = CONFIG.format(**place, folder=folder, user=getpass.getuser(), partition=PARTITION)
    (folder / "slurm.conf").write_text(config)
    (folder / "bin").mkdir()
    # This cluster has no database of accounts.
    (folder / "bin/sacctmgr").write_text(f"#!/bin/sh\necho {ACCOUNT}\n")
    (folder / "bin/sacctmgr").chmod(0o755)
    path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "SLURM_CONF": str(folder / "slurm.conf")}


@contextmanager
def _daemon(folder, name, *arguments):
    environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}
    with open(folder / f"{name}.log", "w") as log:
        process = subprocess.Popen(
            [*_host()[1], find(name), *arguments], stderr=log, env=environment
        )
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _wait(ready, folder):
    deadline = time.monotonic() + 120
    while not ready():
        assert time.monotonic() < deadline, [log.read_text() for log in folder.glob("*.log")]
        time.sleep(0.5)
