from argparse import ArgumentParser
from typing import Any

from chat.management.base import ChatCommand
from chat.transfer import exporting


class Command(ChatCommand):
    help = "Print a chat as JSON: the plain form, plus what a faithful re-import needs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("chat", nargs="?", help="the chat's id")
        which.add_argument("--all", action="store_true", help="all of the owner's chats")
        parser.add_argument("--markdown", action="store_true", help="the current branch, to read")

    def handle(self, *args: Any, chat: str | None, markdown: bool, **options: Any) -> None:
        if chat is None:
            self.check_in_use()
        subject = self.owner() if chat is None else self.chat(chat)
        for text in exporting.export(subject, "md" if markdown else "json"):
            self.stdout.write(text, ending="")
