"""Work is claimed by a conditional UPDATE, so a task may run twice or die at any point."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Self
from uuid import uuid4

from django.db import OperationalError, connection, models
from django.utils import timezone

TERM = timedelta(seconds=15)


def expiry() -> datetime:
    return timezone.now() + TERM


def unheld() -> models.Q:
    return models.Q(lease_until=None) | models.Q(lease_until__lt=timezone.now())


class Leased(models.Model):
    lease = models.UUIDField(null=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    def claim(self, **conditions: object) -> bool:
        """Take the lease, unless someone holds it or the row no longer meets `conditions`."""
        self.lease, self.lease_until = uuid4(), expiry()
        free = type(self)._base_manager.filter(unheld(), pk=self.pk, **conditions)
        return bool(free.update(lease=self.lease, lease_until=self.lease_until))

    def held(self) -> models.QuerySet[Self]:
        """Return this row as a queryset, which is empty once this instance has lost its lease."""
        return type(self)._base_manager.filter(pk=self.pk, lease=self.lease, lease__isnull=False)

    def renew(self, **changes: object) -> bool:
        return bool(self.held().update(lease_until=expiry(), **changes))

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """Renew the lease in a background thread, during work that may outlast its term."""
        finished = threading.Event()

        def keep_renewing() -> None:
            while not finished.wait(TERM.total_seconds() / 3):
                with suppress(OperationalError):
                    self.renew()
                connection.close()

        threading.Thread(target=keep_renewing, name="lease", daemon=True).start()
        try:
            yield
        finally:
            finished.set()

    def release(self, **changes: object) -> bool:
        return bool(self.held().update(lease=None, lease_until=None, **changes))
