import signal

import pytest

from tests.scripted import Reply
from tests.support.processes import Server, eventually, new_chat, send, signed_in


@pytest.mark.parametrize(("how", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_a_reply_cut_short_keeps_its_text_and_offers_retry(tmp_path, model, how, status):
    model.script(Reply("The ferry leaves", then="hang"))
    with Server(tmp_path, model) as server:
        web = signed_in(server.first_link)
        chat = new_chat(web)
        send(web, chat, "When do we sail?")
        eventually(lambda: "The ferry leaves" in web.get(chat).text)
        assert server.stop(how) == status

        # So that only recovery, and not the passing of time, can end the lease.
        server.python("Message.objects.exclude(lease=None).update(lease_until='2999-01-01 00:00Z')")
        server.start()
        eventually(lambda: "interrupted" in web.get(chat).text)
        page = web.get(chat).text
        assert all(words in page for words in ("When do we sail?", "The ferry leaves", "Retry"))
    assert "Traceback" not in "".join(server.log)
