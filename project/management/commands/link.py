from typing import Any

from django.core.management.base import BaseCommand

from project.accounts import actions, links


class Command(BaseCommand):
    help = "Print a fresh sign-in link for the owner."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(links.sign_in(actions.owner()))
