"""Inserts that hold SQLite's one write lock only while the database itself is working.

`bulk_create` prepares each value inside the transaction, which is most of its time, and gives ids
only afterwards, when a message needs its parent's before.
"""

from collections.abc import Iterator
from typing import Any

from django.db import connections, models, transaction


def reserve_ids(model: type[models.Model], count: int) -> Iterator[int]:
    """Reserve ascending primary keys that no other row will get."""
    if not count:
        return iter(())
    connection, table = connections["default"], model._meta.db_table
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
                [table, count],
            )
            return iter(sorted(id for (id,) in cursor.fetchall()))
        cursor.execute("UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s", [count, table])
        if not cursor.rowcount:
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, count])
        cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        (last,) = cursor.fetchone()
    return iter(range(last - count + 1, last + 1))


class Batch:
    """Rows with reserved ids, prepared as they are added and inserted in one statement."""

    def __init__(self, model: type[models.Model]) -> None:
        self.connection = connections["default"]
        self.table = model._meta.db_table
        self.fields = model._meta.concrete_fields
        self.rows: list[list[Any]] = []

    def add(self, row: models.Model) -> None:
        self.rows.append([self._prepared(f, getattr(row, f.attname)) for f in self.fields])

    def _prepared(self, field: "models.Field[Any, Any]", value: object) -> object:
        prepared = field.get_db_prep_save(value, self.connection)
        # Keeping an equal copy of each text would double the memory that a chat takes.
        return value if type(value) is str and prepared == value else prepared

    def insert(self) -> None:
        quote = self.connection.ops.quote_name
        columns = ", ".join(quote(str(field.column)) for field in self.fields)
        values = ", ".join(["%s"] * len(self.fields))
        with self.connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {quote(self.table)} ({columns}) VALUES ({values})", self.rows
            )
