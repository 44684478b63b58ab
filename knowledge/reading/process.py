"""Parsers of strangers' files may crash, hang or swell, so each file gets a process of its own."""

import json
import logging
import os
import re
import subprocess
import sys
from base64 import b64decode, b64encode
from dataclasses import asdict
from pathlib import Path

from knowledge.reading.values import MAX_SECONDS, Kind, Problem, Reading, Unreadable

logger = logging.getLogger(__name__)

ROOT = Path(__file__).parents[2]
# The child gets what Python needs to start, and none of the server's keys.
INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "SYSTEMROOT")
EXCEPTION = re.compile(r"^[\w.]+(?:Error|Exception)\b", re.MULTILINE)


def read_apart(name: str, data: bytes) -> Reading:
    """Raises `Unreadable`."""
    try:
        child = subprocess.run(
            [sys.executable, "-m", "knowledge.reading"],
            input=json.dumps(Path(name).suffix.lower()).encode() + b"\n" + data,
            capture_output=True,
            cwd=ROOT,
            env={key: os.environ[key] for key in INHERITED if key in os.environ},
            timeout=MAX_SECONDS,
            start_new_session=True,  # Ctrl+C on the server must not pass for a bad file.
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(Problem.TOO_SLOW) from None
    if child.returncode:
        # Only the exception's name, since its message may quote the file.
        raised = EXCEPTION.findall(child.stderr.decode(errors="replace"))
        logger.warning("A reader ended with status %d %s", child.returncode, raised[-1:])
        # Native code that runs out of memory is ended by a signal.
        raise Unreadable(Problem.TOO_COMPLEX if child.returncode < 0 else Problem.CORRUPT)
    return _decode(child.stdout)


def encode(outcome: Reading | Problem) -> bytes:
    """JSON, since a pickle would let a hijacked parser run code in the server."""
    if isinstance(outcome, Problem):
        return json.dumps({"problem": outcome}).encode()
    return json.dumps(asdict(outcome) | {"picture": b64encode(outcome.picture).decode()}).encode()


def _decode(output: bytes) -> Reading:
    fields = json.loads(output)
    if "problem" in fields:
        raise Unreadable(Problem(fields["problem"]))
    return Reading(
        kind=Kind(fields["kind"]),
        text=fields["text"],
        places=tuple(map(tuple, fields["places"])),
        blank_pages=tuple(fields["blank_pages"]),
        picture=b64decode(fields["picture"]),
        picture_type=fields["picture_type"],
        pixels=fields["pixels"],
    )
