from contextlib import ExitStack

import pytest
from django.conf import settings
from filelock import ReadWriteLock

from project import database


@pytest.mark.parametrize("command_running", [False, True])
def test_a_new_server_ends_leases_unless_a_command_may_hold_them(chat, command_running):
    reply = chat.messages.create(depth=0, role="assistant", status="running")
    assert reply.claim()
    with ExitStack() as stack:
        if command_running:
            other = ReadWriteLock(settings.HOME / "commands.lock", is_singleton=False)
            stack.enter_context(other.read_lock())
        with database.as_server():
            assert reply.claim() is not command_running
