"""Django on an empty data folder, with the scripted model as its start-up model."""

import os
import tempfile
from contextlib import contextmanager

import django

from tests.scripted import ScriptedModel


@contextmanager
def scratch_site(window):
    """Import models only inside it."""
    with tempfile.TemporaryDirectory() as home, ScriptedModel(window=window) as model:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="project.settings",
            DATABASE_URL="",
            REDIS_URL="",
            LONGTHREAD_HOME=home,
            LONGTHREAD_MODEL_URL=model.url,
            LONGTHREAD_MODEL=model.name,
            LONGTHREAD_WINDOW=str(window),
        )
        django.setup()
        from project import database

        database.prepare()
        yield model
