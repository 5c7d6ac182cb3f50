"""An installation in a scratch folder, with every process that it needs. Only these processes are ever killed."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, Self

from benchmarks.measuring import free_port

SET_UPS = EMBEDDED, SHARED = "embedded", "postgresql"
# The full trial needs room for PostgreSQL's log of several imports.
SMALL_DISK, QUICK_SMALL_DISK = "1500m", "256m"
TOWARDS = (sys.executable, "-m", "towards")


def comes_true(condition: Callable[[], object], seconds: float = 600) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def children(pid: int) -> list[int]:
    return list(map(int, subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()))


def kill(*pids: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def postgres_program(name: str) -> str | None:
    """Debian keeps these off the PATH."""
    return shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)


def mount_small_disk(folder: Path, size: str = QUICK_SMALL_DISK) -> bool:
    command = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", str(folder)]
    return subprocess.run(command, capture_output=True).returncode == 0


class Site(ExitStack):
    """Embedded, it is one `serve`. Otherwise it is PostgreSQL, Redis, `serve --no-worker` and workers."""

    def __init__(self, set_up: str, seed: int, *, is_quick: bool, has_small_disk: bool) -> None:
        super().__init__()
        self.is_embedded, self.is_quick, self._has_small_disk = set_up == EMBEDDED, is_quick, has_small_disk
        self.random = Random(seed)
        self.ports = {name: free_port() for name in ("web", "redis", "postgres")}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._commands: dict[str, tuple[list[str], dict[str, Any]]] = {}

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            undo.callback(self.close)
            self.folder = Path(self.enter_context(TemporaryDirectory(prefix="towards-trial-")))
            self.folder.chmod(0o711)
            self.disk, self.log = self.folder / "disk", self.folder / "log"
            self.disk.mkdir()
            if self._has_small_disk:
                if not mount_small_disk(self.disk, QUICK_SMALL_DISK if self.is_quick else SMALL_DISK):
                    raise SystemExit("The full-disk trial mounts a small tmpfs, which needs root on Linux.")
                self.callback(subprocess.run, ["umount", "--lazy", str(self.disk)])
            self.callback(self._stop_all)
            for variable in ("DATABASE_URL", "CELERY_BROKER_URL", "TOWARDS_FILES", "TOWARDS_URL"):
                os.environ.pop(variable, None)
            os.environ.update(TOWARDS_DATA=str(self.disk / "data"), DJANGO_SETTINGS_MODULE="towards.settings")
            if not self.is_embedded:
                self._start_services()
            undo.pop_all()
        return self

    def _start_services(self) -> None:
        initdb, postgres = postgres_program("initdb"), postgres_program("postgres")
        if not (initdb and postgres and shutil.which("redis-server")):
            raise SystemExit("This set-up needs PostgreSQL and Redis installed. It starts its own.")
        (folder := self.disk / "postgres").mkdir()
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, options.setdefault("user", "postgres"))
        creating = [initdb, "-D", str(folder), "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale", "C", "-N"]
        subprocess.run(creating, check=True, stdout=subprocess.DEVNULL, **options)
        port, redis = self.ports["postgres"], self.ports["redis"]
        self.start("postgres", postgres, "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", **options)
        self.start("redis", "redis-server", "--bind", "127.0.0.1", "--port", redis, "--save", "", cwd=self.folder)
        os.environ["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{port}/postgres"
        os.environ["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{redis}/0"

    def serve(self, workers: int = 1) -> None:
        """The embedded set-up has one worker, however many are asked for."""
        is_supervised = self.is_embedded and workers
        self.start("web", *TOWARDS, "serve", "--port", self.ports["web"], *([] if is_supervised else ["--no-worker"]))
        for number in range(0 if is_supervised else workers):
            self.start_worker(number)

    def start_worker(self, number: int, *prefix: object) -> None:
        """As on another machine: with a data folder of its own, where the set-up allows that."""
        own = {"TOWARDS_DATA": str(self.folder / f"worker-{number}"), "TOWARDS_FILES": str(self.disk / "data/files")}
        self.start(f"worker {number}", *prefix, *TOWARDS, "worker", env=os.environ | ({} if self.is_embedded else own))

    def start(self, name: str, *command: object, **options: Any) -> None:
        self._commands[name] = list(map(str, command)), options
        self.restart_the_dead()

    def restart_the_dead(self) -> None:
        """As a service manager would."""
        for name, (command, options) in self._commands.items():
            deadline = time.monotonic() + 600
            while not (self._is_alive(name) and self._is_ready(name)):
                if time.monotonic() > deadline:
                    raise SystemExit(f"{name} did not start:\n{self.log.read_text()[-3000:]}")
                if not self._is_alive(name):
                    with self.log.open("ab") as log:
                        self.processes[name] = subprocess.Popen(command, stdout=log, stderr=log, **options)
                time.sleep(0.1)

    def stop(self, name: str) -> None:
        """With no warning. PostgreSQL's SIGQUIT is a crash that takes its other processes along."""
        self.processes[name].send_signal(signal.SIGQUIT if name == "postgres" else signal.SIGKILL)
        self.processes[name].wait()

    def workers(self) -> list[int]:
        own = [process.pid for name, process in self.processes.items() if name.startswith("worker")]
        return own or children(self.processes["web"].pid)

    def command(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*TOWARDS, *map(str, arguments)], capture_output=True, text=True)

    def _is_alive(self, name: str) -> bool:
        return name in self.processes and self.processes[name].poll() is None

    def _is_ready(self, name: str) -> bool:
        if name == "postgres":
            asking = [str(postgres_program("pg_isready")), "-q", "-h", "127.0.0.1", "-p", str(self.ports[name])]
            return subprocess.run(asking).returncode == 0
        with socket.socket() as probe:
            return name not in self.ports or probe.connect_ex(("127.0.0.1", self.ports[name])) == 0

    def _stop_all(self) -> None:
        for name, process in reversed(self.processes.items()):
            process.send_signal(signal.SIGQUIT if name == "postgres" else signal.SIGTERM)
            process.wait()
        if self.log.exists() and "Traceback" in (log := self.log.read_text()):
            print(log, file=sys.stderr)
