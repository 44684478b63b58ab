"""Reads JSON one chat at a time, from a list, a single object or JSON Lines.

Each record goes through the standard decoder. Streaming parsers give no line numbers, and refuse or
garble the halves of emoji that exports contain wherever the other app cut a text short.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal

CHUNK = 2**20
MAX_RECORD = 200 * 2**20
# Tiny values cost far more memory than their text, so their number is bounded too.
MAX_VALUES = 8_000_000

_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def records(stream: IO[bytes]) -> Iterator[Any]:
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        yield from _Scanner(text).records()
    except UnicodeError:
        raise Refusal(_("The file is neither a zip nor UTF-8 text. Save it as UTF-8.")) from None
    except RecursionError:
        raise Refusal(_("The JSON is nested too deeply to be a chat export.")) from None
    finally:
        if not text.closed:
            text.detach()


class _Scanner:
    def __init__(self, source: IO[str]) -> None:
        self.source = source
        self.buffer = ""
        self.at = 0
        self.lines_passed = 0

    def records(self) -> Iterator[Any]:
        while first := self._peek():
            if first == "[":
                yield from self._items()
            elif first == "{":
                yield self._value()
            else:
                raise self._broken(self.at, _("a chat starts with { or ["))

    def _items(self) -> Iterator[Any]:
        self.at += 1
        while self._peek() != "]":
            yield self._value()
            if self._peek() == ",":
                self.at += 1
            elif self._peek() != "]":
                raise self._broken(self.at, _("a comma is missing"))
        self.at += 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self.buffer, self.at)):
            self.at = len(self.buffer)
            if not self._read():
                return ""
        self.at = found.start()
        return found[0]

    def _value(self) -> Any:
        while True:
            try:
                value, self.at = _DECODER.raw_decode(self.buffer, self.at)
            except json.JSONDecodeError as error:
                at, cause = error.pos, error.msg
            except ValueError:
                raise self._broken(self.at, _("a number is too long")) from None
            else:
                if self.at > CHUNK:
                    self._forget()
                return value
            if cause.startswith("Unterminated"):
                at = len(self.buffer)
            # The longest token that can be cut in two, and so look wrong, is a pair of \u escapes.
            if len(self.buffer) - at > 12:
                raise self._broken(at, cause)
            at -= self.at
            if not self._read():
                raise self._broken(at, cause)

    def _forget(self) -> None:
        self.lines_passed += self.buffer.count("\n", 0, self.at)
        self.buffer, self.at = self.buffer[self.at :], 0

    def _read(self) -> bool:
        """Double what is held of the record, so that decoding it again stays linear."""
        self._forget()
        held = len(self.buffer)
        more = self.source.read(max(CHUNK, min(held, MAX_RECORD - held)))
        self.buffer += more
        if more and (held >= MAX_RECORD or sum(map(self.buffer.count, ",[{")) > MAX_VALUES):
            raise Refusal(
                _("A chat is over the limit of %(size)d MB or %(values)d million values. Split it.")
                % {"size": MAX_RECORD // 2**20, "values": MAX_VALUES // 10**6}
            )
        return bool(more)

    def _broken(self, at: int, cause: str) -> Refusal:
        line = self.lines_passed + self.buffer.count("\n", 0, at) + 1
        if at >= len(self.buffer):
            text = _("The file ends in the middle of its JSON, at line %(line)d. Fetch it again.")
        else:
            text = _("The file is not valid JSON at line %(line)d (%(cause)s). Mend or replace it.")
        return Refusal(text % {"line": line, "cause": cause})
