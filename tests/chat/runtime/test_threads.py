import asyncio
import threading
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.utils import translation

from chat.runtime import loop, threads
from chat.runtime.threads import Priority, in_database


@pytest.fixture(autouse=True)
def clock(db, monkeypatch):
    """Time stands still, and no job counts as slow, unless a test says so."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(threads, "time", clock)
    monkeypatch.setattr(threads, "AT_ONCE", 1)
    monkeypatch.setattr(threads, "SLOW_SECONDS", 600)
    monkeypatch.setattr(threads, "RETRY_SECONDS", 0)
    return clock


async def queued(job, *args, priority=Priority.ORDINARY):
    task = asyncio.create_task(in_database(job, *args, priority=priority))
    await asyncio.sleep(0)
    return task


def order_of(jobs, clock):
    """The order in which `(name, priority, arrival)` jobs run, once a busy thread is free."""
    done, free = [], threading.Event()

    async def scene():
        tasks = [await queued(free.wait)]
        for name, priority, clock.now in jobs:
            tasks.append(await queued(done.append, name, priority=priority))
        free.set()
        await asyncio.gather(*tasks)

    loop.run(scene())
    return done


def test_a_first_word_goes_ahead_of_requests_and_those_ahead_of_panels(clock):
    jobs = [
        ("panel", Priority.SURROUNDINGS, 0),
        ("request", Priority.ORDINARY, 0),
        ("next request", Priority.ORDINARY, 0),
        ("word", Priority.FIRST_WORD, 0),
    ]
    assert order_of(jobs, clock) == ["word", "request", "next request", "panel"]


def test_only_a_lease_overtakes_what_has_waited_its_time(clock):
    jobs = [
        ("panel", Priority.SURROUNDINGS, 0),
        ("word", Priority.FIRST_WORD, 60),
        ("lease", Priority.LEASE, 60),
    ]
    assert order_of(jobs, clock) == ["lease", "panel", "word"]


def test_a_blocked_job_does_not_hold_up_the_rest(monkeypatch):
    monkeypatch.setattr(threads, "SLOW_SECONDS", 0)
    freed = threading.Event()

    async def scene():
        blocked = await queued(freed.wait, 60)
        await in_database(freed.set)
        return await blocked

    assert loop.run(scene()) is True


def test_a_job_that_fails_or_is_cancelled_gives_up_its_place():
    done, free = [], threading.Event()

    async def scene():
        failing = await queued(lambda: free.wait() / 0)
        unwanted = await queued(done.append, "unwanted")
        wanted = await queued(done.append, "wanted")
        unwanted.cancel()
        free.set()
        await wanted
        return failing.exception()

    assert isinstance(loop.run(scene()), ZeroDivisionError)
    assert done == ["wanted"]


def test_a_job_keeps_the_language_of_whoever_asked_for_it():
    async def scene():
        with translation.override("fr"):
            return await in_database(translation.get_language)

    assert loop.run(scene()) == "fr"


def test_an_outage_is_waited_out_and_logged_once(caplog):
    job = Mock(side_effect=[OperationalError("away"), OperationalError("away"), "stored"])
    assert loop.run(in_database(job)) == "stored"
    assert caplog.messages == ["Waiting for the database: away"]


def test_an_outage_that_does_not_end_is_raised(clock):
    def job():
        clock.now += 100
        raise OperationalError

    with pytest.raises(OperationalError):
        loop.run(in_database(job))
    assert clock.now == 100 + threads.LONGEST_OUTAGE_SECONDS
