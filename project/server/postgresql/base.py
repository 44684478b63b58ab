"""Django's PostgreSQL backend, made to recover at once from a restart of the database."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Take a live connection from the pool. CONN_HEALTH_CHECKS is slow after an outage."""
        connection = super().get_new_connection(conn_params)
        try:
            if self.pool:
                self.pool.check_connection(connection)
        except OperationalError:
            self.pool.putconn(connection)
            self.pool.drain()
            return super().get_new_connection(conn_params)
        return connection
