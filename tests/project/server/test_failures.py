from uuid import uuid4

import pytest
from django.db import connection

from chat.actions import erasure
from chat.models import Conversation
from chat.web.views import composer


def send(client, chat):
    data = {"text": "ferry " * 20_000, "send_id": uuid4()}
    return client.post(f"{chat.get_absolute_url()}send/", data, headers={"HX-Request": "true"})


@pytest.fixture
def full_disk(db):
    """SQLite's own limit, which it reports as it does a full disk. PostgreSQL has no such thing."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA max_page_count = 1")
            yield
            cursor.execute("PRAGMA max_page_count = 1073741823")
            return

        def fail(execute, sql, *args):
            if sql.startswith("INSERT"):
                cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
            return execute(sql, *args)

        with connection.execute_wrapper(fail):
            yield


def test_a_full_disk_is_named(model, client, chat, full_disk):
    model.resize(200_000)
    client.raise_request_exception = False
    response = send(client, chat)
    assert (response.status_code, response["HX-Retarget"]) == (507, "#notices")
    assert "disk is full, so that was not saved" in response.text
    assert not chat.messages.exists()


def test_a_chat_that_is_deleted_during_a_request_is_no_server_error(client, chat, monkeypatch):
    erasure.delete(Conversation.objects.get())
    monkeypatch.setattr(composer, "own_chat", lambda request, id: chat)
    response = send(client, chat)
    assert response.status_code == 422
    assert "has just been erased" in response.text
