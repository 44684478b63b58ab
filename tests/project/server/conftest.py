import httpx
import pytest
from django.conf import settings

from chat.runtime import loop
from project import asgi


@pytest.fixture
def request_over_asgi(db):
    """Goes through all that the test client leaves out."""

    def request(method, path, client=None, **options):
        async def send():
            transport = httpx.ASGITransport(asgi.application)
            async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as web:
                if client:
                    name = settings.SESSION_COOKIE_NAME
                    web.cookies.set(name, client.cookies[name].value)
                return await web.request(method, path, **options)

        return loop.run(send())

    return request
