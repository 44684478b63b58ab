import argparse
import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.recall import datasets
from tests.scripted import ScriptedModel
from tests.support.services import Postgres

parser = argparse.ArgumentParser(
    prog="python -m benchmarks.recall",
    description="Measure how often all the evidence for a question is in the request.",
)
parser.add_argument("folder", type=Path, help="it holds locomo/*.json, beam/1/… or both")
parser.add_argument("--speed", action="store_true", help="time recall and search instead")
parser.add_argument("--postgresql", action="store_true", help="on a server of its own")
options = parser.parse_args()

locomo = [chat for path in options.folder.glob("locomo/*.json") for chat in datasets.locomo(path)]
beam = list(datasets.beam(options.folder / "beam"))
if not locomo and not beam:
    parser.error(f"{options.folder} has neither locomo/*.json nor beam/*/chat.json.")

with ExitStack() as stack:
    model = stack.enter_context(ScriptedModel(window=8192))
    os.environ.update(
        DJANGO_SETTINGS_MODULE="project.settings",
        DATABASE_URL=stack.enter_context(Postgres()).url() if options.postgresql else "",
        REDIS_URL="",
        LONGTHREAD_HOME=stack.enter_context(TemporaryDirectory()),
        LONGTHREAD_MODEL_URL=model.url,
        LONGTHREAD_MODEL=model.name,
        LONGTHREAD_WINDOW="4096",
    )
    django.setup()
    # These import models, which need Django to be set up.
    from benchmarks.recall import quality, speed
    from project import database

    database.prepare()
    if options.speed:
        speed.report(locomo or beam)
    else:
        for name, chats in (("LoCoMo", locomo), ("BEAM", beam)):
            if chats:
                quality.report(name, chats)
