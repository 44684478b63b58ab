"""What users do, through the views. Work that a view leaves to the worker is queued, not timed."""

import io
import json
import subprocess
import textwrap
from functools import partial
from itertools import cycle
from unittest.mock import patch
from uuid import uuid4

from django.conf import settings
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from benchmarks import library, texts
from benchmarks.wide.costs import once, repeated
from chat import connections
from chat.actions import files, messages
from chat.pages import markdown
from chat.pages.tab import Growth, Tab
from chat.transfer import exporting
from chat.transfer.importing import Import
from project.celery import app
from tests.support.processes import COMMAND
from tests.support.samples import pdf
from tests.support.talking import ask, settle

MESSAGES, PAGES, REPLY_WORDS = 5_000, 200, 1_800
FRAME_CHARACTERS = 20


class Session:
    def __init__(self, scale):
        self.scale = scale
        self.chat = library.of_length(MESSAGES * scale)
        self.client = Client(SERVER_NAME="localhost")
        self.client.force_login(self.chat.owner)

    def costs(self):
        ask(self.chat, texts.message(0))
        app.conf.task_always_eager = False
        for part in (self.reading, self.streaming, self.commands, self.moving, self.changing):
            yield from part()
        app.conf.task_always_eager = True

    def get(self, name, *arguments):
        return partial(self._request, self.client.get, reverse(name, args=arguments))

    def post(self, name, *arguments, **form):
        return partial(self._request, self.client.post, reverse(name, args=arguments), form)

    def reading(self):
        chat, tab = self.chat, Tab(self.chat.pk)
        reply, marker = chat.branch().last(), chat.markers().last()
        summary = marker.summary
        yield "Open the chat", repeated(self.get("chat", chat.pk))
        yield "Scroll far back", repeated(self.get("older", chat.pk, 100))
        yield "Jump to a source", repeated(self.get("message", chat.pk, 100))
        yield "Redraw the panel and meter", repeated(tab.context)
        yield "Open a marker", repeated(self.get("marker", marker.pk))
        yield "Not in the summary", repeated(self.get("omissions", summary.pk, summary.end))
        yield "Recalled messages", repeated(self.get("recalled", reply.pk))
        yield "What the model saw", repeated(self.get("receipt", reply.pk))
        lists = [
            self.get(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
            for model in admin.site._registry
        ]
        yield "The slowest admin list", max(map(repeated, lists))

    def streaming(self):
        paragraphs = range(REPLY_WORDS * self.scale // texts.WORDS)
        text, tab = "\n\n".join(texts.message(2 * n + 1) for n in paragraphs), Tab(self.chat.pk)
        frames = sorted(
            once(partial(tab.growth, [Growth(0, "text", at, text[at : at + FRAME_CHARACTERS])]))
            for at in range(0, len(text), FRAME_CHARACTERS)
        )
        yield "A long reply: a frame (99th percentile)", frames[len(frames) * 99 // 100]
        yield "A long reply: drawn whole at its end", once(lambda: markdown.render(text))

    def commands(self):
        def run(*arguments):
            command = [*COMMAND, *map(str, arguments)]
            question = texts.message(0).encode()
            return partial(subprocess.run, command, input=question, capture_output=True, check=True)

        yield "`longthread link`", once(run("link"))
        yield "`longthread context`", once(run("context", self.chat.pk))
        yield "`longthread export`", once(run("export", self.chat.pk))
        yield "`longthread backup`", once(run("backup", settings.HOME / f"backup{self.scale}"))

    def moving(self):
        chat = self.chat
        yield "Export", once(lambda: sum(map(len, exporting.export(chat, "json"))))
        said = [
            {"role": role, "content": text}
            for role, text in chat.branch().values_list("role", "text")
        ]
        plain = io.BytesIO(json.dumps({"title": f"Copy {self.scale}", "messages": said}).encode())
        yield "Import, before indexing", once(lambda: list(Import(chat.owner, plain).chats()))
        other = library.start("Files")
        upload = SimpleUploadedFile("report.pdf", report(PAGES * self.scale))
        yield "Upload a PDF", once(self.post("upload", other.pk, file=upload))
        yield "Read that PDF", once(partial(files.read_file, other.knowledge.files.get().pk))

    def changing(self):
        chat = self.chat
        first, reply = chat.branch().first(), chat.branch().last()
        yield "Pin", once(self.post("pin-message", reply.pk))
        model = connections.startup_model()
        other, _ = model.connection.language_models.get_or_create(name="other")
        choices = cycle([other.pk, model.pk])
        yield (
            "Switch model",
            repeated(lambda: self.post("pick-model", chat.pk, model=next(choices))()),
        )
        self.post("pick-model", chat.pk, model=model.pk)()
        with patch("chat.replies.runner.start"):
            yield "Regenerate", once(self.post("regenerate", reply.pk))
            messages.stop(chat)
            yield "Switch branch, near the end", once(self.post("switch-branch", reply.pk))
            edit = self.post("edit", first.pk, text="Let us start again.", send_id=uuid4())
            yield "Edit the first message", once(edit)
            messages.stop(chat)
            yield "Switch branch, at the first message", once(self.post("switch-branch", first.pk))
        yield "Strike a statement", once(self.post("strike", chat.markers().last().summary_id, 0))
        yield "Continue in a new chat", once(self.post("continue-in-new-chat", chat.pk))
        yield "`/compact`", once(self.post("compact", chat.pk))
        yield "Forget an old message", once(self.post("forget", chat.branch().get(depth=100).pk))
        yield "`/clear`", once(self.post("clear", chat.pk))
        settle()

    def _request(self, method, *arguments):
        response = method(*arguments)
        assert response.status_code < 400, response.text


def report(pages):
    """A PDF with 500 words on each page."""
    return pdf(*(textwrap.fill(texts.prose(500, page), 110) for page in range(pages)))
