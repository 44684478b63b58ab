import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import DatabaseError, connection

from chat.management.base import ChatCommand
from chat.models import Conversation


class Command(ChatCommand):
    help = "Copy everything into a new data folder. The server may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a folder that does not exist yet")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("PostgreSQL is backed up with pg_dump. See docs/deployment.md.")
        self.check_in_use()
        chats = Conversation.objects.exclude(active_at=None).count()
        key, partial = folder / "secret-key", folder / "unfinished"
        try:
            folder.mkdir(mode=0o700, parents=True)
            for private in (key, partial):
                private.touch(mode=0o600)
            with key.open("w") as written:
                print(settings.SECRET_KEY, end="", file=written, flush=True)
                os.fsync(written.fileno())
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(partial)])
            partial.rename(folder / "longthread.sqlite3")
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Cannot back up: {error}. Name another folder.") from None
        self.stdout.write(f"Backed up to {folder} from {settings.HOME}. Chats: {chats:,}")
