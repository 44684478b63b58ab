"""The child process: a line of JSON that names a job, then a file's bytes, in; JSON out."""

import json
import sys
from base64 import b64encode
from dataclasses import fields, is_dataclass
from typing import Any

from knowledge.reading.values import MAX_MEMORY, Hints, Problem, Unreadable


def limit_resources(seconds: int) -> None:
    """Lower the process's limits. One that the server was given stays, if it is lower still."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: MAX_MEMORY,
            resource.RLIMIT_CPU: 2 * seconds,  # The server keeps the time, unless it has died.
            resource.RLIMIT_CORE: 0,  # A core dump is a copy that erasure cannot reach.
        }
        for kind, limit in limits.items():
            given = [each for each in resource.getrlimit(kind) if each != resource.RLIM_INFINITY]
            resource.setrlimit(kind, (min([limit, *given]),) * 2)


def do(job: str, arguments: dict[str, Any], data: bytes) -> object:
    """Each job imports only what it needs."""
    if job == "recognize":
        from knowledge.reading import ocr

        return ocr.recognize(data, **arguments)
    if job == "query":
        from knowledge.tables import engine

        return engine.run(arguments["sql"], json.loads(data))
    from knowledge.reading import formats

    return formats.read(arguments["suffix"], data, Hints(**arguments["hints"]))


def plain(value: Any) -> object:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return b64encode(value).decode()


def main() -> None:
    job, seconds, arguments = json.loads(sys.stdin.buffer.readline())
    limit_resources(seconds)
    try:
        outcome = {"result": do(job, arguments, sys.stdin.buffer.read())}
    except Unreadable as error:
        outcome = {"problem": error.problem}
    except MemoryError:
        outcome = {"problem": Problem.TOO_COMPLEX}
    # JSON, since a pickle would let a hijacked parser run code in the server.
    sys.stdout.buffer.write(json.dumps(outcome, default=plain).encode())


main()
