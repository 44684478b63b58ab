import sys
from io import TextIOWrapper
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from chat.actions.owners import find_owner
from chat.llm import ModelError
from chat.models import Conversation
from chat.runtime.errors import Refusal


class ChatCommand(BaseCommand):
    """A command that prints only its result on standard output, and fails in one line."""

    requires_system_checks = []  # they load every view, which takes longer than most commands do

    def execute(self, *args: Any, **options: Any) -> str | None:
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, TextIOWrapper):  # JSON is UTF-8, whatever the locale says
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().execute(*args, **options)
        except (Refusal, ModelError) as error:
            raise CommandError(error) from None

    def chat(self, id: str) -> Conversation:
        try:
            return Conversation.objects.get(pk=id.strip())
        except (Conversation.DoesNotExist, ValidationError):
            raise CommandError(
                f"No chat has the id {id!r}. It is the last part of the chat's address."
            ) from None

    def owner(self) -> User:
        if user := find_owner():
            return user
        raise CommandError("There is no owner yet. Run “longthread link” to create one.")

    def check_in_use(self) -> None:
        """Refuse a database that nobody has used, which is what a mistyped setting leads to."""
        if not (Conversation.objects.exists() or User.objects.exclude(last_login=None).exists()):
            place = "that DATABASE_URL names" if settings.DATABASE_URL else f"in {settings.HOME}"
            raise CommandError(
                f"The database {place} has never been used. Check LONGTHREAD_HOME and DATABASE_URL."
            )

    def tell(self, text: str) -> None:
        self.stderr.write(text, style_func=str)
