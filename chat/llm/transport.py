"""JSON over HTTP, on one shared client, with every failure put into words."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakKeyDictionary

import httpx2
from django.utils.translation import gettext as _

from chat.llm.errors import ModelError, Rejected
from chat.llm.providers import host, is_loopback
from chat.llm.values import Endpoint

Json = dict[str, Any]

CONNECT_SECONDS = 10
KEEP_SECONDS = 60  # so that the next turn needs no handshake
ERROR_CHARACTERS = 20_000
LARGEST_STREAM, LONGEST_LINE = 128 * 2**20, 8 * 2**20  # bytes
LIMITS = httpx2.Limits(
    max_connections=None, max_keepalive_connections=100, keepalive_expiry=KEEP_SECONDS
)

_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[bool, httpx2.AsyncClient]]
_clients = WeakKeyDictionary()


async def fetch(endpoint: Endpoint, url: str, body: Json | None = None, seconds: int = 10) -> Any:
    with _explained(endpoint):
        async with asyncio.timeout(seconds):
            response = await _send(endpoint, url, body)
            await response.aread()
    return _parsed(response.text)


async def chunks(endpoint: Endpoint, url: str, body: Json) -> AsyncGenerator[Json, None]:
    """The objects in a stream of server-sent events or of JSON lines.

    This is no standard event parser, because that would drop the errors which some servers put
    in a stream as `error:` lines or as bare JSON.
    """
    with _explained(endpoint):
        response = await _send(endpoint, url, body)
        try:
            stray, rest, size = "", b"", 0
            async for data in response.aiter_bytes():
                size += len(data)
                if size > LARGEST_STREAM or len(rest) > LONGEST_LINE:
                    raise ModelError(
                        _("%(host)s sent far more than any reply holds. Check the server.")
                        % {"host": host(url)}
                    )
                # Not `aiter_lines`, which also breaks at U+2028, and JSON may hold that as it is.
                *lines, rest = (rest + data).split(b"\n")
                for line in lines:
                    if line.startswith((b"data:", b"error:", b'{"')):
                        if chunk := _chunk(line):
                            yield chunk
                    elif line and not line.startswith((b":", b"event:", b"id:", b"retry:")):
                        stray = (stray + line.decode(errors="replace"))[:ERROR_CHARACTERS]
            if (last := stray.encode() + rest).strip() and (chunk := _chunk(last, whole=False)):
                yield chunk
        finally:
            await response.aclose()


def _chunk(line: bytes, whole: bool = True) -> Json | None:
    text = line.decode(errors="replace")
    chunk = _parsed(text.removeprefix("data:").removeprefix("error:"))
    if text.startswith("error:") or (isinstance(chunk, list) and chunk):
        raise Rejected(200, chunk)
    if not isinstance(chunk, dict):
        if not whole and text.lstrip().startswith("<"):
            raise Rejected(404, "")
        return None
    match chunk:
        case {"x_groq": {"error": str() as said}}:
            raise Rejected(200, said)
        case {"message": str()} | {"error_message": str()} | {"object": "error"}:
            raise Rejected(200, chunk)
    if chunk.get("error"):
        raise Rejected(200, chunk)
    return chunk


async def _send(endpoint: Endpoint, url: str, body: Json | None) -> httpx2.Response:
    client = await _client(url)
    request = client.build_request(
        "GET" if body is None else "POST", url, headers=_headers(endpoint), json=body
    )
    try:
        response = await client.send(request, stream=True)
    except (httpx2.RemoteProtocolError, httpx2.ReadError):
        # Usually the server had closed a kept connection, as llama.cpp does after a stream. But
        # it may also have taken the request, so one that could be billed is not repeated.
        if body is not None and endpoint.hosted:
            raise
        response = await client.send(request, stream=True)
    if not response.is_success:
        await response.aread()
        raise Rejected(response.status_code, response.text[:ERROR_CHARACTERS], _wait(response))
    return response


async def _client(url: str) -> httpx2.AsyncClient:
    """The event loop's shared client for addresses like `url`."""
    clients, direct = _clients.setdefault(asyncio.get_running_loop(), {}), is_loopback(url)
    if direct not in clients:
        client = await asyncio.to_thread(  # It reads the system's certificates.
            new_client,
            url,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            headers={"User-Agent": "Longthread"},
        )
        clients.setdefault(direct, client)
    return clients[direct]


def new_client(url: str, **options: Any) -> httpx2.AsyncClient:
    """An HTTP client that honours the system's proxy, unless `url` is on this machine."""
    # A client that is given a transport looks for no proxy.
    transport = httpx2.AsyncHTTPTransport(limits=LIMITS) if is_loopback(url) else None
    try:
        return httpx2.AsyncClient(transport=transport, limits=LIMITS, **options)
    except (ValueError, httpx2.InvalidURL):  # The error would quote the proxy's password.
        raise ModelError(
            _(
                "The system’s proxy setting cannot be used. The address in HTTPS_PROXY, "
                "HTTP_PROXY or ALL_PROXY must start with http://, https:// or socks5://."
            )
        ) from None


def _headers(endpoint: Endpoint) -> httpx2.Headers:
    headers = httpx2.Headers(_authorisation(endpoint))
    headers.update(endpoint.headers)
    return headers


def _authorisation(endpoint: Endpoint) -> dict[str, str]:
    key = endpoint.key
    if not re.fullmatch(r"[!-~]*", key):
        raise ModelError(
            _("The API key has a space or a character that no key has. Enter it again.")
        )
    if endpoint.preset.protocol == "anthropic":
        return {"x-api-key": key, "anthropic-version": "2023-06-01"}
    if not key:
        return {}
    if endpoint.preset.probe == "gemini" and not endpoint.url.endswith("/openai"):
        return {"x-goog-api-key": key}
    return {"Authorization": f"Bearer {key}"}


def _wait(response: httpx2.Response) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(response.headers["retry-after"]))
    return None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def dropped(endpoint: Endpoint) -> ModelError:
    return ModelError(
        _("The connection to %(host)s broke before the reply was finished. Try again.")
        % {"host": host(endpoint.url)}
    )


@contextmanager
def _explained(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except (httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError):
        raise dropped(endpoint) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            message = _(
                "The certificate of %(host)s is not trusted. Check the address, or add the "
                "certificate to this machine’s trusted ones."
            )
        elif isinstance(error, httpx2.ProxyError):
            message = _("The system’s proxy refused to connect to %(host)s. Check its settings.")
        else:
            message = _(
                "The model server at %(host)s cannot be reached. Check that it is running "
                "and that its address is right, then try again."
            )
        raise ModelError(message % {"host": host(endpoint.url)}) from None
