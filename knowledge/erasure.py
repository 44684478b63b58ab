"""Getting deleted words off the disk."""

from django.db import connection, transaction


def scrub() -> None:
    """Call in the transaction that erases something.

    SQLite's `secure_delete` zeroes the pages, but their older copies stay in the write-ahead log
    until it is emptied, and its full-text index keeps deleted words until it is merged.
    PostgreSQL keeps dead rows until its own vacuum.
    """
    if connection.vendor == "sqlite":
        transaction.on_commit(_merge_words)
        transaction.on_commit(_empty_log)


def _merge_words() -> None:
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO knowledge_words (knowledge_words) VALUES ('optimize')")


def _empty_log() -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
