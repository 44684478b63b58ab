from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from project.celery import QUEUES, app
from project.server import health, worker

HEARTBEAT_SECONDS = 10


class Command(BaseCommand):
    help = "Do the background work of scaled mode."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            choices=QUEUES,
            help="take only this queue; may be repeated (default: all)",
        )
        parser.add_argument(
            "--heartbeat", type=Path, metavar="FILE", help="touch this while the worker is well"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.SCALED:
            raise CommandError(
                "A worker needs DATABASE_URL and REDIS_URL. Without them the server does the work."
            )
        app.conf.task_always_eager = False
        thread = worker.start(options["queue"] or QUEUES)
        while thread.is_alive():
            if options["heartbeat"] and health.is_well(health.states()):
                options["heartbeat"].touch()
            thread.join(HEARTBEAT_SECONDS)
        raise CommandError("The worker has failed. The log above names the cause.")
