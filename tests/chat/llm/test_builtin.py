"""The real starter model, on llama.cpp's real server."""

import os
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from itertools import cycle

import pytest

from chat import connections, llm
from chat.llm import ModelError, TooLong, builtin, discovery
from chat.llm.builtin import MAIN, STARTER, conversion, hub, libraries, process
from chat.llm.builtin.downloads import Downloads
from chat.llm.values import ChatMessage, Endpoint, Request, Text
from chat.models import Conversation
from chat.runtime import loop

BUILTIN = Endpoint("builtin", "", STARTER.name, STARTER.window)
NEW_CHAT = Conversation()


def complete(endpoint, question, max_tokens=12):
    return loop.run(llm.complete(endpoint, Request((ChatMessage("user", question),), max_tokens)))


@pytest.fixture
def empty_cache(settings, tmp_path):
    settings.MODEL_CACHE = tmp_path


@pytest.fixture
def llama(starter):
    """The built-in server, taken for any other that the owner might connect."""
    return replace(loop.run(builtin.running(BUILTIN)), provider="compatible")


def test_the_converted_starter_speaks_sense(starter):
    answers = (complete(BUILTIN, "What is the capital of France?", 20).text for _ in range(5))
    assert any("Paris" in answer for answer in answers)


def test_llama_cpp_reports_its_window_slots_usage_and_overflow(llama):
    facts = loop.run(discovery.describe(llama))
    assert (facts.window, facts.slots) == (2048, 2)
    assert facts.provider == "llamacpp"

    fresh, cached = (complete(llama, "word " * 100, 1).usage.prompt for _ in range(2))
    assert 100 < fresh == cached < 150

    with pytest.raises(TooLong) as error:
        complete(llama, "word " * 3100)
    assert (error.value.limit, error.value.used) == (2048, fresh + 3000)


def reply(*texts):
    """The events of a reply to a chat of `texts`, in which the user has the first word."""

    async def collect():
        return [event async for event in llm.stream(BUILTIN, Request(chat_of(*texts), 1))]

    return loop.run(collect())


def chat_of(*texts):
    return tuple(map(ChatMessage, cycle(["user", "assistant"]), texts))


def test_summaries_and_other_chats_leave_a_chat_its_cache(starter):
    *progress, first = [e for e in reply("ferry " * 150) if not isinstance(e, Text)]
    assert progress[0].done < progress[1].done < progress[-1].done == first.usage.read

    for piece in ("gull ", "pier "):
        complete(BUILTIN, piece * 100, 1)
    second = reply("ferry " * 150, "Yes.", "When?")[-1].usage
    assert second.cached >= first.usage.prompt

    reply("tide " * 100)
    assert reply("ferry " * 150, "Yes.", "When?", "Nine.", "Why?")[-1].usage.cached >= second.prompt


def test_what_was_read_ahead_is_not_read_again(starter):
    ahead = loop.run(llm.prefill(BUILTIN, Request(chat_of("rope " * 150, "Yes."), 500)))
    assert ahead.read > 150 > 20 > reply("rope " * 150, "Yes.", "Why?")[-1].usage.read


def test_a_summary_that_made_way_goes_on_from_where_it_was(starter, model):
    request = Request(chat_of("Tell a long story about these words: " + "sail " * 100), 400)
    written = []
    summary = loop.submit(llm.complete(BUILTIN, request, written))
    model.wait_for(lambda: written, seconds=120)
    summary.cancel()
    reply("Hello")

    start = "".join(written)
    resumed = loop.run(llm.complete(BUILTIN, replace(request, max_tokens=8), written))
    assert resumed.text.startswith(start)
    assert resumed.usage.read < 20 < 100 < resumed.usage.cached


def test_the_server_runs_at_a_low_priority(llama):
    ours, its = (os.getpriority(os.PRIO_PROCESS, pid) for pid in (0, process._child.process.pid))
    assert its == min(ours + 10, 19)


def test_the_server_needs_its_key(llama):
    with pytest.raises(ModelError, match="API key"):
        complete(replace(llama, key=""), "Hello")


def test_a_server_that_died_is_started_again(llama):
    process._child.process.kill()
    process._child.process.wait()
    assert complete(BUILTIN, "Hello").usage


def test_the_server_ends_with_a_parent_that_is_killed(starter, model):
    script = (
        "from chat.llm.builtin import STARTER, process;"
        "print(process._start(STARTER, 512).url, flush=True); input()"
    )
    environment = os.environ | {"LONGTHREAD_MODEL_CACHE": str(STARTER.path.parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as parent:
        port = int(parent.stdout.readline().split(b":")[-1].partition(b"/")[0])
        parent.send_signal(signal.SIGKILL)

    def gone():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) != 0

    assert model.wait_for(gone)


def test_a_damaged_file_is_named(empty_cache):
    process.stop()
    STARTER.path.write_bytes(b"not a model")
    with pytest.raises(ModelError, match=STARTER.file):
        complete(BUILTIN, "Hello")


def test_the_starter_stands_in_when_the_hub_lacks_the_model(empty_cache, monkeypatch, tmp_path):
    def download(repository, name, folder, report):
        if repository == MAIN.repository:
            raise OSError
        report(50, 200)
        return tmp_path / name

    monkeypatch.setattr(hub, "download", download)
    monkeypatch.setattr(conversion, "convert", lambda folder, destination: destination.touch())
    downloads, seen = Downloads(), []
    downloads.on_change = lambda: seen.append(downloads.progress)
    assert downloads.current() == MAIN
    loop.run(downloads.wait())
    assert (STARTER, 25) in [(progress.model, progress.percent) for progress in seen if progress]
    assert downloads.current() == STARTER


def test_a_failed_download_is_told_and_can_be_tried_again(empty_cache, monkeypatch):
    def offline(*arguments):
        raise OSError

    monkeypatch.setattr(hub, "download", offline)
    downloads = Downloads()
    downloads.on_change = lambda: None
    with pytest.raises(ModelError, match="could not be downloaded"):
        loop.run(downloads.wait())
    monkeypatch.setattr(hub, "download", lambda *arguments: MAIN.path.touch())
    loop.run(downloads.wait())
    assert MAIN.path.exists()


def test_a_missing_library_is_named_before_anything_is_downloaded(empty_cache, monkeypatch):
    asked = []
    monkeypatch.setattr(hub, "download", lambda *arguments: asked.append(arguments))
    monkeypatch.setattr(libraries, "LOAD", "raise ImportError('libgomp.so.1: cannot open')")
    with pytest.raises(ModelError, match="apt install libgomp1"):
        loop.run(Downloads().wait())
    assert not asked


def test_a_command_goes_by_what_is_on_disk_and_downloads_nothing(db, empty_cache, tmp_path):
    profile = connections.resolve(NEW_CHAT)
    loop.run(connections.prepare(profile))
    assert (profile.window, profile.writes_summaries, profile.uses_tools) == (2048, False, False)
    assert not any(tmp_path.iterdir())

    MAIN.path.touch()
    profile = connections.resolve(NEW_CHAT)
    assert (profile.window, profile.writes_summaries, profile.uses_tools) == (8192, True, True)
