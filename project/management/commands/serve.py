from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from project import cli, database
from project.server import run


class Command(BaseCommand):
    help = "Start the server, as `longthread` without a command does."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        cli.add_server_options(parser)

    def handle(self, *args: Any, host: str, port: int, browser: bool, **options: Any) -> None:
        with run.listen(host, port) as listener, database.as_server():
            run.serve(listener, host, browser)
