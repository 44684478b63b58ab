from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from project.celery import QUEUES, app
from project.server import worker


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

    def handle(self, *args: Any, queue: list[str] | None, **options: Any) -> None:
        if not settings.SCALED:
            raise CommandError(
                "A worker needs DATABASE_URL and REDIS_URL. Without them the server does the work."
            )
        app.conf.task_always_eager = False
        worker.start(queue or QUEUES).join()
        raise CommandError("The worker has failed. The log above names the cause.")
