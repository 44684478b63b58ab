import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.utils import translation

from chat.runtime import loop, threads
from chat.runtime.threads import Urgency, in_turn


@pytest.fixture
def run(db, monkeypatch):
    """Runs a scene, which starts pieces of work. No piece is ever slow unless a test says so."""
    monkeypatch.setattr(threads, "AT_ONCE", 1)
    monkeypatch.setattr(threads, "TURN_SECONDS", 60)
    with ThreadPoolExecutor(4) as pool:

        def start(urgency, work):
            return asyncio.create_task(in_turn(pool, urgency, work))

        yield lambda scene: loop.submit(scene(start)).result(timeout=20)


def test_a_first_word_goes_ahead_of_requests_and_those_ahead_of_panels(run):
    done = []
    asked = {
        "begun": Urgency.SURROUNDINGS,
        "panel": Urgency.SURROUNDINGS,
        "request": Urgency.ORDINARY,
        "next request": Urgency.ORDINARY,
        "word": Urgency.FIRST_WORD,
    }

    async def scene(start):
        await asyncio.gather(*(start(asked[name], partial(done.append, name)) for name in asked))

    run(scene)
    assert done == ["begun", "word", "request", "next request", "panel"]


def test_what_has_waited_its_time_is_overtaken_no_more(run):
    done, held = [], threading.Event()

    async def scene(start):
        pieces = [start(Urgency.ORDINARY, held.wait)]
        pieces.append(start(Urgency.ORDINARY, partial(done.append, "request")))
        await asyncio.sleep(Urgency.ORDINARY + 0.05)
        pieces.append(start(Urgency.FIRST_WORD, partial(done.append, "word")))
        await asyncio.sleep(0)
        held.set()
        await asyncio.gather(*pieces)

    run(scene)
    assert done == ["request", "word"]


def test_blocked_work_does_not_hold_up_the_rest(run, monkeypatch):
    monkeypatch.setattr(threads, "TURN_SECONDS", 0.01)
    freed = threading.Event()

    async def scene(start):
        blocked = start(Urgency.FIRST_WORD, partial(freed.wait, 10))
        await start(Urgency.SURROUNDINGS, freed.set)
        return await blocked

    assert run(scene) is True


def test_work_that_fails_or_is_called_off_gives_up_its_turn(run):
    done = []

    async def scene(start):
        failing = start(Urgency.ORDINARY, lambda: 1 / 0)
        unwanted = start(Urgency.ORDINARY, partial(done.append, "unwanted"))
        wanted = start(Urgency.ORDINARY, partial(done.append, "wanted"))
        await asyncio.sleep(0)
        unwanted.cancel()
        await wanted
        return failing.exception()

    assert isinstance(run(scene), ZeroDivisionError)
    assert done == ["wanted"]


def test_work_keeps_the_language_of_whoever_asked_for_it(run):
    async def scene(start):
        with translation.override("fr"):
            return await start(Urgency.ORDINARY, translation.get_language)

    assert run(scene) == "fr"
