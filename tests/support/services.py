"""PostgreSQL and Redis servers of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.processes import eventually, free_port


def program(name):
    debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    path = shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"]]))
    return path or pytest.skip(f"This test needs {name} on PATH.")


class Service:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


class Postgres(Service):
    def __init__(self, parent=None):
        initdb = program("initdb")
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="longthread-postgres-", dir=parent))
        self.user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(initdb, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync", self.folder)

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def running(self):
        return (self.folder / "postmaster.pid").exists()

    def url(self, database="postgres"):
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def create(self, database):
        self._run(program("psql"), self.url(), "-c", f"CREATE DATABASE {database}")
        return self.url(database)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self._control("start", "-o", options, "-l", self.folder / "log")

    def stop(self, mode="fast"):
        if self.running:
            self._control("stop", "-m", mode)

    def _control(self, *arguments):
        self._run(program("pg_ctl"), "-D", self.folder, *arguments)

    def _run(self, *command):
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )


class Redis(Service):
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(
            [program("redis-server"), *options], stdout=subprocess.DEVNULL
        )
        eventually(self._listens)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
