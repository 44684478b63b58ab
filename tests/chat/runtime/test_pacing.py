import asyncio
import threading
from contextlib import ExitStack

import pytest

from chat.runtime import events, loop, pacing
from chat.runtime.threads import in_database
from tests.scripted import Reply
from tests.support.talking import ask


def frame_seconds(streams=0, jobs=0, delay=0):
    async def while_busy():
        free = threading.Event()
        waiting = [asyncio.create_task(in_database(free.wait)) for _ in range(jobs)]
        await asyncio.sleep(0)
        with ExitStack() as stack:
            for _ in range(streams):
                stack.enter_context(pacing.streaming())
            seconds = pacing.frame_seconds(delay)
        free.set()
        await asyncio.gather(*waiting)
        return seconds

    return loop.run(while_busy())


@pytest.mark.parametrize(
    ("streams", "jobs", "seconds"), [(1, 1, 0.05), (100, 0, 1), (10, 30, 1), (1_000, 0, 3)]
)
def test_frames_grow_longer_with_the_streams_and_the_work_that_waits(db, streams, jobs, seconds):
    assert frame_seconds(streams, jobs) == seconds
    assert frame_seconds() == pacing.SHORTEST_SECONDS


def test_frames_grow_longer_when_publishing_is_slow(db):
    assert frame_seconds(delay=0.25) == 1


def test_a_busy_process_sends_the_first_word_at_once_and_loses_no_other(model, chat, monkeypatch):
    async def push(chat, reply, field, at, text):
        pushed.append(text)
        shown.set()

    pushed, shown = [], threading.Event()
    monkeypatch.setattr(events, "reply_grew", push)
    monkeypatch.setattr(pacing, "frame_seconds", lambda delay=0: 600)
    monkeypatch.setattr(pacing, "SHORTEST_SECONDS", 599.9)  # so that it reads again soon
    model.script(Reply("At", until=shown, rest=" nine, from the north pier.", pace=0.01))
    assert ask(chat, "When?").text == "At nine, from the north pier."
    assert pushed == ["At"]
