import asyncio
import itertools

from django.conf import settings
from django.templatetags.static import static

from chat.runtime import loop
from chat.transfer import exporting
from project import asgi
from project.server import health
from tests.support.histories import fill, numbered


def test_static_files_are_compressed_and_cached_for_good(request_over_asgi):
    response = request_over_asgi("GET", static("css/base.css"))
    assert "--accent" in response.text
    assert response.headers["content-encoding"] == "gzip"
    assert "immutable" in response.headers["cache-control"]


def test_pages_are_compressed_and_load_nothing_from_elsewhere(request_over_asgi):
    headers = request_over_asgi("GET", "/accounts/sign-in/").headers
    assert headers["content-encoding"] == "gzip"
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_an_unknown_host_name_is_refused_with_the_remedy(request_over_asgi, client):
    response = request_over_asgi("GET", "/", client, headers={"Host": "other.example"})
    assert response.status_code == 400
    assert "LONGTHREAD_URL" in response.text


def test_a_post_without_the_csrf_token_changes_nothing(request_over_asgi, client):
    response = request_over_asgi("POST", "/accounts/sign-out/", client)
    assert response.status_code == 403
    assert request_over_asgi("GET", "/accounts/password/", client).status_code == 200


def test_the_browsers_language_is_used(stranger):
    page = stranger.get("/accounts/sign-in/", headers={"Accept-Language": "fr-CA"})
    assert '<html lang="fr">' in page.text


def test_a_missing_page_and_a_failure_say_what_to_do(request_over_asgi, client, monkeypatch):
    missing = request_over_asgi("GET", "/nowhere/", client)
    assert (missing.status_code, "Go to the start page" in missing.text) == (404, True)

    monkeypatch.delattr(health, "states")
    failed = request_over_asgi("GET", "/health/", client)
    assert (failed.status_code, "log names the cause" in failed.text) == (500, True)


def test_a_download_arrives_whole_in_the_browsers_language(request_over_asgi, client, chat):
    fill(chat, numbered(3))
    french = {"Accept-Language": "fr"}
    response = request_over_asgi("GET", f"/chat/{chat.pk}/export.md", client, headers=french)
    assert response.text.count("## Vous") == 3


def test_a_download_ends_when_the_browser_leaves(client, chat, monkeypatch):
    monkeypatch.setattr(exporting, "export", lambda *_: itertools.repeat("and so on"))
    cookie = client.cookies[settings.SESSION_COOKIE_NAME].OutputString(attrs=[])
    headers = [(b"host", b"localhost"), (b"cookie", cookie.encode())]
    path = f"/chat/{chat.pk}/export.json"
    scope = {"type": "http", "method": "GET", "path": path, "headers": headers}
    received = []

    async def download():
        said = asyncio.Queue()
        said.put_nowait({"type": "http.request"})

        async def send(message):
            received.append(message.get("body"))
            if len(received) == 3:
                said.put_nowait({"type": "http.disconnect"})

        await asyncio.wait_for(asgi.application(scope, said.get, send), 10)

    loop.run(download())
    assert received[2] == b"and so on"
