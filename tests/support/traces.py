"""Looking for what erasing has left behind."""

from pathlib import Path

from django.apps import apps
from django.db import connection


def traces(word):
    """The tables that hold `word` and, on SQLite, the files whose bytes do."""
    found = {
        model.__name__ for model in apps.get_models() if word in str(list(model.objects.values()))
    }
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored = database.parent.glob(f"{database.name}*")
        found |= {path.name for path in stored if word.encode() in path.read_bytes()}
    return found
