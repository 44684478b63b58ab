"""Starting the tests' MCP server, and playing the reply loop's part in a round."""

import json
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from chat import tools
from chat.llm.values import Call
from chat.runtime import loop
from tests.support.histories import say
from tests.support.processes import eventually, free_port

SCRIPT = Path(__file__).with_name("tool_server.py")
COMMAND = shlex.join([sys.executable, str(SCRIPT)])


@contextmanager
def serving(port=None):
    port = port or free_port()

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([sys.executable, SCRIPT, str(port)]) as process:
        try:
            eventually(listening)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.kill()


def add_message(chat, role, text="", **fields):
    return say(chat, text, role=role, **fields)[0]


def open_turn(chat, question="Go on."):
    """A question, and its reply as a runner holds it."""
    chat.messages.filter(status="running").update(status="done")
    add_message(chat, "user", question)
    reply = add_message(chat, "assistant", status="running")
    assert reply.claim()
    return reply


def start_round(reply, *calls, said="", room=2_000):
    """Each of `calls` is (name, arguments). Returns the future of the round."""
    calls = [
        Call("same", name, given if isinstance(given, str) else json.dumps(given))
        for name, given in calls
    ]
    return loop.submit(tools.run_round(reply, said, calls, None, room))


def run(reply, *calls, **options):
    start_round(reply, *calls, **options).result(90)
    return list(reply.tool_calls.all())[-len(calls) :]


def run_one(reply, tool, /, room=2_000, **arguments):
    return run(reply, (tool, arguments), room=room)[0]


def asking(chat):
    return eventually(lambda: list(chat.tool_calls.filter(status="asking")))
