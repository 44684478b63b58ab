"""Looking words up in all of a user's sources, through the database's full-text index.

Both databases index the words that `words` gives, so they find the same things.
"""

from django.db import connection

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


def wanted(query: str) -> list[str]:
    """They hold only letters, digits and underscores, so none can be read as an operator."""
    return list(dict.fromkeys(words(query)))[:MOST_WORDS]


def sources_with(owner_id: int, query: str, most: int) -> list[int]:
    """The highest keys of sources with all the words. The last may still be half typed."""
    if not (all_of := wanted(query)):
        return []
    unfinished = len(all_of[-1]) >= SHORTEST_PREFIX
    if connection.vendor == "sqlite":
        sql, match = _SQLITE, " ".join(f'"{word}"' for word in all_of)
        match += "*" if unfinished else ""
    else:
        sql, match = _POSTGRESQL, " & ".join(f"'{word}'" for word in all_of)
        match += ":*" if unfinished else ""
    with connection.cursor() as cursor:
        cursor.execute(sql, [match, owner_id, most])
        return [key for (key,) in cursor.fetchall()]
