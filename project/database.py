from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from project.accounts import actions


def prepare() -> None:
    """Bring the database up to date, and see that it has an owner."""
    with FileLock(settings.HOME / "migrate.lock", mode=0o600):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        actions.owner()
