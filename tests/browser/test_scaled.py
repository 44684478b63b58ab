"""Two web processes and a worker, on real PostgreSQL and Redis, as docker-compose.yml runs them."""

import threading
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.chatting import composer, send
from tests.scripted import Reply
from tests.support.processes import Server, eventually
from tests.support.services import Postgres, Redis


@pytest.fixture
def cluster(tmp_path, model):
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        shared = {
            "DATABASE_URL": postgres.url(),
            "REDIS_URL": redis.url,
            "LONGTHREAD_SECRET_KEY": "the one key that all the processes share",
        }
        # A data folder each, as on three machines.
        one, two, three = (Server(tmp_path / name, model, **shared) for name in "123")
        worker = stack.enter_context(three.spawn("worker", "--heartbeat", tmp_path / "beat"))
        stack.callback(lambda: print(worker.stdout.read(), *one.log, *two.log))
        stack.callback(worker.terminate)
        stack.enter_context(one)
        stack.enter_context(two)
        eventually((tmp_path / "beat").exists)
        yield one, two, postgres, redis


def say(page, text):
    send(page, text)
    expect(composer(page)).to_be_empty()


def test_a_chat_goes_on_across_processes_and_through_restarts(cluster, visitor, model):
    one, two, postgres, redis = cluster
    here = visitor()
    here.goto(one.first_link)
    there = here.context.new_page()
    there.goto(here.url.replace(one.url, two.url))

    # Streamed by one process, and shown by the other.
    go_on = threading.Event()
    model.script(Reply("The ferry leaves", until=go_on, rest=" at nine."))
    say(here, "When do we sail? " + "Think of the tides and the wind. " * 60)
    expect(there.get_by_text("The ferry leaves")).to_be_visible()
    go_on.set()
    expect(there.get_by_text("The ferry leaves at nine.")).to_be_visible()
    # Only the worker names chats.
    expect(there.get_by_role("link", name="A scripted chat")).to_be_visible()

    redis.stop()
    assert httpx.get(f"{one.url}/health/").json() == {"database": "ok", "redis": "down"}
    model.script("From the north pier.")
    say(here, "From where?")
    eventually(lambda: "From the north pier." in here.request.get(here.url).text())
    say(here, "/compact")
    redis.start()
    for page in (here, there):
        expect(page.get_by_text("From the north pier.").first).to_be_attached()
    # Its task was lost with Redis, and the sweep has found it.
    expect(there.get_by_text("Chat shortened to continue").first).to_be_visible(timeout=40_000)
    assert model.summaries
    for page in (here, there):  # Or the marker would be loading when PostgreSQL stops.
        expect(page.locator(".marker-figures")).to_be_attached()

    postgres.stop()
    postgres.start()
    eventually(lambda: httpx.get(f"{two.url}/health/", timeout=30).is_success)
    model.script("Twelve euros.")
    say(there, "How much is it?")
    expect(here.get_by_text("Twelve euros.")).to_be_visible()
    assert "ferry" not in "".join(one.log + two.log)
