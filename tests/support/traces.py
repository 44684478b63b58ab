"""Looking for what erasing has left behind."""

import subprocess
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
        found |= {path.name for path in stored if word.encode() in _bytes_of(path)}
    return found


def _bytes_of(path):
    """Read by another process, since closing the file in this one would drop SQLite's locks."""
    return subprocess.run(["cat", path], capture_output=True, check=True).stdout
