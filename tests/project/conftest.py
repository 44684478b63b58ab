import pytest
from django.core.cache import cache
from django.test import Client


@pytest.fixture(autouse=True)
def no_requests_counted():
    cache.clear()


@pytest.fixture
def stranger(db):
    return Client()


@pytest.fixture
def member_client(member):
    client = Client()
    client.force_login(member)
    return client
