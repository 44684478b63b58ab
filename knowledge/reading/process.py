"""Parsers, OCR and a model's SQL may crash, hang or swell, so each job gets a process of its own.

Each function raises `Unreadable` if its process fails or passes a limit.
"""

import json
import logging
import os
import re
import subprocess
import sys
from base64 import b64decode
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict
from pathlib import Path
from typing import Any

from knowledge.reading.values import MAX_SECONDS, Hints, Kind, Problem, Reading, Unreadable
from knowledge.tables.values import Column, Table

logger = logging.getLogger(__name__)

ROOT = Path(__file__).parents[2]
# The child gets what Python needs to start, and none of the server's keys.
INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "SYSTEMROOT")
# Each thread of a numerical library reserves memory, which counts against the cap.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
EXCEPTION = re.compile(r"^[\w.]+(?:Error|Exception)\b", re.MULTILINE)
PAGE_SECONDS = 120
QUERY_SECONDS = 10
WAITS = 30  # into which a job's time is divided


def read_apart(name: str, data: bytes, hints: Hints | None = None) -> Reading:
    suffix, known = Path(name).suffix.lower(), asdict(hints or Hints())
    fields = _run("read", MAX_SECONDS, data, suffix=suffix, hints=known)
    return Reading(
        **fields
        | {
            "kind": Kind(fields["kind"]),
            "places": tuple(map(tuple, fields["places"])),
            "tables": tuple(map(_table, fields["tables"])),
            "blank_pages": tuple(fields["blank_pages"]),
            "picture": b64decode(fields["picture"]),
        }
    )


def recognize_apart(data: bytes, page: int) -> str:
    """The text that OCR finds on a page of a PDF, or in a picture."""
    return str(_run("recognize", PAGE_SECONDS, data, page=page))


def query_apart(sql: str, tables: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """See `knowledge.tables.engine.run`."""
    return dict(_run("query", QUERY_SECONDS, json.dumps(tables).encode(), sql=sql))


def _run(job: str, seconds: float, data: bytes, **arguments: object) -> Any:
    order = json.dumps([job, int(seconds) + 1, arguments]).encode()
    with subprocess.Popen(
        [sys.executable, "-m", "knowledge.reading"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=ROOT,
        env={key: os.environ[key] for key in INHERITED if key in os.environ} | ONE_THREAD,
        start_new_session=True,  # Ctrl+C on the server must not pass for a bad file.
    ) as child:
        output, errors = _communicate(child, order + b"\n" + data, seconds)
    if child.returncode:
        # Only the exception's name, since its message may quote the file.
        raised = EXCEPTION.findall(errors.decode(errors="replace"))
        logger.warning("A reader ended with status %d %s", child.returncode, raised[-1:])
        # Native code that runs out of memory is ended by a signal.
        raise Unreadable(Problem.TOO_COMPLEX if child.returncode < 0 else Problem.CORRUPT)
    outcome = json.loads(output)
    if "problem" in outcome:
        raise Unreadable(Problem(outcome["problem"]))
    return outcome["result"]


def _communicate(
    child: subprocess.Popen[bytes], data: bytes, seconds: float
) -> tuple[bytes, bytes]:
    """Send `data` and return the child's output and errors, or kill it after `seconds`.

    The time passes in short waits, so that a stall of this process uses up only one of them.
    """
    with ThreadPoolExecutor(1) as threads:
        exchange = threads.submit(child.communicate, data)
        try:
            if not any(wait([exchange], seconds / WAITS).done for _ in range(WAITS)):
                raise Unreadable(Problem.TOO_SLOW)
        finally:
            child.kill()
    return exchange.result()


def _table(fields: dict[str, Any]) -> Table:
    return Table(
        sheet=fields["sheet"],
        columns=tuple(Column(**column) for column in fields["columns"]),
        values=tuple(fields["values"]),
        header=tuple(fields["header"]),
        spans=tuple(map(tuple, fields["spans"])),
        omitted=fields["omitted"],
    )
