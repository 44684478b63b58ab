import json
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from chat.models import Conversation, ImportJob, UploadChunk
from chat.runtime.errors import Refusal
from chat.transfer import jobs
from tests.support.exports import bring_one, plain
from tests.support.traces import traces


def upload(data):
    return ContentFile(json.dumps(data).encode(), name="chats.json")


@pytest.fixture
def waiting(owner, monkeypatch):
    """An upload that no worker has taken yet."""
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "CHUNK", 16)
        patch.setattr(jobs.run_import, "delay_on_commit", lambda job_id: None)
        return jobs.start(owner, upload([plain("One"), plain("Two")]))


def test_the_page_reports_what_came_and_what_was_left_out(client):
    data = [plain("One", ""), {"messages": [{"role": "<b>", "content": "Hi"}]}]
    page = client.post("/import/", {"file": upload(data)}, follow=True).text
    assert "Import finished" in page
    assert "<dt>New chats</dt> <dd>1</dd>" in page
    assert "<dt>Empty messages</dt> <dd>1</dd>" in page
    assert "Chat 2: Message 1: Its role is “&lt;b&gt;”" in page


def test_a_broken_upload_is_explained_and_erased(client):
    broken = ContentFile(b'[{"title": "never to be stored', name="chats.json")
    page = client.post("/import/", {"file": broken}, follow=True).text
    assert "Import failed" in page
    assert "ends in the middle of its JSON" in page
    assert not UploadChunk.objects.exists()
    assert traces("never to be stored") == set()


def test_the_sweep_takes_up_an_import_whose_worker_died(waiting):
    waiting.claim()
    jobs.resume()
    assert not Conversation.objects.exists()
    waiting.held().update(lease_until=timezone.now() - timedelta(seconds=1))
    jobs.resume()
    assert (Conversation.objects.count(), UploadChunk.objects.count()) == (2, 0)


def test_a_file_that_keeps_killing_its_worker_is_given_up(waiting):
    ImportJob.objects.update(attempts=jobs.ATTEMPTS)
    jobs.resume()
    assert "broke off several times" in ImportJob.objects.get().error
    assert not UploadChunk.objects.exists()


def test_an_upload_that_was_cut_short_is_erased(waiting):
    ImportJob.objects.update(status=ImportJob.Status.UPLOADING)
    jobs.resume()
    assert (Conversation.objects.count(), UploadChunk.objects.count()) == (0, 0)


def test_one_import_runs_at_a_time_and_can_be_stopped(client, owner, waiting):
    with pytest.raises(Refusal, match="still running"):
        jobs.start(owner, upload(plain("Three")))
    assert "Import stopped" in client.post("/import/stop/", follow=True).text
    jobs.run_import(waiting.pk)
    assert (Conversation.objects.count(), UploadChunk.objects.count()) == (0, 0)


def test_others_see_neither_an_import_nor_an_export(client, owner, member, waiting):
    chat = bring_one(owner, plain("Mine"))
    client.force_login(member)
    assert "chats.json" not in client.get("/import/").text
    assert client.get(f"/chat/{chat.pk}/export.json").status_code == 404
