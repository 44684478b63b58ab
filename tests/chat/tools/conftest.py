import pytest

from chat.actions import tools as actions
from chat.models import ToolServer
from chat.tools import mcp, rounds
from tests.support import workshop


@pytest.fixture(scope="package")
def url():
    with workshop.serving() as url:
        yield url


@pytest.fixture(autouse=True)
def roomy(db, model, monkeypatch):
    model.resize(16_384)
    monkeypatch.setattr(rounds, "POLL_SECONDS", 0.01)
    yield
    for server in ToolServer.objects.all():
        mcp.disconnect(server.pk)


@pytest.fixture
def reply(chat):
    return workshop.open_turn(chat)


@pytest.fixture
def connect(chat):
    """Adds a server and switches it on. Unless it `asks`, all its tools are always allowed."""

    def connect(asks=False, **fields):
        server = ToolServer(owner=chat.owner, name="Shop", **fields)
        actions.save_server(server)
        actions.switch_on(chat, server)
        if not asks:
            server.switches.update(allowed=[tool["name"] for tool in server.tools])
        return server

    return connect
