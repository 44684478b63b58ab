from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from chat import connections
from chat.actions import compactions
from chat.llm import ModelError
from chat.management.base import ChatCommand
from chat.runtime import loop


class Command(ChatCommand):
    help = "Summarise a chat's older messages now, as /compact does. Prints the summary."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("chat", help="the chat's id")
        parser.add_argument("--focus", default="", help="what the summary should attend to")
        parser.add_argument(
            "--yes", action="store_true", help="agree to a large job on a hosted model"
        )

    def handle(self, *args: Any, chat: str, focus: str, yes: bool, **options: Any) -> None:
        conversation = self.chat(chat)
        with suppress(ModelError):  # the digest needs no model, and the summariser will say why
            loop.run(connections.prepare(connections.resolve(conversation)))
        try:
            done = compactions.compact_and_wait(conversation, focus, sure=yes)
        except compactions.NothingToShorten as answer:
            self.stdout.write(str(answer))
            return
        self.stdout.write(f"Shortened from {done.tokens_before:,} to {done.tokens_after:,} tokens.")
        if done.summary and not done.summary.written:
            cause = done.failure or "This model writes no summaries."
            self.stdout.write(f"A digest of your own sentences stands in for the summary. {cause}")
        if done.summary:
            self.stdout.write(f"\n{done.summary.text}")
