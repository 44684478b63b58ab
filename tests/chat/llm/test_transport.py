"""Proxies, and connections that break."""

import socket
import threading
from dataclasses import replace

import pytest

from chat import llm
from chat.llm import ModelError, providers, transport
from chat.llm.values import ChatMessage, Request, Text
from chat.runtime import loop
from tests.scripted import Error, ScriptedModel

HELLO = Request((ChatMessage("user", "Hello"),), 200)
ELSEWHERE = "http://models.test/v1"


@pytest.fixture
def use_proxy(monkeypatch):
    def use_proxy(address):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name.upper(), raising=False)
            monkeypatch.setenv(name, "" if name == "no_proxy" else address)
        monkeypatch.setattr(transport, "_clients", {})

    return use_proxy


def test_only_requests_to_other_machines_go_through_the_proxy(model, endpoint, use_proxy):
    with ScriptedModel() as proxy:
        use_proxy(proxy.root)
        loop.run(llm.complete(endpoint(), HELLO))
        assert (len(model.requests), len(proxy.requests)) == (1, 0)
        loop.run(llm.complete(replace(endpoint(), url=ELSEWHERE), HELLO))
        assert proxy.requests[0].headers["host"] == "models.test"


@pytest.mark.parametrize(
    ("host", "loopback"),
    [
        *[
            (host, True)
            for host in ("LocalHost:80", "a.localhost", "127.0.1.1", "[::1]", "0.0.0.0")
        ],
        *[(host, False) for host in ("localhost.example.org", "127.0.0.1.example.org", "10.0.0.1")],
    ],
)
def test_every_name_of_this_machine_counts_as_loopback(host, loopback):
    assert providers.is_loopback(f"http://{host}/v1") == loopback


def test_a_socks_proxy_is_asked_for_the_host(endpoint, use_proxy):
    asked = []

    def refuse():
        with listener.accept()[0] as client:
            client.recv(100)
            client.sendall(b"\x05\x00")
            asked.append(client.recv(100))
            client.sendall(b"\x05\x02\x00\x01" + bytes(6))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=refuse, daemon=True).start()
        use_proxy(f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        with pytest.raises(ModelError, match="proxy refused"):
            loop.run(llm.complete(replace(endpoint(), url=ELSEWHERE), HELLO))
    assert b"models.test" in asked[0]


def test_an_unusable_proxy_is_named_and_spares_local_models(model, endpoint, use_proxy):
    use_proxy(f"socks4://me:secret@127.0.0.1:{model.port}")
    assert loop.run(llm.complete(endpoint(), HELLO)).text == "Noted."
    with pytest.raises(ModelError, match="proxy setting") as error:
        loop.run(llm.complete(replace(endpoint(), url=ELSEWHERE), HELLO))
    assert "secret" not in str(error.value)


def test_a_request_that_may_have_been_billed_is_not_repeated(model, ask):
    def hang_up(request):
        raise ConnectionAbortedError

    model.script(hang_up)
    with pytest.raises(ModelError, match="broke before"):
        ask(hosted=True)
    assert len(model.requests) == 1
    model.script(hang_up)
    assert ask()[-1].usage


def test_a_line_that_is_nested_too_deeply_is_passed_over(model, ask):
    ending = '{"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}'
    model.script(Error(200, f"data: {'[' * 100_000}\n\ndata: {ending}\n\n".encode()))
    assert ask()[0] == Text("Hi")
