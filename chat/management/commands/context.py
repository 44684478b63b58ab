import json
import sys
from argparse import ArgumentParser
from typing import Any

from chat.actions.previews import preview
from chat.management.base import ChatCommand


class Command(ChatCommand):
    help = "Print the request body that each question on standard input would send, one a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("chat", help="the chat's id")

    def handle(self, *args: Any, chat: str, **options: Any) -> None:
        lines = (line.removeprefix("\ufeff").rstrip("\r\n") for line in sys.stdin)
        for body in preview(self.chat(chat), filter(str.strip, lines)):
            # As ASCII, since some readers also break lines at U+2028.
            self.stdout.write(json.dumps(body))
            self.stdout.flush()
