"""Open WebUI with its compaction on, at its own threshold, and everything outbound off."""

import os
import secrets
import time
from uuid import uuid4

from benchmarks import texts
from benchmarks.speed.app import App
from benchmarks.speed.crowd import api_speaker

THRESHOLD = 80_000


class OpenWebUI(App):
    name = "Open WebUI"
    composer = "#chat-input"

    def __init__(self, venv, model, home):
        super().__init__(venv, model)
        self.home = home
        self.environment = {
            "DATA_DIR": str(home),
            "HOME": str(home),
            "PATH": os.defpath,
            "WEBUI_SECRET_KEY": secrets.token_hex(),
            "ENABLE_CONTEXT_COMPACTION": "true",
            "OFFLINE_MODE": "true",
            "HF_HUB_OFFLINE": "1",
            "DO_NOT_TRACK": "true",
            "ENABLE_VERSION_UPDATE_CHECK": "false",
            "ANONYMIZED_TELEMETRY": "false",
            "ENABLE_COMMUNITY_SHARING": "false",
            "ENABLE_OLLAMA_API": "false",
            "RAG_EMBEDDING_ENGINE": "openai",
            "OPENAI_API_BASE_URL": model.url,
            "RAG_OPENAI_API_BASE_URL": model.url,
            "OLLAMA_BASE_URL": model.root,  # Unset, it probes local ports.
        }

    def command(self):
        return [self.venv / "bin/open-webui", "serve"]

    def set_up(self):
        account = {"name": "Owner", "email": "owner@example.com", "password": secrets.token_hex()}
        token = self._post("auths/signup", account)["token"]
        self.cookies = self.storage = {"token": token}
        self.client.headers["Authorization"] = f"Bearer {token}"
        self._post("users/user/settings/update", {"ui": {"showChangelog": False}})

    def chat(self, length):
        ids, now = [str(uuid4()) for _ in range(length)], int(time.time())
        messages = {
            id: {
                "id": id,
                "parentId": ids[depth - 1] if depth else None,
                "childrenIds": ids[depth + 1 : depth + 2],
                "role": ("user", "assistant")[depth % 2],
                "content": texts.message(depth),
                "timestamp": now - length + depth,
                **({"model": self.model.name, "done": True} if depth % 2 else {}),
            }
            for depth, id in enumerate(ids)
        }
        history = {"messages": messages, "currentId": ids[-1]}
        chat = {"title": f"{length} messages", "models": [self.model.name], "history": history}
        [stored] = self._post("chats/import", {"chats": [{"chat": chat}]})
        return f"/c/{stored['id']}"

    def nearly_full(self):
        """A few turns short of its threshold, as it estimates tokens."""
        length = size = 0
        while size < THRESHOLD - 1_000 or length % 2:
            size += 4 + len(texts.message(length)) // 4
            length += 1
        return [self.chat(length) for _ in range(5)]

    def fill(self, path, leaving):
        """It prepares nothing ahead, so its chats start as full as they need to be."""

    def speaker(self, number):
        """Through its API, which saves nothing."""
        headers = {"Authorization": self.client.headers["Authorization"]}
        return api_speaker(f"{self.url}/api", self.model, headers)

    def _post(self, path, body):
        return self.client.post(f"/api/v1/{path}", json=body).raise_for_status().json()
