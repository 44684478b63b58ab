"""The real `longthread` command in child processes, for tests that need more than Django."""

import os
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from uuid import uuid4

import httpx

COMMAND = [sys.executable, "-m", "project"]

_reserved = ExitStack()


def free_port():
    """Reserves a port for the life of this process, so that a server can stop and start on it.

    It lies below the ports that the system hands out. Holding the UDP port of the same number keeps
    other test processes off it.
    """
    for port in range(21_000, 32_000):
        with suppress(OSError), ExitStack() as attempt:
            attempt.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
            _reserved.enter_context(attempt.pop_all())
            return port
    raise OSError("No port is free.")


def eventually(condition, seconds=60):
    """Waits until `condition()` is true, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {condition}"
        time.sleep(0.05)
    return value


def signed_in(link):
    """An HTTP client that has followed a sign-in link, and passes the CSRF check."""
    client = httpx.Client(base_url=link.partition("/accounts/")[0], timeout=60)
    assert client.get(link).status_code == 302
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
    return client


def new_chat(client):
    return client.get("/", follow_redirects=True).url.path


def send(client, chat, text):
    response = client.post(f"{chat}send/", data={"text": text, "send_id": uuid4()})
    assert response.status_code == 204, response.text


class Site:
    """A data folder and settings, given as environment variables, to run commands against."""

    def __init__(self, home, model=None, **environment):
        self.home = home
        if model:
            environment = {
                "LONGTHREAD_MODEL_URL": model.url,
                "LONGTHREAD_MODEL": model.name,
                "LONGTHREAD_WINDOW": str(model.window),
            } | environment
        self.environment = {
            "DATABASE_URL": "",
            "LONGTHREAD_HOME": str(home),
            "LONGTHREAD_EMBEDDING_MODEL": "off",
            "LONGTHREAD_LOG_DETAILS": "1",
            **environment,
        }

    def run(self, *arguments, input=None, check=True):
        """Runs `longthread ARGUMENTS` to its end."""
        return self._finish([*COMMAND, *map(str, arguments)], input, check)

    def python(self, code):
        """Runs `code` with Django set up and the models imported. Returns what it printed."""
        shell = [sys.executable, "-m", "django", "shell", "--settings", "project.settings"]
        return self._finish([*shell, "-v0", "-c", code], None, True).stdout.strip()

    def spawn(self, *arguments):
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            env=os.environ | self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def _finish(self, command, input, check):
        environment = os.environ | self.environment
        result = subprocess.run(
            command, env=environment, input=input, capture_output=True, text=True, timeout=180
        )
        assert not (check and result.returncode), result.stderr
        return result


class Server(Site):
    """A web process. `first_link` is the sign-in link that it printed, and `log` all it printed."""

    def __init__(self, home, model=None, **environment):
        super().__init__(home, model, **environment)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = []
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        self.process = self.spawn("--port", self.port, "--no-browser")
        ready = queue.Queue()
        self._reader = threading.Thread(target=self._read, args=[ready], daemon=True)
        self._reader.start()
        self.first_link = ready.get(timeout=120)
        assert self.first_link, "".join(self.log)
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()
            self._reader.join(5)

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def link(self):
        return self.run("link").stdout.strip()

    def _read(self, ready):
        with self.process.stdout as lines:
            for line in lines:
                self.log.append(line)
                if line.startswith(("http", "Longthread is at")):
                    ready.put(line.strip())
        ready.put(None)
