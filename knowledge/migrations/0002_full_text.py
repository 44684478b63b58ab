"""Each database's own full-text index over `Source.words`, which Django cannot declare.

On SQLite, a migration that rebuilds that table drops the triggers, and must create them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE knowledge_words USING fts5(
            words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'"
        )""",
        """CREATE TRIGGER source_added AFTER INSERT ON knowledge_source BEGIN
            INSERT INTO knowledge_words (rowid, words) VALUES (new.key, new.words);
        END""",
        """CREATE TRIGGER source_deleted AFTER DELETE ON knowledge_source BEGIN
            INSERT INTO knowledge_words (knowledge_words, rowid, words)
            VALUES ('delete', old.key, old.words);
        END""",
    ],
    "postgresql": [
        """ALTER TABLE knowledge_source ADD lexemes tsvector
            GENERATED ALWAYS AS (array_to_tsvector(string_to_array(words, ' '))) STORED""",
        "CREATE INDEX knowledge_words ON knowledge_source USING gin (lexemes)",
    ],
}
DROP = {
    "sqlite": [
        "DROP TRIGGER source_added",
        "DROP TRIGGER source_deleted",
        "DROP TABLE knowledge_words",
    ],
    "postgresql": ["ALTER TABLE knowledge_source DROP lexemes"],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
