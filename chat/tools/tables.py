"""The tool that runs SQL on a chat's CSV files and sheets."""

import re

from django.db.models import Q

from chat.llm.values import ToolSchema
from chat.models import Conversation
from chat.tools import results
from chat.tools.results import Result
from knowledge.models import File, Table
from knowledge.models.tables import TableQuerySet
from knowledge.reading.process import QUERY_SECONDS, query_apart
from knowledge.reading.values import Caveat, Problem, Unreadable

MAX_SQL = 20_000
TABLES_LISTED = 40

QUERY_TABLES = ToolSchema(
    "query_tables",
    "Run a DuckDB SELECT on all rows of this chat's tables. Use it for totals and counts.",
    {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]},
)


def has_tables(conversation: Conversation) -> bool:
    """Whether a table is on this branch, or goes with the next message."""
    if not conversation.may_have_tables:
        return False
    staged = Q(file__attachments__isnull=False, file__attachments__message=None)
    return Table.objects.filter(_sent() | staged, file__base=conversation.knowledge_id).exists()


def query(conversation: Conversation, sql: str) -> Result:
    """Run `sql` on the tables that it names. A failure lists what there is to query."""
    available = list(_available(conversation))
    words = set(re.findall(r"\w+", sql.lower()))
    if len(sql) > MAX_SQL:
        return results.failure(f"the query may have {MAX_SQL} characters.")
    if not (named := [table for table in available if table.name in words]):
        return _failure("the query names none of this chat's tables.", available)
    loaded = Table.objects.filter(pk__in=[table.pk for table in named])
    given = [
        {"name": name, "columns": columns, "values": cells}
        for name, columns, cells in loaded.values_list("name", "columns", "cells")
    ]
    try:
        outcome = query_apart(sql, given)
    except Unreadable as error:
        slow = error.problem == Problem.TOO_SLOW
        cause = f"took over {QUERY_SECONDS} seconds" if slow else "needed too much memory"
        return _failure(f"the query {cause}.", named)
    if "error" in outcome:
        return _failure(outcome["error"], named)
    text = "\n".join([*_warnings(named, sql), outcome["rows"]])
    return Result(text, files=frozenset(table.file_id for table in named))


def _sent() -> Q:
    return Q(file__attachments__message__on_branch=True, file__excluded=False)


def _available(conversation: Conversation) -> TableQuerySet:
    tables = Table.objects.outlines().filter(_sent(), file__base=conversation.knowledge_id)
    return tables.filter(file__status=File.Status.READY).distinct()


def _warnings(tables: list[Table], sql: str) -> list[str]:
    """What may make this query's result differ from what the user expects."""
    warnings = [
        f'[Column "{column["name"]}" is {column["note"]}]'
        for table in tables
        for column in table.columns
        if column["type"] == "VARCHAR" and column["note"] and column["name"].lower() in sql.lower()
    ]
    files = File.objects.filter(pk__in={table.file_id for table in tables})
    if hidden := sum(c.get(Caveat.HIDDEN_ROWS, 0) for c in files.values_list("caveats", flat=True)):
        warnings.append(f"[Hidden or filtered rows in the file, which are left out: {hidden}]")
    return warnings


def _failure(cause: str, tables: list[Table]) -> Result:
    listed = tables[-TABLES_LISTED:]
    failed = results.failure("\n".join([cause, *(table.describe(most=500) for table in listed)]))
    return Result(failed.text, failed.status, frozenset(table.file_id for table in listed))
