"""Has a real model answer the scripted server's summary requests, and keeps its answers on disk."""

import hashlib
import json
from pathlib import Path

import httpx

from tests.scripted import Error, Reply


class Relay:
    """A request with no kept answer fails at once. Call `fetch`, and then run the trial again.

    So a slow model sets off none of the product's timeouts, and a second run costs nothing.
    """

    def __init__(self, url: str, model: str, key: str, folder: Path) -> None:
        self.url, self.model, self.key, self.folder = url, model, key, folder
        self.missing: list[dict] = []
        self.answers: list[str] = []
        folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, request):
        body = {"model": self.model, "messages": request.messages, "max_tokens": request.max_tokens}
        if not (path := self._path(body)).exists():
            self.missing.append(body)
            return Error(400, "Not answered yet.")
        [choice] = json.loads(path.read_bytes())["choices"]
        self.answers.append(choice["message"]["content"])
        return Reply(self.answers[-1], cut_off=choice["finish_reason"] == "length")

    def fetch(self) -> bool:
        """Ask for the first answer that was missing. False if none was."""
        if not self.missing:
            return False
        response = httpx.post(
            f"{self.url}/chat/completions",
            json={**self.missing[0], "seed": 1},
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
            timeout=None,
        )
        self._path(self.missing[0]).write_bytes(response.raise_for_status().content)
        self.missing, self.answers = [], []
        return True

    def _path(self, body: dict) -> Path:
        return self.folder / f"{hashlib.sha256(json.dumps(body).encode()).hexdigest()[:24]}.json"
