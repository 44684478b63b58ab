from tests.support.processes import Site
from tests.support.services import Postgres

END_ALL_THEN_ASK = """
from django.db import connection
pool = connection.pool
pool.open()
pool.resize(12, 12)
for held in [pool.getconn() for _ in range(12)]:
    pool.putconn(held)
with connection.Database.connect(**connection.get_connection_params()) as other:
    other.execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
with connection.cursor() as cursor:
    print(cursor.execute("SELECT 'answered'").fetchone()[0])
"""


def test_a_pool_full_of_dead_connections_fails_no_query(tmp_path):
    with Postgres() as postgres:
        assert Site(tmp_path, DATABASE_URL=postgres.url()).python(END_ALL_THEN_ASK) == "answered"
