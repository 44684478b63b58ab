"""Getting the database ready for a process, while others may be using it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock, ReadWriteLock, Timeout

from chat.runtime import loop
from knowledge.leases import Leased
from project.accounts import actions

MIGRATION_LOCK = int.from_bytes(b"longthr")
TEMPORARY = settings.HOME / "temporary"


def confine_temporary_files() -> None:
    """Keep this process's temporary files, such as uploads, in the data folder."""
    TEMPORARY.mkdir(mode=0o700, exist_ok=True)
    tempfile.tempdir = str(TEMPORARY)


def prepare() -> None:
    """Bring the database up to date, and see that it has an owner."""
    try:
        with _one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
            actions.owner()
    except DatabaseError as error:
        place = "that DATABASE_URL names" if settings.DATABASE_URL else f"in {settings.HOME}"
        cause = str(error).partition("\n")[0]
        raise CommandError(f"Cannot use the database {place}: {cause}") from None
    finally:
        connection.close()


@contextmanager
def as_command() -> Iterator[None]:
    prepare()
    # Tells a server that starts meanwhile that some leases may be alive.
    with _commands().read_lock():
        yield
    loop.settle(seconds=2)  # In scaled mode, its events are for the open tabs.


@contextmanager
def as_server() -> Iterator[None]:
    if settings.SCALED:
        prepare()
        _erase_uploads()
        yield
        return
    # A second embedded server would not hear of the first one's events.
    lock = FileLock(settings.HOME / "server.lock", mode=0o600, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise CommandError(
            f"A server is already running on {settings.HOME}. Run `longthread link` to sign in "
            "to it, or set LONGTHREAD_HOME to another folder."
        ) from None
    prepare()
    _erase_uploads()
    with suppress(Timeout), _commands().write_lock(blocking=False):
        _end_leases()
    try:
        yield
    finally:
        lock.release()


def _erase_uploads() -> None:
    """Delete the uploads that a killed server left. One that is still open stays readable."""
    for upload in TEMPORARY.glob("*.upload*"):
        with suppress(OSError):
            upload.unlink()


def _end_leases() -> None:
    """End every lease. No other process is running, so the first sweep need not wait."""
    now = timezone.now()
    for model in apps.get_models():
        if issubclass(model, Leased):
            model._base_manager.filter(lease_until__gt=now).update(lease_until=now)


def _commands() -> ReadWriteLock:
    return ReadWriteLock(settings.HOME / "commands.lock")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock", mode=0o600):
            yield
        return
    # Apart from the pool, which would answer a wrong address with no more than a timeout.
    driver, parameters = connection.Database, connection.get_connection_params()  # type: ignore[attr-defined]
    with connection.wrap_database_errors, driver.connect(**parameters) as session:
        session.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
