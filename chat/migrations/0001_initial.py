import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import knowledge.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("knowledge", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("provider", models.CharField(default="compatible", max_length=20)),
                ("url", models.CharField(blank=True, max_length=500)),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                ("startup", models.BooleanField(default=False, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="preferences",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "instructions",
                    knowledge.fields.TextField(blank=True, help_text="New chats start with these."),
                ),
            ],
            options={
                "verbose_name_plural": "preferences",
            },
        ),
        migrations.CreateModel(
            name="ImportJob",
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
                (
                    "restores",
                    models.BooleanField(default=False, help_text="Deleted chats may come back."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("uploading", "Uploading"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                        ],
                        default="uploading",
                        max_length=10,
                    ),
                ),
                ("language", models.CharField(max_length=10)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("report", knowledge.fields.JSONField(default=dict)),
                ("error", knowledge.fields.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="import_jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LanguageModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("is_default", models.BooleanField(default=False, editable=False)),
                (
                    "window_override",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(512),
                            django.core.validators.MaxValueValidator(100000000),
                        ],
                    ),
                ),
                (
                    "reply_allowance",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(128)],
                    ),
                ),
                ("uses_tools", models.BooleanField(default=True)),
                ("sees_images", models.BooleanField(default=False)),
                ("detected_at", models.DateTimeField(editable=False, null=True)),
                ("detected_window", models.PositiveIntegerField(editable=False, null=True)),
                ("slots", models.PositiveIntegerField(editable=False, null=True)),
                ("learned_at", models.DateTimeField(editable=False, null=True)),
                ("learned_window", models.PositiveIntegerField(editable=False, null=True)),
                ("calibration", knowledge.fields.JSONField(default=dict, editable=False)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="language_models",
                        to="chat.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", knowledge.fields.TextField(blank=True)),
                ("title_generated", models.BooleanField(default=True)),
                ("instructions", knowledge.fields.TextField(blank=True)),
                ("calibration", knowledge.fields.JSONField(default=dict, editable=False)),
                (
                    "threshold",
                    models.PositiveSmallIntegerField(
                        default=90,
                        help_text="The percentage of the budget at which the chat is shortened.",
                    ),
                ),
                ("shortens_itself", models.BooleanField(default=True)),
                (
                    "returned_draft",
                    knowledge.fields.TextField(
                        blank=True,
                        editable=False,
                        help_text="A message that was taken back, until it is resent.",
                    ),
                ),
                ("nudge_dismissed", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("sample", models.BooleanField(default=False)),
                (
                    "version",
                    models.PositiveBigIntegerField(
                        default=0,
                        editable=False,
                        help_text="Counts changes, so that a tab can tell it is behind.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "active_at",
                    models.DateTimeField(help_text="Empty until the first message.", null=True),
                ),
                (
                    "knowledge",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversation",
                        to="knowledge.knowledgebase",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for the model that the server was started with.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="chat.languagemodel",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="connection",
            name="summariser",
            field=models.ForeignKey(
                blank=True,
                help_text="Empty if each model writes its own summaries.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="chat.languagemodel",
            ),
        ),
        migrations.CreateModel(
            name="Ledger",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "leaf_id",
                    models.BigIntegerField(
                        help_text="Where the source's branch last ended.", null=True
                    ),
                ),
                (
                    "seen",
                    models.JSONField(
                        default=dict, help_text="The id that each hashed key was stored as."
                    ),
                ),
                (
                    "conversation",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ledger",
                        to="chat.conversation",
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
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=32)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "ledger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fingerprints",
                        to="chat.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease", models.UUIDField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("depth", models.PositiveIntegerField()),
                ("on_branch", models.BooleanField(default=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("user", "User"), ("assistant", "Assistant")], max_length=10
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("cut_off", "Cut Off"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                            ("held", "Held until the user shortens the chat"),
                            ("forgotten", "Forgotten"),
                        ],
                        default="done",
                        max_length=10,
                    ),
                ),
                (
                    "waits_for",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("turn", "The reply before it"),
                            ("files", "Files"),
                            ("model", "The built-in model"),
                            ("server", "A busy server"),
                            ("summary", "A summary that the user asked for"),
                            ("answer", "A model that has long been silent"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "send_id",
                    models.UUIDField(
                        editable=False, help_text="A resend makes no copy.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tokens", models.PositiveIntegerField(default=0)),
                (
                    "carries_summary",
                    models.BooleanField(
                        default=False,
                        help_text="It copies the summary of everything up to its origin.",
                    ),
                ),
                ("model_name", models.CharField(blank=True, max_length=200)),
                (
                    "prompt_tokens",
                    models.PositiveIntegerField(default=0, help_text="Over all its requests."),
                ),
                ("completion_tokens", models.PositiveIntegerField(default=0)),
                (
                    "fill",
                    models.PositiveSmallIntegerField(
                        help_text="The percentage of the budget that its last request used.",
                        null=True,
                    ),
                ),
                (
                    "receipt",
                    knowledge.fields.JSONField(
                        editable=False, help_text="What its last request was made of.", null=True
                    ),
                ),
                ("error", knowledge.fields.TextField(blank=True)),
                ("reasoning", knowledge.fields.TextField(blank=True)),
                ("text", knowledge.fields.TextField(blank=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="chat.conversation",
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        editable=False,
                        help_text="In a continued chat, the message that this one copies.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="copies",
                        to="chat.message",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="children",
                        to="chat.message",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveBigIntegerField(null=True)),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="knowledge.file",
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="chat.conversation",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="chat.message",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lines", knowledge.fields.JSONField(default=list)),
                ("tokens", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "merged",
                    models.BooleanField(default=False, help_text="Written from other pieces."),
                ),
                ("model_name", models.CharField(blank=True, max_length=200)),
                ("prompt_tokens", models.PositiveIntegerField(default=0)),
                ("completion_tokens", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="chat.conversation",
                    ),
                ),
                (
                    "last",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="chat.message",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                (
                    "since",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The depth of the first message it was taken from.",
                        null=True,
                    ),
                ),
                ("text", knowledge.fields.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pins",
                        to="chat.conversation",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        help_text="The message it was taken from, or the last of several.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pins",
                        to="chat.message",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Preamble",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("instructions", knowledge.fields.TextField(blank=True)),
                ("tools", knowledge.fields.JSONField(default=list)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="preambles",
                        to="chat.conversation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lines", knowledge.fields.JSONField(default=list)),
                ("tokens", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("end", models.PositiveIntegerField()),
                (
                    "written",
                    models.BooleanField(
                        help_text="Otherwise a digest stands in for some or all of it."
                    ),
                ),
                ("text", knowledge.fields.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summaries",
                        to="chat.conversation",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "summaries",
            },
        ),
        migrations.CreateModel(
            name="Compaction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "shown_after",
                    models.PositiveIntegerField(help_text="The depth that its marker follows."),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("threshold", "The chat reached its threshold"),
                            ("send", "A message would not fit"),
                            ("refusal", "The server refused a request as too long"),
                            ("user", "The user asked"),
                        ],
                        max_length=10,
                    ),
                ),
                ("undone", models.BooleanField(default=False)),
                (
                    "kept",
                    models.BooleanField(default=False, help_text="The user declined to lift it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("files_reach", models.PositiveBigIntegerField(default=0)),
                ("results_reach", models.PositiveBigIntegerField(default=0)),
                ("activity_reach", models.PositiveBigIntegerField(default=0)),
                ("summary_reach", models.PositiveIntegerField(default=0)),
                ("window", models.PositiveIntegerField()),
                ("tokens_before", models.PositiveBigIntegerField()),
                ("tokens_after", models.PositiveIntegerField()),
                (
                    "freed",
                    knowledge.fields.JSONField(
                        default=dict, help_text="The tokens freed by each step that ran."
                    ),
                ),
                (
                    "removed_files",
                    knowledge.fields.JSONField(
                        default=list, help_text="The positions of what left the request."
                    ),
                ),
                ("removed_results", knowledge.fields.JSONField(default=list)),
                (
                    "model_name",
                    models.CharField(
                        blank=True, help_text="The summarising model.", max_length=200
                    ),
                ),
                ("prompt_tokens", models.PositiveBigIntegerField(default=0)),
                ("completion_tokens", models.PositiveIntegerField(default=0)),
                (
                    "seconds",
                    models.FloatField(
                        default=0, help_text="The time that its summary took to write."
                    ),
                ),
                (
                    "failure",
                    knowledge.fields.TextField(blank=True, help_text="Why a digest stands in."),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="compactions",
                        to="chat.conversation",
                    ),
                ),
                (
                    "through",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="chat.message",
                    ),
                ),
                (
                    "summary",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="compactions",
                        to="chat.summary",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ToolCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveBigIntegerField()),
                ("round", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("asking", "Waiting for approval"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("declined", "Not run"),
                            ("unknown", "Outcome unknown"),
                            ("erased", "Erased"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "repeats",
                    models.BooleanField(
                        default=False,
                        help_text="The same call was made before, and its outcome is unknown.",
                    ),
                ),
                ("call_id", knowledge.fields.TextField(blank=True)),
                ("name", knowledge.fields.TextField()),
                ("call_tokens", models.PositiveIntegerField()),
                ("said_tokens", models.PositiveIntegerField(default=0)),
                ("sent_tokens", models.PositiveIntegerField(default=0)),
                ("arguments", knowledge.fields.TextField(help_text="Always a JSON object.")),
                (
                    "said",
                    knowledge.fields.TextField(
                        blank=True, help_text="On a round's first call: the reply's text before it."
                    ),
                ),
                ("echo", knowledge.fields.JSONField(editable=False, null=True)),
                (
                    "sent",
                    knowledge.fields.TextField(
                        blank=True, help_text="The result as the model gets it."
                    ),
                ),
                (
                    "whole",
                    knowledge.fields.TextField(
                        blank=True, help_text="The whole result, where that had to be clipped."
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tool_calls",
                        to="chat.conversation",
                    ),
                ),
                (
                    "files",
                    models.ManyToManyField(
                        blank=True, related_name="quoted_by", to="knowledge.file"
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tool_calls",
                        to="chat.message",
                    ),
                ),
                (
                    "messages",
                    models.ManyToManyField(blank=True, related_name="quoted_by", to="chat.message"),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="ToolServer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("command", knowledge.fields.TextField(blank=True)),
                ("url", knowledge.fields.TextField(blank=True)),
                ("sealed_secrets", models.TextField(blank=True, editable=False)),
                (
                    "timeout",
                    models.PositiveSmallIntegerField(default=60, help_text="Seconds for one call."),
                ),
                ("shared", models.BooleanField(default=False)),
                (
                    "tools",
                    knowledge.fields.JSONField(
                        default=list, editable=False, help_text="As it last listed them."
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
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ToolSwitch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "allowed",
                    knowledge.fields.JSONField(
                        default=list, help_text="The tools that run without asking."
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tool_switches",
                        to="chat.conversation",
                    ),
                ),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="switches",
                        to="chat.toolserver",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "tool switches",
            },
        ),
        migrations.CreateModel(
            name="UploadChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="chat.importjob",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SummaryJob",
            fields=[
                ("lease", models.UUIDField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary_job",
                        serialize=False,
                        to="chat.conversation",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("writing", "Writing"),
                            ("asking", "Waiting for the user's consent"),
                            ("idle", "Idle"),
                            ("failed", "Failed"),
                        ],
                        default="idle",
                        max_length=10,
                    ),
                ),
                (
                    "start",
                    models.PositiveIntegerField(
                        default=0, help_text="The user cancelled what is before."
                    ),
                ),
                ("end", models.PositiveIntegerField(default=0)),
                (
                    "asked",
                    models.PositiveIntegerField(
                        help_text="The depth up to which the user asked to compact, once it is written.",
                        null=True,
                    ),
                ),
                ("focus", knowledge.fields.TextField(blank=True)),
                ("consented", models.BooleanField(default=False)),
                ("language", models.CharField(blank=True, max_length=10)),
                (
                    "tokens",
                    models.PositiveBigIntegerField(
                        default=0, help_text="How much there is to read."
                    ),
                ),
                ("tokens_read", models.PositiveBigIntegerField(default=0)),
                ("error", knowledge.fields.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "writing")),
                        fields=["lease_until"],
                        name="jobs_writing",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="languagemodel",
            constraint=models.UniqueConstraint(
                models.F("connection"), models.F("name"), name="model_once_per_connection"
            ),
        ),
        migrations.AddConstraint(
            model_name="languagemodel",
            constraint=models.UniqueConstraint(
                models.F("is_default"),
                condition=models.Q(("is_default", True)),
                name="one_default_model",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["owner", "archived", "-active_at"], name="chat_list"),
        ),
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.UniqueConstraint(
                models.F("url"),
                condition=models.Q(("startup", True)),
                name="one_startup_connection_per_url",
            ),
        ),
        migrations.AddConstraint(
            model_name="fingerprint",
            constraint=models.UniqueConstraint(fields=("owner", "value"), name="imported_once"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("on_branch", False)),
                fields=["conversation", "depth"],
                name="off_branch",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status", "running")),
                fields=["conversation", "status"],
                name="running",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status", "done"), _negated=True),
                fields=["id"],
                name="all_not_done",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("on_branch", False)), fields=["id"], name="all_off_branch"
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                condition=models.Q(("on_branch", True)),
                fields=("conversation", "depth"),
                name="one_branch",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                condition=models.Q(("send_id__isnull", False)),
                fields=("conversation", "send_id"),
                name="sent_once",
            ),
        ),
        migrations.AddIndex(
            model_name="attachment",
            index=models.Index(fields=["conversation", "position"], name="attachment_order"),
        ),
        migrations.AddConstraint(
            model_name="attachment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("message", None)), fields=("file",), name="staged_once"
            ),
        ),
        migrations.AddIndex(
            model_name="compaction",
            index=models.Index(fields=["conversation", "summary_reach"], name="compaction_order"),
        ),
        migrations.AddIndex(
            model_name="toolcall",
            index=models.Index(fields=["conversation", "position"], name="tool_call_order"),
        ),
        migrations.AddIndex(
            model_name="toolcall",
            index=models.Index(
                condition=models.Q(("status", "unknown")),
                fields=["conversation"],
                name="outcome_unknown",
            ),
        ),
        migrations.AddConstraint(
            model_name="toolswitch",
            constraint=models.UniqueConstraint(
                fields=("conversation", "server"), name="switched_on_once"
            ),
        ),
    ]
