import time

import pytest
from django.urls import reverse

MB = 2**20


class Body:
    def __init__(self):
        self.read = False

    async def __aiter__(self):
        self.read = True
        yield b"x"


@pytest.fixture
def post(request_over_asgi):
    def post(path, size, client=None, kind="multipart/form-data; boundary=b"):
        body = Body()
        headers = {"Content-Type": kind} | ({"Content-Length": str(size)} if size else {})
        return request_over_asgi("POST", path, client, content=body, headers=headers), body

    return post


@pytest.fixture
def one_minute(monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)


@pytest.mark.parametrize("path", ["/accounts/sign-in/", "/import/", "/nowhere/"])
def test_a_strangers_large_body_is_never_read(post, path):
    response, body = post(path, 20_000)
    assert (response.status_code, body.read) == (413, False)
    assert "Sign in" in response.text


def test_a_body_of_unstated_size_is_never_read(post, client):
    response, body = post("/", None, client)
    assert (response.status_code, body.read) == (411, False)


def test_an_upload_over_the_limit_is_refused_with_both_sizes(post, client):
    response, body = post("/", 60 * MB, client)
    assert (response.status_code, body.read) == (413, False)
    assert "That is 60.0\xa0MB, and the limit is 50.0\xa0MB" in response.text


def test_an_upload_at_the_limit_is_read(post, client):
    assert post("/", 50 * MB + 300, client)[1].read


def test_only_an_import_may_be_larger(post, client):
    assert post(reverse("import"), 2000 * MB, client)[1].read
    assert not post(reverse("import"), 2100 * MB, client)[1].read


def test_each_user_has_a_rate_of_their_own(client, member_client, settings, one_minute):
    settings.MAX_REQUESTS_A_MINUTE = 2
    assert [client.get("/health/").status_code for _ in range(3)] == [200, 200, 429]
    assert member_client.get("/health/").status_code == 200


def test_a_stranger_cannot_try_name_after_name(stranger, settings, one_minute):
    settings.MAX_ANONYMOUS_POSTS_A_MINUTE = 2
    tries = [
        stranger.post("/accounts/sign-in/", {"username": name, "password": "x"}) for name in "abc"
    ]
    assert [response.status_code for response in tries] == [200, 200, 429]
