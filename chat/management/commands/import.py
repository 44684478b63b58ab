import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import CommandError

from chat import recall
from chat.management.base import ChatCommand
from chat.transfer.importing import Import


class Command(ChatCommand):
    help = "Import chats for the owner and index them. Prints one chat id per line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a zip or JSON file, or - for standard input")
        parser.add_argument(
            "--restore", action="store_true", help="bring back deleted and cleared chats too"
        )

    def handle(self, *args: Any, file: str, restore: bool, **options: Any) -> None:
        with _opened(file) as stream:
            run = Import(self.owner(), stream, restore, limited=False)
            try:
                self.follow(run)
            finally:
                for label, count in run.report.totals():
                    self.tell(f"{label}: {count}")
                for label, count in run.report.skips():
                    self.tell(f"Skipped. {label}: {count}")
        if run.report.faults:
            raise CommandError("\n".join(run.report.faults))

    def follow(self, run: Import) -> None:
        told = 0
        for conversation in run.chats():
            if conversation:
                recall.index(conversation, run.embeds)
                self.stdout.write(str(conversation.pk))
                self.stdout.flush()
            if told + 5 <= (percent := run.source.percent()) < 100:
                self.tell(f"{percent}%")
                told = percent


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    try:
        stream = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None
    with stream:
        if stream.seekable():
            yield stream
        else:  # a zip is read from its end
            with TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                yield copy
