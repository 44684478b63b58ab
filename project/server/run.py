"""The web server."""

import os
import socket
import sys
import threading
import webbrowser

import uvicorn
from django.conf import settings
from django.core.management import CommandError

from project.accounts import actions, links

EVERY_INTERFACE = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = error.strerror.partition(" (while")[0] if error.strerror else error
        raise CommandError(
            f"Cannot listen on {host}, port {port} ({cause}). Choose another --port or --host."
        ) from None
    # Or a reply's words would wait for the browser to acknowledge those before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def serve(listener: socket.socket, host: str, browser: bool) -> None:
    name = _name_in_links(host)
    settings.ALLOWED_HOSTS.append(name)
    address = f"http://{name}:{listener.getsockname()[1]}"
    links.remember_address(address)
    config = uvicorn.Config(
        "project.asgi:application",
        lifespan="on",
        log_config=None,
        access_log=False,  # Addresses hold sign-in tokens and search words.
        server_header=False,
        timeout_graceful_shutdown=3,
        ws_max_size=2**16,  # Pages write by HTTP.
    )
    config.load()
    _announce(address, browser)
    uvicorn.Server(config).run([listener])


def _name_in_links(host: str) -> str:
    if host in EVERY_INTERFACE:
        return "127.0.0.1"
    return f"[{host}]" if ":" in host else host


def _announce(address: str, browser: bool) -> None:
    if settings.URL and not sys.stdout.isatty():
        # This is a deployment's log, which must not let its readers in.
        print(f"Longthread is at {settings.URL}. To sign in, run: longthread link", flush=True)
        return
    link = links.sign_in(actions.owner())
    print(f"Longthread is running. Sign in with this link, which works once:\n{link}", flush=True)
    # With no screen, webbrowser would take the terminal for a text browser.
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if browser and has_screen:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
