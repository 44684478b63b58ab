"""A process on a site's database, for what no page offers. It answers one call a line."""

import json
import sys
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.utils import timezone

from chat import recall
from chat.actions import reading
from chat.compaction import summary_jobs
from chat.models import Compaction, ImportJob, Message, SummaryJob
from chat.replies import titles, upkeep
from chat.transfer import jobs
from knowledge.models import File
from project.celery import app


def sessions(count):
    """The cookies of as many new users."""
    clients = [Client() for _ in range(count)]
    for client in clients:
        client.force_login(User.objects.create_user(uuid4().hex))
    return [{name: cookie.value for name, cookie in each.cookies.items()} for each in clients]


def at_work():
    """What some process is in the middle of."""
    kinds = {"reply": Message, "summary": SummaryJob, "file": File, "import": ImportJob}
    return [kind for kind, model in kinds.items() if _held(model).exists()]


def deliver_again(name, chat):
    """Through Redis. The embedded broker is out of reach, so there this process runs the task."""
    app.conf.task_always_eager = not settings.SCALED
    task, *arguments = {
        "write_pieces": (summary_jobs.write_pieces, chat),
        "name_chat": (titles.name_chat, chat),
        "after_reply": (upkeep.after_reply, chat, "en"),
        "index_chat": (recall.index_chat, chat),
        "read_file": (reading.read_file, File.objects.only("pk").latest("pk").pk),
        "run_import": (jobs.run_import, ImportJob.objects.latest("pk").pk),
    }[name]
    task.delay(*arguments)


def empty_log():
    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def compactions():
    written = Compaction.objects.filter(summary__written=True)
    return {"all": Compaction.objects.count(), "written": written.count()}


def _held(model):
    return model.objects.filter(lease_until__gt=timezone.now())


def serve():
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            print(json.dumps(globals()[name](*arguments)), flush=True)
        finally:
            connection.close()
