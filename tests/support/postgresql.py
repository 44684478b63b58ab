"""`pytest --postgresql` runs the tests on a PostgreSQL server of their own."""

import os

import pytest

from tests.support.services import Postgres


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="test on PostgreSQL, not SQLite")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    """A wrapper, so that it runs before pytest-django reads the settings."""
    if early_config.known_args_namespace.postgresql:
        server = Postgres().__enter__()
        early_config.add_cleanup(server.__exit__)
        os.environ["TEST_DATABASE_URL"] = server.url()
    return (yield)
