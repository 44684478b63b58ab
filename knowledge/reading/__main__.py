"""The child process: a line with the file's suffix, then its bytes, in; JSON out."""

import json
import sys

from knowledge.reading.formats import read
from knowledge.reading.process import encode
from knowledge.reading.values import MAX_MEMORY, MAX_SECONDS, Problem, Reading, Unreadable


def limit_resources() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        # The server keeps the time. This holds if the server has died.
        resource.setrlimit(resource.RLIMIT_CPU, (2 * MAX_SECONDS, 2 * MAX_SECONDS))
        # A core dump would be a copy of the file that erasure cannot reach.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def outcome() -> Reading | Problem:
    suffix = json.loads(sys.stdin.buffer.readline())
    try:
        return read(suffix, sys.stdin.buffer.read())
    except Unreadable as error:
        return error.problem
    except MemoryError:
        return Problem.TOO_COMPLEX


limit_resources()
sys.stdout.buffer.write(encode(outcome()))
