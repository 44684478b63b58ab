"""Chromium in front of a real server, which is the `longthread` command in a child process.

The server uses the test database, so `owner`, `chat` and the ORM work here as in any test.

    page        a tab signed in as the owner, at no address yet; addresses may be relative
    new_page()  another tab of the same browser
    visitor()   a tab of another browser, signed out; or visitor(member, locale="fr")
    model       the scripted model that the server talks to
    server      .url, .restart(), .stop(), .start(), .run("import", path), .log
    console     the errors that pages logged. Any that is left in it fails the test

A test that needs other settings starts its own `tests.support.processes.Server`, and opens
`server.first_link` with `visitor()`.
"""

import os
import re
import shutil

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from chat import connections
from chat.models import LanguageModel
from tests.scripted import ScriptedModel
from tests.support.processes import Server, free_port

# Refusals, and a server that a test has stopped.
EXPECTED = re.compile(r"\b(413|422|429)\b|ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection")
PATIENCE = 20_000
WINDOW = 4096

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Browser tests need chromium on PATH.")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def model_port():
    return free_port()


@pytest.fixture(scope="package")
def shared_server(browser, django_db_setup, model_port):
    host = settings.DATABASE_URL.rpartition("/")[0]
    with Server(
        settings.HOME,
        DATABASE_URL=host and f"{host}/{connection.settings_dict['NAME']}",
        LONGTHREAD_MODEL_URL=f"http://127.0.0.1:{model_port}/v1",
        LONGTHREAD_MODEL=ScriptedModel.name,
        LONGTHREAD_WINDOW=str(WINDOW),
    ) as server:
        yield server


@pytest.fixture
def server(shared_server, db, model):
    shared_server.log.clear()
    yield shared_server
    print("".join(shared_server.log))  # pytest shows it if the test fails
    if shared_server.process.poll() is not None:
        shared_server.start()


@pytest.fixture
def model(browser, db, settings, model_port):
    with ScriptedModel(WINDOW, model_port) as model:

        def resize(window):
            model.window = window
            row = LanguageModel.objects.filter(pk=connections.startup_model().pk)
            row.update(window_override=window)

        model.resize = resize
        settings.MODEL_URL, settings.MODEL, settings.WINDOW = model.url, model.name, WINDOW
        yield model
    assert not model.violations


@pytest.fixture
def console():
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def visitor(browser, server, console):
    contexts = []

    def note(message):
        if message.type == "error" and not EXPECTED.search(message.text):
            console.append(f"{message.text} ({message.location['url']})")

    def visitor(user=None, **options):
        options = {"base_url": server.url, "viewport": {"width": 1280, "height": 800}} | options
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", note)  # Chromium reports breaches of the security policy here too.
        context.on("weberror", lambda problem: console.append(str(problem.error)))
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": server.url}
            context.add_cookies([cookie])
        return context.new_page()

    yield visitor
    for context in contexts:
        context.close()


@pytest.fixture
def owner(browser, db, django_user_model):
    """The server makes one as it starts."""
    users = django_user_model.objects
    return users.filter(username="owner").first() or users.create_superuser("owner")


@pytest.fixture
def page(visitor, owner):
    return visitor(owner)


@pytest.fixture
def new_page(page):
    return page.context.new_page
