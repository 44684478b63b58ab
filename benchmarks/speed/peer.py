"""Open WebUI with its compaction on, at its own threshold, and everything outbound off."""

import json
import os
import secrets
import time
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx
from websockets.asyncio.client import connect

from benchmarks import texts
from benchmarks.speed import crowd
from benchmarks.speed.app import App

THRESHOLD = 80_000
# Socket.IO's packet types
PING, PONG, CONNECT, EVENT, ACKNOWLEDGEMENT = "2", "3", "40", "42", "43"


class OpenWebUI(App):
    name = "Open WebUI"
    composer = "#chat-input"
    reply_text, once_finished = "#response-content-container", " .copy-response-button"

    def __init__(self, venv, model, home, **settings):
        super().__init__(venv, model)
        self.home = home
        self.environment = {
            "DATA_DIR": str(home),
            "HOME": str(home),
            "PATH": os.defpath,
            "WEBUI_SECRET_KEY": secrets.token_hex(),
            "ENABLE_CONTEXT_COMPACTION": "true",
            "BYPASS_MODEL_ACCESS_CONTROL": "true",  # Or only the owner could use the model.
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
            **settings,
        }

    def command(self):
        return [self.venv / "bin/open-webui", "serve"]

    def set_up(self):
        self.crowd = []
        token = self._post("auths/signup", _account("owner"))["token"]
        self.cookies = self.storage = {"token": token}
        self.client.headers["Authorization"] = f"Bearer {token}"
        self._post("users/user/settings/update", {"ui": {"showChangelog": False}})

    def chat(self, length):
        return f"/c/{self._import(length)['id']}"

    def compactions(self, chat_id):
        history = self.client.get(f"/api/v1/chats/{chat_id}").json()["chat"]["history"]
        return sum("contextSummary" in message for message in history["messages"].values())

    def nearly_full(self):
        """A few turns short of its threshold, as it estimates tokens."""
        length = size = 0
        while size < THRESHOLD - 1_000 or length % 2:
            size += 4 + len(texts.message(length)) // 4
            length += 1
        return [self.chat(length) for _ in range(5)]

    def fill(self, path, leaving):
        """It prepares nothing ahead, so its chats start as full as they need to be."""

    @asynccontextmanager
    async def speaker(self, number):
        """A user with a stored chat and a socket of their own, who sends what the page sends.

        The page also asks for follow-up questions and reloads its list. That is left out.
        """
        while len(self.crowd) < crowd.SIZE:  # All at once, or the first sockets would time out.
            account = _account(f"user{len(self.crowd)}") | {"role": "user"}
            token = self._post("auths/add", account)["token"]
            self.crowd.append((token, self._import(2, token)))
        token, chat = self.crowd[number]
        headers = {"Authorization": f"Bearer {token}"}
        address = f"ws://127.0.0.1:{self.port}/ws/socket.io/?EIO=4&transport=websocket"

        async def speak(question):
            body = self._question(chat, question) | {"session_id": session}
            (await client.post("/api/chat/completions", json=body)).raise_for_status()
            chat["last"], event = body["message_ids"][0]["message_id"], ""
            while '"done":true' not in event:
                event = await socket.recv()
                if event == PING:
                    await socket.send(PONG)
                elif ':completion"' in event:
                    yield event

        async with (
            httpx.AsyncClient(
                base_url=self.url, headers=headers, timeout=60, verify=False
            ) as client,
            connect(address, origin=self.url, max_queue=None) as socket,
        ):
            session = await _join(socket, token, chat["id"])
            yield speak

    def _question(self, chat, text):
        parent, question, reply = chat["last"], str(uuid4()), str(uuid4())
        message = {"id": question, "parentId": parent, "childrenIds": [reply], "role": "user"}
        return {
            "stream": True,
            "model": self.model.name,
            "chat_id": chat["id"],
            "parent_id": parent,
            "message_ids": [{"model_id": self.model.name, "message_id": reply}],
            "user_message": message | {"content": text, "timestamp": int(time.time())},
        }

    def _import(self, length, token=None):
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
        [stored] = self._post("chats/import", {"chats": [{"chat": chat}]}, token)
        return {"id": stored["id"], "last": ids[-1]}

    def _post(self, path, body, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self.client.post(f"/api/v1/{path}", json=body, headers=headers)
        return response.raise_for_status().json()


def _account(name):
    return {"name": name, "email": f"{name}@example.com", "password": secrets.token_hex()}


async def _join(socket, token, chat):
    """Sign in over Socket.IO and open the chat. Returns the session's id."""
    await socket.recv()
    await socket.send(CONNECT + json.dumps({"token": token}))
    session = json.loads((await socket.recv()).removeprefix(CONNECT))["sid"]
    for event in (
        ["user-join", {"auth": {"token": token}}],
        ["events:chat", {"chat_id": chat, "data": {"type": "join"}}],
    ):
        await socket.send(f"{EVENT}0{json.dumps(event)}")
        while not (await socket.recv()).startswith(ACKNOWLEDGEMENT):
            pass
    return session
