"""Longthread on its default settings. This process shares its database, to set chats up."""

import asyncio
import os
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from websockets.asyncio.client import connect

from benchmarks import library
from benchmarks.speed.app import App
from benchmarks.speed.crowd import LAST
from chat.actions import conversations
from chat.models import Compaction
from chat.state import transcripts
from project.accounts.actions import owner

CSRF = "a" * 32


class Longthread(App):
    name = "Longthread"
    composer = "#draft"
    reply_text, once_finished = ".assistant > .text", ":not(.running)"

    def __init__(self, venv, model):
        super().__init__(venv, model)
        self.home = settings.HOME
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("PYTHON")
        }
        self.cookies, self.storage = _session(owner()), {}
        self.client.cookies.update(self.cookies)

    def command(self):
        return [self.venv / "bin/longthread", "--no-browser"]

    def set_up(self):
        self.crowd = []

    def chat(self, length):
        return library.of_length(length).get_absolute_url()

    def compactions(self, chat_id):
        return Compaction.objects.filter(conversation=chat_id).count()

    def nearly_full(self):
        return [chat.get_absolute_url() for chat in library.nearly_full()]

    def fill(self, path, leaving):
        """Up to `leaving` tokens short of the threshold."""
        [chat] = [chat for chat in library.nearly_full() if chat.get_absolute_url() == path]
        while (state := transcripts.context_state(chat)).size < state.budget.shorten_at - leaving:
            library.extend(chat, 2)

    @asynccontextmanager
    async def speaker(self, number):
        """A user with a chat and a tab of their own. Words are timed at the socket."""
        if number == len(self.crowd):
            user = User.objects.create_user(f"user{number}")
            self.crowd.append((_session(user), conversations.start(user)))
        cookies, chat = self.crowd[number]
        cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        headers = {"Cookie": cookie, "X-CSRFToken": CSRF}
        address = f"ws://127.0.0.1:{self.port}/ws/chat/{chat.pk}/"

        async def speak(question):
            form = {"text": question, "send_id": uuid4().hex}
            sending = asyncio.create_task(client.post(f"/chat/{chat.pk}/send/", data=form))
            html = ""
            while LAST not in html:
                yield (html := await socket.recv())
            (await sending).raise_for_status()

        async with (
            httpx.AsyncClient(
                base_url=self.url, headers=headers, timeout=60, verify=False
            ) as client,
            connect(address, origin=self.url, additional_headers=headers, max_queue=None) as socket,
        ):
            yield speak


def _session(user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    return {name: client.cookies[name].value, settings.CSRF_COOKIE_NAME: CSRF}
