import argparse
import os
import tempfile
from pathlib import Path

import django

from benchmarks.recall import datasets
from tests.scripted import ScriptedModel


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.recall",
        description="Measure how often all the evidence for a question is in the request.",
    )
    parser.add_argument("folder", type=Path, help="it holds locomo/*.json, beam/1/… or both")
    folder = parser.parse_args().folder
    sets = {
        "LoCoMo": [chat for path in folder.glob("locomo/*.json") for chat in datasets.locomo(path)],
        "BEAM": list(datasets.beam(folder / "beam")),
    }
    if not any(sets.values()):
        parser.error(f"{folder} has neither locomo/*.json nor beam/*/chat.json.")
    with tempfile.TemporaryDirectory() as home, ScriptedModel(window=8192) as model:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="project.settings",
            DATABASE_URL="",
            REDIS_URL="",
            LONGTHREAD_HOME=home,
            LONGTHREAD_MODEL_URL=model.url,
            LONGTHREAD_MODEL=model.name,
            LONGTHREAD_WINDOW="4096",
        )
        django.setup()
        # These import models, which need Django to be set up.
        from benchmarks.recall.report import report
        from project import database

        database.prepare()
        for name, chats in sets.items():
            if chats:
                report(name, chats)


if __name__ == "__main__":
    main()
