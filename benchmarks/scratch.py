"""Django on an empty data folder, with the scripted model as its start-up model."""

import os
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

import django

from tests.scripted import ScriptedModel
from tests.support.services import Postgres


@contextmanager
def scratch_site(window, postgresql=False, home=None):
    """Set Django up and yield the model. A `home` is kept afterwards. Import models only inside."""
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel(window=window))
        url = stack.enter_context(Postgres()).url() if postgresql else ""
        django_for(model, home or stack.enter_context(TemporaryDirectory()), url)
        yield model


def django_for(model, home, database_url=""):
    """Set Django up on the data folder `home`, with `model` as its start-up model."""
    os.environ.update(
        DJANGO_SETTINGS_MODULE="project.settings",
        DATABASE_URL=database_url,
        REDIS_URL="",
        LONGTHREAD_HOME=str(home),
        LONGTHREAD_MODEL_URL=model.url,
        LONGTHREAD_MODEL=model.name,
        LONGTHREAD_WINDOW=str(model.window),
    )
    django.setup()
    from project import database

    database.prepare()
