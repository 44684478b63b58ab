import signal
import sqlite3
import threading
from contextlib import closing, suppress

import httpx

from tests.support.processes import Server, eventually, new_chat, signed_in


def test_an_upload_cut_short_by_a_kill_is_only_in_the_data_folder_until_the_next_start(
    tmp_path, model
):
    (outside := tmp_path / "tmp").mkdir()
    with Server(tmp_path / "data", model, TMPDIR=str(outside)) as server:
        client = signed_in(server.first_link)
        address = f"{new_chat(client)}files/"

        def upload():
            with suppress(httpx.HTTPError):
                client.post(address, files={"file": ("large.txt", b"ferry " * 2**19)})

        # While the test holds the database's write lock, the view waits with its file open.
        with closing(sqlite3.connect(server.home / "longthread.sqlite3")) as database:
            database.execute("BEGIN IMMEDIATE")
            (uploading := threading.Thread(target=upload)).start()
            left = eventually(lambda: list(tmp_path.rglob("*.upload*")))
            server.stop(signal.SIGKILL)
        uploading.join()
        assert [path.is_relative_to(server.home) and path.exists() for path in left] == [True]
        server.start()
        assert not list(tmp_path.rglob("*.upload*"))
