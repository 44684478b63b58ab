"""Getting deleted words off the disk.

SQLite's `secure_delete` zeroes the pages, but their older copies stay in the write-ahead log until
it is emptied, and its full-text index keeps deleted words until it is merged. PostgreSQL keeps
dead rows until its own vacuum.
"""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from django.db import OperationalError, connection, transaction

# Nobody can write while the log waits for its readers.
READERS_MILLISECONDS = 500


def scrub() -> None:
    """Remove deleted words from the disk, once the current transaction has committed.

    An empty file marks the scrub as pending, in case a reader, a full disk or a crash stops it.
    """
    if connection.vendor == "sqlite":
        (_folder() / f"{uuid4()}.scrub").touch(mode=0o600)
        transaction.on_commit(resume)


def resume() -> None:
    """Run the pending scrubs."""
    if connection.vendor == "sqlite" and (owed := list(_folder().glob("*.scrub"))):
        with suppress(OperationalError):
            _merge_words()  # As a write, it also waits for the transactions that owe them.
            if _empty_log():
                for mark in owed:
                    mark.unlink(missing_ok=True)


def _folder() -> Path:
    return Path(connection.settings_dict["NAME"]).parent


def _merge_words() -> None:
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO knowledge_words (knowledge_words) VALUES ('optimize')")


def _empty_log() -> bool:
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {READERS_MILLISECONDS}")
        try:
            blocked, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
    return not blocked
