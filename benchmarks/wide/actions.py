"""What users do, at the usual size times `scale`."""

import io
import json
import subprocess
from dataclasses import replace
from functools import partial
from itertools import cycle
from unittest.mock import patch
from uuid import uuid4

from django.conf import settings
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks import library, texts
from benchmarks.wide.costs import once, repeated
from benchmarks.wide.session import Session
from chat import connections
from chat.actions import messages, reading
from chat.transfer import exporting
from chat.transfer.importing import Import
from chat.web.pages import markdown
from chat.web.pages.tab import Growth
from tests.support.processes import COMMAND

MESSAGES, PAGES, REPLY_WORDS = 5_000, 200, 1_800
FRAME_CHARACTERS = 20


def costs(scale):
    with Session(MESSAGES * scale) as session:
        for part in (_reading, _streaming, _commands, _moving, _changing):
            yield from part(session, scale)


def _reading(session, scale):
    chat = session.chat
    reply, marker = chat.branch().last(), chat.markers().last()
    summary = marker.summary
    yield "Open the chat", repeated(session.get("chat", chat.pk))
    yield "Scroll far back", repeated(session.get("older", chat.pk, 100))
    yield "Jump to a source", repeated(session.get("message", chat.pk, 100))
    yield "Redraw the panel and meter", repeated(session.tab.context)
    yield "The outline", repeated(session.get("outline", chat.pk))
    yield "Find a word that every message has", repeated(session.get("find", chat.pk, q="the"))
    yield "The whole summary", repeated(session.get("summary", chat.pk))
    yield "Open a marker", repeated(session.get("marker", marker.pk))
    yield "Not in the summary", repeated(session.get("omissions", summary.pk, summary.end))
    yield "Recalled messages", repeated(session.get("recalled", reply.pk))
    yield "What the model saw", repeated(session.get("receipt", reply.pk))
    lists = [
        session.get(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for model in admin.site._registry
    ]
    yield "The slowest admin list", max(map(repeated, lists))


def _streaming(session, scale):
    paragraphs = range(REPLY_WORDS * scale // texts.WORDS)
    text, tab = "\n\n".join(texts.message(2 * n + 1) for n in paragraphs), session.tab
    frames = sorted(
        once(partial(tab.growth, [Growth(0, "text", at, text[at : at + FRAME_CHARACTERS])]))
        for at in range(0, len(text), FRAME_CHARACTERS)
    )
    yield "A long reply: a frame (99th percentile)", frames[len(frames) * 99 // 100]
    yield "A long reply: drawn whole at its end", once(lambda: markdown.render(text))


def _commands(session, scale):
    yield "`longthread link`", _command("link")
    yield "`longthread context`", _command("context", session.chat.pk)
    yield "`longthread export`", _command("export", session.chat.pk)
    yield "`longthread backup`", _command("backup", settings.HOME / f"backup{scale}")


def _command(*arguments):
    """Its queries are another process's, and are not counted."""
    command, question = [*COMMAND, *map(str, arguments)], texts.message(0).encode()
    cost = once(lambda: subprocess.run(command, input=question, capture_output=True, check=True))
    return replace(cost, queries=0)


def _moving(session, scale):
    chat = session.chat
    yield "Export", once(lambda: sum(map(len, exporting.export(chat, "json"))))
    said = [
        {"role": role, "content": text} for role, text in chat.branch().values_list("role", "text")
    ]
    plain = io.BytesIO(json.dumps({"title": f"Copy {scale}", "messages": said}).encode())
    yield "Import, before indexing", once(lambda: list(Import(chat.owner, plain).chats()))
    copy = chat.owner.conversations.get(title=f"Copy {scale}")
    yield "`longthread compact`, never compacted before", _command("compact", copy.pk)
    other = library.start("Files")
    upload = SimpleUploadedFile("report.pdf", texts.report(PAGES * scale))
    yield "Upload a PDF", once(session.post("upload", other.pk, file=upload))
    yield "Read that PDF", once(partial(reading.read_file, other.knowledge.files.get().pk))


def _changing(session, scale):
    chat = session.chat
    first, reply = chat.branch().first(), chat.branch().last()
    yield "Pin", once(session.post("pin-message", reply.pk))
    model = connections.startup_model()
    other, _ = model.connection.language_models.get_or_create(name="other")
    choices = cycle([other.pk, model.pk])
    yield (
        "Switch model",
        repeated(lambda: session.post("pick-model", chat.pk, model=next(choices))()),
    )
    session.post("pick-model", chat.pk, model=model.pk)()
    with patch("chat.replies.runner.start"):
        yield "Regenerate", once(session.post("regenerate", reply.pk))
        messages.stop(chat)
        yield "Switch branch, near the end", once(session.post("switch-branch", reply.pk))
        edit = session.post("edit", first.pk, text="Let us start again.", send_id=uuid4())
        yield "Edit the first message", once(edit)
        messages.stop(chat)
        yield "Switch branch, at the first message", once(session.post("switch-branch", first.pk))
    yield "Strike a statement", once(session.post("strike", chat.markers().last().summary_id, 0))
    yield "Continue in a new chat", once(session.post("continue-in-new-chat", chat.pk))
    yield "`/compact`", once(session.post("compact", chat.pk))
    yield "Forget an old message", once(session.post("forget", chat.branch().get(depth=100).pk))
    yield "`/clear`", once(session.post("clear", chat.pk))
