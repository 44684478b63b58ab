"""A chat app's server process, watched from outside through Linux's /proc."""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.processes import eventually, free_port

QUIET_SECONDS = 0.2


class App:
    """A subclass gives the command, its chats, and the way to talk to it without a browser."""

    def __init__(self, venv, model):
        self.venv, self.model = venv, model
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=300, follow_redirects=True)
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = None

    def start(self):
        """Returns the seconds until it has served its first page."""
        started = time.perf_counter()
        self.process = subprocess.Popen(
            [*self.command(), "--host", "127.0.0.1", "--port", str(self.port)],
            env=self.environment,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=subprocess.STDOUT,
        )
        eventually(self._serves, seconds=300)
        return time.perf_counter() - started

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def settle(self):
        """Waits until its background work is over, so that no measure pays for the one before."""
        while not self.is_idle():
            pass

    def is_idle(self):
        """Whether it and its model do nothing for a moment."""
        before = self._ticks()
        time.sleep(QUIET_SECONDS)
        return self._ticks() - before <= 1 and not self.model.busy

    def memory(self):
        """Resident bytes, with those of its children."""
        pids = [self.process.pid]
        for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            pids += children.read_text().split()
        return sum(4096 * int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)

    def size(self):
        return sum(path.lstat().st_size for path in self.venv.glob("lib/**/*"))

    def _ticks(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def _serves(self):
        if self.process.poll() is not None:
            self.log.seek(0)
            raise SystemExit(f"{self.name} did not start:\n{self.log.read().decode()}")
        with suppress(httpx.TransportError):
            return self.client.get("/").is_success
