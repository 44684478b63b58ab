"""Longthread's processes in either mode, with all their data under one folder."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

from benchmarks.team.people import Person
from tests.support.processes import Server, Site
from tests.support.services import Postgres, Redis

MODES = "embedded", "scaled"


class Worker(Server):
    def start(self):
        self.process = self.spawn("worker")
        self._reader = threading.Thread(target=self.log.extend, args=[self.process.stdout])
        self._reader.start()
        return self


class Inside(Site):
    """Calls the functions of `benchmarks.team.inside`."""

    def __enter__(self):
        code = "import django; django.setup(); from benchmarks.team.inside import serve; serve()"
        environment = os.environ | self.environment | {"DJANGO_SETTINGS_MODULE": "project.settings"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([sys.executable, "-c", code], env=environment, **pipes)
        self.turn = threading.Lock()
        return self

    def __exit__(self, *error):
        self.process.communicate()

    def __call__(self, *call):
        with self.turn:
            print(json.dumps(call), file=self.process.stdin, flush=True)
            return json.loads(self.process.stdout.readline())


class Deployment(ExitStack):
    """One server; or two web processes, a worker, PostgreSQL and Redis."""

    def __init__(self, mode, folder, model):
        super().__init__()
        self.mode, self.folder, self.model = mode, folder, model
        self.scaled = mode == "scaled"
        self.home = folder / "home"
        self.temporary = folder / "temporary"  # stands in for the system's temporary folder

    def __enter__(self):
        with ExitStack() as stack:
            shared = {"REDIS_URL": ""}
            if self.scaled:
                self.postgres = stack.enter_context(Postgres(self.folder))
                self.redis = stack.enter_context(Redis())
                shared = {"DATABASE_URL": self.postgres.url(), "REDIS_URL": self.redis.url}
            self.temporary.mkdir(exist_ok=True)
            shared["TMPDIR"] = str(self.temporary)
            self.webs = [Server(self.home, self.model, **shared) for _ in range(1 + self.scaled)]
            self.workers = [Worker(self.home, self.model, **shared)] if self.scaled else []
            for server in self.servers:
                stack.enter_context(server)
            self.inside = stack.enter_context(Inside(self.home, self.model, **shared))
            self.push(stack.pop_all())
        return self

    @property
    def servers(self):
        return self.webs + self.workers

    def people(self, count):
        """New users, spread over the web processes."""
        urls = [web.url for web in self.webs]
        sessions = self.inside("sessions", count)
        return [Person(urls[n % len(urls)], cookies) for n, cookies in enumerate(sessions)]

    def take_log(self):
        lines = [line for server in self.servers for line in server.log]
        for server in self.servers:
            server.log.clear()
        return [line for line in lines if not line.startswith(("http", "Longthread is"))]

    def kill(self, server):
        server.restart(signal.SIGKILL)
