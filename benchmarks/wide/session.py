from functools import partial

from django.test import Client
from django.urls import reverse

from benchmarks import library, texts
from chat import recall
from chat.web.pages import timeline
from chat.web.pages.tab import Tab, View
from project.celery import app
from tests.support.talking import ask, settle


class Session:
    """The owner in one chat. Work that a view leaves to the worker is queued, and not timed."""

    def __init__(self, length):
        self.chat = library.of_length(length)
        self.client = Client(SERVER_NAME="localhost")
        self.client.force_login(self.chat.owner)
        self.tab = Tab(self.chat.pk, View(first=timeline.latest(self.chat).older))

    def __enter__(self):
        ask(self.chat, texts.message(0))
        recall.index(self.chat)
        app.conf.task_always_eager = False
        return self

    def __exit__(self, *error):
        settle()
        app.conf.task_always_eager = True

    def get(self, name, *arguments, **query):
        return partial(_request, self.client.get, reverse(name, args=arguments), query)

    def post(self, name, *arguments, **form):
        return partial(_request, self.client.post, reverse(name, args=arguments), form)


def _request(method, *arguments):
    response = method(*arguments)
    assert response.status_code < 400, response.text
