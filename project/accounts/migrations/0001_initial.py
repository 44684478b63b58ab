import uuid

from django.db import migrations, models

import project.accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "name",
                    models.CharField(blank=True, help_text="Whom it is meant for.", max_length=150),
                ),
                (
                    "expires_at",
                    models.DateTimeField(default=project.accounts.models.invitation_expiry),
                ),
            ],
        ),
    ]
