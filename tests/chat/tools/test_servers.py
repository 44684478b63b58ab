import re
import shlex
import sys
from dataclasses import replace

import pytest
from django.urls import reverse

from chat import connections, tools
from chat.actions import compactions, conversations
from chat.actions import tools as actions
from chat.models import ToolServer
from chat.runtime.errors import Refusal
from chat.state import transcripts
from chat.tools import addresses, builtin
from tests.support.histories import history
from tests.support.processes import free_port
from tests.support.talking import ask
from tests.support.workshop import run_one


def offered(chat):
    return [schema.name for schema in tools.schemas(chat, connections.resolve(chat))]


def listed(owner, name, *names):
    listing = [{"name": each, "description": "", "parameters": {}} for each in names]
    return ToolServer.objects.create(owner=owner, name=name, command="unused", tools=listing)


def submit(client, address, server=None, **fields):
    page = reverse("tool-server", args=[server.pk]) if server else reverse("tools")
    data = {"name": "Shop", "address": address, "timeout": 60, **fields}
    return client.post(page, data, follow=True).text


def test_secrets_are_encrypted_and_never_shown_again(client, url):
    page = submit(client, url, new_secrets="Authorization: Bearer sesame\n\nX-Team=a=b")
    server = ToolServer.objects.get()
    assert "Shop has 9 tools." in page
    assert server.secrets == {"Authorization": "Bearer sesame", "X-Team": "a=b"}
    assert "sesame" not in str(ToolServer.objects.values().get())
    editing = client.get(reverse("tool-server", args=[server.pk])).text
    assert "Keep the saved secrets: Authorization, X-Team" in editing
    assert "sesame" not in page + editing


def test_secrets_and_trust_do_not_follow_a_server_to_another_address(client, connect, url):
    server = connect(url=url, secrets={"Authorization": "Bearer sesame"})
    submit(client, url, server, name="Renamed", keep_secrets="on")
    assert ToolServer.objects.get().secrets == server.secrets
    assert server.switches.get().allowed

    assert "Enter them again" in submit(client, f"{url}?other", server, keep_secrets="on")
    submit(client, f"{url}?other", server)
    assert ToolServer.objects.get().secrets == {}
    assert server.switches.get().allowed == []


def test_a_server_that_cannot_be_used_is_refused_with_the_cause(client, model):
    complains = shlex.join([sys.executable, "-c", "import os; exit('bad ' + os.environ['KEY'])"])
    assert "Try it in a terminal. bad …" in submit(client, complains, new_secrets="KEY=sesame")
    assert "No such file or directory" in submit(client, "no-such-program-here")
    assert "quotation mark is left open" in submit(client, "run 'this")
    assert "Line 1 is neither" in submit(client, "run", new_secrets="sesame")
    assert "No MCP server answered" in submit(client, f"http://127.0.0.1:{free_port()}/mcp")
    assert "No MCP server answered" in submit(client, "http://")
    assert "No MCP server answered (HTTP 404)" in submit(client, model.url)
    model.key = "another"
    assert "refused access (HTTP 401)" in submit(client, model.url)
    assert not ToolServer.objects.exists()


def test_a_server_is_its_owners_alone_until_shared(client, owner, member):
    server, theirs = listed(owner, "Shop", "add"), conversations.start(member)
    switch = reverse("switch-tools", args=[theirs.pk, server.pk])
    client.force_login(member)
    assert client.post(switch, {"to": "on"}).status_code == 404
    actions.share(server, True)
    assert client.post(switch, {"to": "on"}).status_code == 204
    assert "shop__add" in offered(theirs)
    assert client.get(reverse("tools")).status_code == 404
    assert client.post(reverse("remove-tool-server", args=[server.pk])).status_code == 404
    actions.share(server, False)
    assert "shop__add" not in offered(theirs)


def test_nobody_else_answers_or_reads_a_call(client, member, reply):
    call = run_one(reply, "read_file", name="<b>")
    result = reverse("tool-result", args=[call.pk])
    assert client.get(result)["Content-Type"] == "text/plain; charset=utf-8"
    client.force_login(member)
    assert client.get(result).status_code == 404
    assert client.post(reverse("answer-tool-call", args=[call.pk])).status_code == 404


def test_names_are_valid_and_unique_for_every_provider(chat, owner):
    for name in ("3D prints", "3D prints", "工具"):
        actions.switch_on(chat, listed(owner, name, "a.b", "a/b", "x" * 80, "x" * 81))
    names = offered(chat)
    assert len(set(names)) == 12 + len(builtin.SCHEMAS)
    assert all(re.fullmatch(r"[a-z]\w{0,63}", name, re.ASCII) for name in names)


def test_a_model_without_tools_is_offered_none(chat):
    assert tools.schemas(chat, replace(connections.resolve(chat), uses_tools=False)) == ()


def test_schemas_count_in_the_meter_of_that_chat_only(chat, owner):
    other, before = conversations.start(owner), transcripts.context_state(chat).meter.used
    actions.switch_on(chat, listed(owner, "Shop", "add"))
    assert transcripts.context_state(chat).meter.used > before
    assert transcripts.context_state(other).meter.used == before


@pytest.mark.parametrize(
    ("window", "refusal"), [(2_048, "switch off tools"), (1_000_000, "at most 128")]
)
def test_too_many_tools_are_refused(chat, owner, model, window, refusal):
    model.resize(window)
    names = map(str, range(40 if window == 2_048 else 127))
    with pytest.raises(Refusal, match=refusal):
        actions.switch_on(chat, listed(owner, "Shop", *names))
    assert not any(name.startswith("shop__") for name in offered(chat))


def test_a_continued_chat_keeps_its_servers_but_asks_again(chat, model, connect, url):
    server = connect(url=url)
    history(chat, 8)
    compactions.compact_and_wait(chat)
    new = conversations.continue_in_new_chat(chat)
    ask(new, "Go on")
    assert "shop__add" in str(model.requests[-1].body["tools"])
    assert server.switches.get(conversation=new).allowed == []


def test_a_double_click_adds_one_server(client, url):
    submit(client, url)
    assert "already have a server named Shop" in submit(client, url)
    assert ToolServer.objects.count() == 1


def test_single_tools_of_a_server_that_is_too_large_can_be_switched_on(client, chat, model):
    model.resize(4_096)
    server = listed(chat.owner, "Shop", *(f"t{n}" for n in range(40)))

    def switch(**fields):
        client.post(reverse("switch-tools", args=[chat.pk, server.pk]), fields)
        return [name for name in offered(chat) if name.startswith("shop__")]

    assert switch(to="on") == []
    assert switch(to="on", tool="t7") == ["shop__t7"]
    assert switch(to="on", tool="t3") == ["shop__t3", "shop__t7"]
    assert "2 tools, " in client.get(chat.get_absolute_url()).text
    assert switch(to="off", tool="t7") == switch(to="on", tool="unlisted") == ["shop__t3"]
    assert switch(to="off", tool="t3") == []
    assert not server.switches.exists()


def test_a_windows_path_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(addresses, "WINDOWS", True)
    words = addresses.split_command(r""""C:\Program Files\node.exe" C:\Users\o'neil\ #1""")
    assert words == ("C:\\Program Files\\node.exe", "C:\\Users\\o'neil\\", "#1")
