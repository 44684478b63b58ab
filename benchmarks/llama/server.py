"""A llama-server process, with what the benchmarks ask of a model."""

import re
import subprocess
from contextlib import suppress

import httpx

from tests.support.processes import eventually, free_port


class LlamaServer:
    name = "local"

    def __init__(self, command, window):
        self.command, self.window, self.port = command, window, free_port()
        self.root = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        """Start it afresh, with an empty cache."""
        options = ["--port", self.port, "--ctx-size", self.window, "--alias", self.name]
        self.process = subprocess.Popen(
            [*self.command, *map(str, options), "--metrics", "--log-disable"],
            stdout=subprocess.DEVNULL,
        )
        eventually(self._is_ready, seconds=300)
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait()

    @property
    def busy(self):
        try:
            return bool(self.metric("requests_processing", seconds=0.3))
        except httpx.TimeoutException:  # It answers only between two batches.
            return True

    def metric(self, name, seconds=300):
        text = httpx.get(f"{self.root}/metrics", timeout=seconds, verify=False).text
        return float(re.search(rf"^llamacpp:{name} (\S+)", text, re.MULTILINE)[1])

    def _is_ready(self):
        if self.process.poll() is not None:
            raise SystemExit("llama-server did not start.")
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.root}/health").is_success
