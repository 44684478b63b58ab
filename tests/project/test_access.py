"""Walks every address and socket, whoever added it, as a stranger and as another user.

Every record of the owner's has the id ID, so any address can be filled in without knowing what it
is for. An address for a new kind of record fails the first test until `records` makes one.
"""

import re
from uuid import UUID

import pytest
from asgiref.testing import ApplicationCommunicator
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import URLResolver, get_resolver

from chat import models as chats
from chat.runtime import loop
from chat.runtime.errors import Refusal
from chat.web import consumers
from knowledge.models import Blob, File, KnowledgeBase
from project import asgi
from project.accounts.models import Invitation

ID = 7007
SECRET = "marmalade"
PUBLIC = {"sign-in", "enter", "join", "reset", "health", "login"}
OWNER_ONLY = re.compile(r"/(admin|settings/(models|connections|tools)|accounts/(people|invit))")
VALUES = {"group": "attached", "provider": "openai", "depth": 0, "start": 0}
PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


def addresses(patterns, prefix="/"):
    """Each address with its name. The admin's few regular expressions are left as they are."""
    for pattern in patterns:
        address = prefix + PARAMETER.sub(value, str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            yield from addresses(pattern.url_patterns, address)
        else:
            yield address, pattern.name


def value(parameter):
    kind, name = parameter.groups()
    return str(VALUES.get(name, UUID(int=ID) if kind == "uuid" else ID))


ADDRESSES = [
    address for address, name in addresses(get_resolver().url_patterns) if name not in PUBLIC
]
OF_A_RECORD = [address for address in ADDRESSES if re.search(f"{ID}|{UUID(int=ID)}", address)]
SOCKETS = [address for address, _ in addresses(consumers.urlpatterns)]


@pytest.fixture(autouse=True)
def records(owner, model):
    def make(kind, /, **fields):
        return kind.objects.create(**{"pk": ID} | fields)

    base = make(KnowledgeBase, owner=owner)
    chat = make(chats.Conversation, pk=UUID(int=ID), owner=owner, knowledge=base, title=SECRET)
    chats.Conversation.objects.update(active_at=chat.created_at, instructions=SECRET)
    said = {"conversation": chat, "text": SECRET}
    question = make(chats.Message, pk=1, depth=0, role="user", **said)
    reply = make(chats.Message, depth=1, role="assistant", parent=question, **said)
    file = make(File, base=base, name=SECRET, text=SECRET, size=9, status="ready", kind="text")
    Blob.objects.create(file=file, data=SECRET.encode(), picture=b"-", picture_type="image/png")
    make(chats.Attachment, conversation=chat, message=question, file=file, position=0)
    make(chats.Pin, **said)
    document = make(chats.Document, conversation=chat, name=SECRET, naming=0)
    span = {"message": reply, "depth": 1, "start": 0, "end": 9, "tokens": 3, "kind": "draft"}
    make(chats.Version, conversation=chat, document=document, **span)
    make(chats.Enclosure, conversation=chat, message=reply)
    call = {"name": "look", "arguments": "{}", "call_tokens": 1, "sent": SECRET, "status": "done"}
    make(chats.ToolCall, conversation=chat, message=reply, position=1, round=0, **call)
    summary = make(chats.Summary, end=1, written=True, tokens=1, **said)
    sizes = {"window": 4096, "tokens_before": 2, "tokens_after": 1, "summary_reach": 1}
    make(
        chats.Compaction, conversation=chat, through=reply, shown_after=1, summary=summary, **sizes
    )
    make(chats.ToolServer, owner=owner, name="Workshop", url=model.root)
    connection = make(chats.Connection, name="Office", url=model.url)
    make(chats.LanguageModel, connection=connection, name=model.name)
    make(Invitation, pk=UUID(int=ID), name=SECRET)
    make(User, username="colleague")


def rows():
    """The owner's records, and everyone's accounts."""
    found = {
        kind: list(kind.objects.filter(pk=id_of(kind)).values())
        for kind in apps.get_models()
        if kind._meta.app_label in ("chat", "knowledge", "accounts")
    }
    return found, list(User.objects.values_list("username", "is_active", "password"))


def id_of(kind):
    return UUID(int=ID) if kind._meta.pk.get_internal_type() == "UUIDField" else ID


def answers(client, address):
    yield client.get(address, {"q": SECRET[:5]})
    if address != "/accounts/sign-out/":
        yield client.post(address, {"text": "Mine now", "title": "Mine now"})


def body(response):
    if response.streaming:
        return b"".join(response)
    return response.content


def test_each_address_of_a_record_leads_somewhere_for_its_owner(client, monkeypatch):
    def refuse(coroutine):
        coroutine.close()
        raise Refusal("Another thread would wait for the transaction below.")

    monkeypatch.setattr(loop, "run", refuse)

    def found(address):
        with transaction.atomic():
            statuses = {response.status_code for response in answers(client, address)}
            transaction.set_rollback(True)
        return statuses - {404, 405}

    ours = [address for address in OF_A_RECORD if not address.startswith("/admin/")]
    assert [address for address in ours if not found(address)] == []


def test_a_stranger_is_sent_to_sign_in_from_everywhere(stranger, settings):
    settings.MAX_ANONYMOUS_POSTS_A_MINUTE = len(ADDRESSES)
    before = rows()
    for address in ADDRESSES:
        for response in answers(stranger, address):
            assert response.status_code == 302, address
            assert response.url.startswith(("/accounts/sign-in/", "/admin/login/")), address
    assert rows() == before


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_another_user_neither_sees_nor_changes_anything(member_client):
    before = rows()
    for address in ADDRESSES:
        for response in answers(member_client, address):
            assert SECRET.encode() not in body(response), address
            if address.startswith("/admin/"):
                assert response.url.startswith("/admin/login/") or "logout" in address, address
            elif address in OF_A_RECORD or OWNER_ONLY.match(address):
                assert response.status_code in (404, 405), address
    assert rows() == before


def opens(address, client, host="localhost:8000", origin="http://localhost:8000"):
    session = client.cookies.get(settings.SESSION_COOKIE_NAME)
    headers = {
        "host": host,
        "origin": origin,
        "cookie": session.OutputString([]) if session else "",
    }
    scope = {
        "type": "websocket",
        "path": address,
        "headers": [(name.encode(), text.encode()) for name, text in headers.items() if text],
    }

    async def connect():
        socket = ApplicationCommunicator(asgi.application, scope)
        await socket.send_input({"type": "websocket.connect"})
        answer = await socket.receive_output(20)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(20)
        return answer["type"] == "websocket.accept"

    return loop.run(connect())


@pytest.mark.parametrize("address", SOCKETS)
def test_a_socket_opens_only_for_its_owner_on_our_own_page(
    address, client, member_client, stranger
):
    assert opens(address, client)
    assert not opens(address, member_client)
    assert not opens(address, stranger)
    assert not opens(address, client, origin="http://localhost:3000")
    assert not opens(address, client, origin="")
    assert not opens(address, client, host="other.example", origin="http://other.example")
