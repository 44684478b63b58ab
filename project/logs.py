import logging
import re
import traceback
from typing import Any

# These speak of the program or the machine. Any other may quote a message, a file or a key.
IMPERSONAL = (AttributeError, ImportError, NameError, OSError, RecursionError)
IMPERSONAL_NAMES = ("ConnectionError", "OperationalError", "PoolTimeout")
LINK = re.compile(r"(/accounts/(?:join|reset)/)\S+")


class Discreet(logging.Formatter):
    """Says what failed and where, without the words that an error carries."""

    def __init__(self, details: bool) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")
        self.details = details

    def format(self, record: logging.LogRecord) -> str:
        return LINK.sub(r"\1…", super().format(record))

    def formatException(self, ei: Any) -> str:
        if self.details or ei[1] is None:
            return super().formatException(ei)
        error: BaseException = ei[1]
        name = type(error).__name__
        safe = isinstance(error, IMPERSONAL) or name in IMPERSONAL_NAMES
        words = error if safe else "(set LONGTHREAD_LOG_DETAILS=1 to log its message)"
        return "".join(traceback.format_tb(error.__traceback__)) + f"{name}: {words}"
