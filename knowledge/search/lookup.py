"""Looking words up in all of a user's sources, through the database's full-text index.

Both databases index the words that `words` gives, so they find the same things.
"""

from django.db import connection
from django.db.models.expressions import RawSQL

from knowledge.words import words

MOST_WORDS = 24
SHORTEST_PREFIX = 2

_SQLITE = """
    SELECT source.key FROM knowledge_words
    CROSS JOIN knowledge_source source ON source.key = knowledge_words.rowid
    CROSS JOIN knowledge_knowledgebase base ON base.id = source.base_id
    WHERE knowledge_words MATCH %s AND base.owner_id = %s
    ORDER BY knowledge_words.rowid DESC LIMIT %s
"""
_POSTGRESQL = """
    SELECT source.key FROM knowledge_source source
    JOIN knowledge_knowledgebase base ON base.id = source.base_id
    WHERE source.lexemes @@ %s::tsquery AND base.owner_id = %s
    ORDER BY source.key DESC LIMIT %s
"""
_SQLITE_KEYS = "SELECT rowid FROM knowledge_words WHERE knowledge_words MATCH %s"
_POSTGRESQL_KEYS = "SELECT key FROM knowledge_source WHERE lexemes @@ %s::tsquery AND base_id = %s"


def wanted(query: str) -> list[str]:
    """The words of a query. They are of letters, digits and underscores, so none is an operator."""
    return list(dict.fromkeys(words(query)))[:MOST_WORDS]


def sources_with(owner_id: int, query: str, most: int) -> list[int]:
    """The highest keys of sources with all the words. The last may still be half typed."""
    if not wanted(query):
        return []
    sql = _SQLITE if connection.vendor == "sqlite" else _POSTGRESQL
    with connection.cursor() as cursor:
        cursor.execute(sql, [_match(query), owner_id, most])
        return [key for (key,) in cursor.fetchall()]


def keys_with(base_id: int, query: str) -> RawSQL:
    """A subquery for the keys of sources with all the words. It may give other bases' too."""
    if connection.vendor == "sqlite":
        return RawSQL(_SQLITE_KEYS, [_match(query)])
    return RawSQL(_POSTGRESQL_KEYS, [_match(query), base_id])


def _match(query: str) -> str:
    """The full-text query for the words of `query`, which must have some."""
    all_of = wanted(query)
    unfinished = len(all_of[-1]) >= SHORTEST_PREFIX
    if connection.vendor == "sqlite":
        return " ".join(f'"{word}"' for word in all_of) + "*" * unfinished
    return " & ".join(f"'{word}'" for word in all_of) + ":*" * unfinished
