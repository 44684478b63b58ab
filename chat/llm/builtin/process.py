"""Runs the built-in model in a child process, so that its crash or its memory is not ours."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from django.utils.translation import gettext as _

from chat.llm.builtin import libraries
from chat.llm.builtin.catalogue import Model
from chat.llm.builtin.downloads import downloads
from chat.llm.errors import ModelError
from chat.llm.values import Endpoint


@dataclass(frozen=True, slots=True)
class Child:
    process: subprocess.Popen[str]
    model: Model
    window: int
    url: str
    key: str


_lock = threading.Lock()
_child: Child | None = None


async def running(endpoint: Endpoint) -> Endpoint:
    """Start the server if need be, and return `endpoint` with its address and key."""
    await downloads.wait()
    child = await asyncio.to_thread(_serving, downloads.current(), endpoint.window)
    return replace(endpoint, url=child.url, key=child.key)


def stop() -> None:
    global _child
    if _child:
        _child.process.communicate()  # closes its input, at which it ends
        _child = None


def _serving(model: Model, window: int) -> Child:
    global _child
    with _lock:
        child = _child
        if (
            not child
            or child.process.poll() is not None
            or child.model != model
            or child.window < window
        ):
            stop()
            child = _child = _start(model, window)
        return child


def _start(model: Model, window: int) -> Child:
    key = secrets.token_urlsafe()  # any web page may call llama.cpp's server, so it needs one
    process = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("server.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # its log can quote the chat
        text=True,
        # Threads that spin while they wait for each other are ten times slower on a busy machine.
        env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
        # Ctrl+C must not reach it. In a session of its own, Linux would ignore its low priority.
        process_group=0,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    assert process.stdin
    assert process.stdout
    options = {"path": str(model.path), "sampling": model.sampling, "window": window, "key": key}
    print(json.dumps(options), file=process.stdin, flush=True)
    if not (address := process.stdout.readline().strip()):
        process.communicate()
        if error := libraries.load_error():
            raise ModelError(libraries.explain(error))
        raise ModelError(
            _(
                "The built-in model did not start. Free some memory, or delete %(path)s so that "
                "it is downloaded again, or connect another model."
            )
            % {"path": model.path}
        )
    return Child(process, model, window, f"{address}/v1", key)
