import uuid

import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import knowledge.fields

# Each database's own full-text index over `Source.words`, which Django cannot declare.
# On SQLite, a migration that rebuilds that table drops the triggers, and must create them again.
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


def create_full_text(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop_full_text(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="File",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease", models.UUIDField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("name", knowledge.fields.TextField()),
                ("size", models.PositiveBigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                (
                    "status",
                    models.CharField(
                        choices=[("reading", "Reading"), ("ready", "Ready"), ("failed", "Failed")],
                        default="reading",
                        max_length=10,
                    ),
                ),
                (
                    "problem",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("empty", "It holds no text. Check that it is the file you meant."),
                            (
                                "scanned",
                                "Its pages hold no text, so it is probably a scan. Run it through text recognition (OCR), and attach the result.",
                            ),
                            (
                                "encrypted",
                                "It is encrypted. Attach a copy saved without a password.",
                            ),
                            ("corrupt", "It is damaged or incomplete. Save or download it again."),
                            (
                                "tracked",
                                "It has tracked changes, and in this format deleted text would blend in. Save it as .docx.",
                            ),
                            (
                                "binary",
                                "It is a binary file, and neither a document nor an image. If it is an archive, unpack it and attach the files.",
                            ),
                            (
                                "image_format",
                                "This image format cannot be read. Save it as JPEG or PNG.",
                            ),
                            (
                                "too_long",
                                "It holds more than ten million characters. Attach a part of it.",
                            ),
                            ("too_slow", "Reading it took too long. Attach a part of it."),
                            (
                                "too_complex",
                                "It is too big or too deeply nested to unpack. Attach a simpler version, or a part of it.",
                            ),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pdf", "PDF"),
                            ("document", "Document"),
                            ("slides", "Slides"),
                            ("spreadsheet", "Spreadsheet"),
                            ("excel", "Excel"),
                            ("epub", "EPUB"),
                            ("html", "Web page"),
                            ("csv", "CSV"),
                            ("text", "Text"),
                            ("image", "Image"),
                        ],
                        max_length=20,
                    ),
                ),
                ("tokens", models.PositiveIntegerField(default=0)),
                ("excluded", models.BooleanField(default=False)),
                (
                    "searched",
                    models.BooleanField(
                        default=False, help_text="Only matching passages are sent."
                    ),
                ),
                ("indexed", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "places",
                    knowledge.fields.JSONField(
                        blank=True,
                        default=list,
                        help_text="[offset in the text, label] for each page or sheet.",
                    ),
                ),
                (
                    "blank_pages",
                    knowledge.fields.JSONField(
                        blank=True, default=list, help_text="The pages that hold no text."
                    ),
                ),
                ("text", knowledge.fields.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Blob",
            fields=[
                (
                    "file",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="blob",
                        serialize=False,
                        to="knowledge.file",
                    ),
                ),
                (
                    "picture",
                    models.BinaryField(help_text="An image as the model gets it.", null=True),
                ),
                ("picture_type", models.CharField(blank=True, max_length=20)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="KnowledgeBase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.UUIDField(
                        default=uuid.uuid4,
                        editable=False,
                        help_text="Changes when passages or vectors are withdrawn.",
                    ),
                ),
                ("last_passage", models.PositiveBigIntegerField(default=0, editable=False)),
                ("last_embedded", models.PositiveBigIntegerField(default=0, editable=False)),
                ("embedding_model", models.CharField(blank=True, editable=False, max_length=500)),
                (
                    "last_source",
                    models.PositiveBigIntegerField(
                        default=0,
                        editable=False,
                        help_text="Every source up to this key has been indexed.",
                    ),
                ),
                (
                    "synced",
                    models.PositiveBigIntegerField(
                        editable=False,
                        help_text="The version of its chat that was last indexed.",
                        null=True,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="file",
            name="base",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="knowledge.knowledgebase",
            ),
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.BigIntegerField(default=0, help_text="A source's key, or 0 for a file."),
                ),
                (
                    "rank",
                    models.PositiveIntegerField(
                        default=0, help_text="Its source's place in a sequence."
                    ),
                ),
                (
                    "day",
                    models.PositiveIntegerField(default=0, help_text="When, as a date's ordinal."),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("tokens", models.PositiveIntegerField()),
                ("terms", models.BinaryField(help_text="A 32-bit hash for each word.")),
                (
                    "vector",
                    models.BinaryField(
                        help_text="Its embedding, a byte to a dimension.", null=True
                    ),
                ),
                (
                    "base",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="knowledge.knowledgebase",
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="knowledge.file",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("key", models.BigIntegerField(primary_key=True, serialize=False)),
                ("checksum", models.PositiveBigIntegerField()),
                (
                    "words",
                    knowledge.fields.TextField(
                        help_text="Its distinct words, for the database's full-text index."
                    ),
                ),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="knowledge.knowledgebase",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="file",
            constraint=models.UniqueConstraint(fields=("base", "sha256"), name="file_stored_once"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["base", "id"], name="passage_order"),
        ),
        migrations.RunPython(create_full_text, drop_full_text),
    ]
