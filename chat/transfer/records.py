"""Reads JSON one chat at a time, from a list, a single object or JSON Lines.

Values go through the standard decoder. Streaming parsers give no line numbers, and refuse or garble
the halves of emoji that exports contain wherever the other app cut a text short.
"""

import io
import json
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal
from chat.transfer.values import LazyBytes

CHUNK = 2**20
# The limits of one chat. The files in Longthread's own export go to disk, and do not count.
MAX_RECORD = 200 * 2**20
# Tiny values cost far more memory than their text, so their number is bounded too.
MAX_VALUES = 8_000_000
FILES = ("longthread", "files")  # the path to those files

_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_UP_TO_STRUCTURE = re.compile(r'[^"\[\]{}]*+')
_UP_TO_QUOTE = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)


class TooLarge(Exception):
    """A record is over the limits. An instance takes its place among the records."""


def records(stream: IO[bytes], limited: bool = True) -> Iterator[Any]:
    """Yield each top-level record. Its files can be read until the next one is asked for."""
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        with TemporaryFile() as spool:
            yield from _Scanner(text, spool, limited).records()
    except UnicodeError:
        raise Refusal(_("The file is neither a zip nor UTF-8 text. Save it as UTF-8.")) from None
    except RecursionError:
        raise Refusal(_("The JSON is nested too deeply to be a chat export.")) from None
    finally:
        if not text.closed:
            text.detach()


class _Scanner:
    def __init__(self, source: IO[str], spool: IO[bytes], limited: bool) -> None:
        self.source, self.spool, self.limited = source, spool, limited
        self.buffer = ""
        self.at = 0
        self.lines_passed = 0
        # Of the record that is being read: its open brackets, and what it holds so far.
        self.depth = self.characters = self.values = 0

    def records(self) -> Iterator[Any]:
        while first := self._peek():
            if first == "[":
                yield from (self._record() for _item in self._each("]"))
            elif first == "{":
                yield self._record()
            else:
                raise self._broken(self.at, _("a chat starts with { or ["))

    def _record(self) -> Any:
        self.depth = self.characters = self.values = 0
        if self.spool.tell():
            self.spool.truncate(self.spool.seek(0))
        try:
            return self._object(FILES) if self._peek() == "{" else self._value()
        except TooLarge:
            self._skip()
            return TooLarge()

    def _object(self, path: tuple[str, ...]) -> dict[str, Any]:
        """Decode an object member by member, descending along `path` to the list of files."""
        members: dict[str, Any] = {}
        for _member in self._each("}"):
            if self._peek() != '"':
                raise self._broken(self.at, _("a name in quotes is missing"))
            name = self._value()
            if self._peek() != ":":
                raise self._broken(self.at, _("a colon is missing"))
            self.at += 1
            if (name,) == path and self._peek() == "[":
                members[name] = [self._file() for _item in self._each("]")]
            elif name == path[0] and path[1:] and self._peek() == "{":
                members[name] = self._object(path[1:])
            else:
                members[name] = self._value()
        return members

    def _file(self) -> Any:
        """Decode one file, and move its bytes to the spool."""
        file = self._value(extra=2 * settings.MAX_UPLOAD_BYTES)
        with suppress(TypeError, KeyError, ValueError):  # Validation names what is wrong with it.
            data = b64decode(file["data"], altchars=b"-_", validate=True)
            start, size = self.spool.seek(0, io.SEEK_END), self.spool.write(data)
            self.characters -= len(file["data"])
            file["data"] = LazyBytes(size, lambda: self._spooled(start, size))
        return file

    def _spooled(self, start: int, size: int) -> bytes:
        self.spool.seek(start)
        return self.spool.read(size)

    def _each(self, closer: str) -> Iterator[None]:
        """Stop at each item of the list or object that opens here, for the caller to read it."""
        self.at += 1
        self.depth += 1
        while self._peek() != closer:
            yield
            if self._peek() == ",":
                self.at += 1
            elif self._peek() != closer:
                raise self._broken(self.at, _("a comma is missing"))
        self.at += 1
        self.depth -= 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self.buffer, self.at)):
            self.at = len(self.buffer)
            if not self._read():
                return ""
        self.at = found.start()
        return found[0]

    def _value(self, extra: int = 0) -> Any:
        """Decode the next value, which may take the record `extra` characters over its limit."""
        self._peek()
        while True:
            try:
                value, at = _DECODER.raw_decode(self.buffer, self.at)
                cause = ""
            except json.JSONDecodeError as error:
                cause = error.msg
                at = len(self.buffer) if cause.startswith("Unterminated") else error.pos
            except ValueError:
                raise self._broken(self.at, _("a number is too long")) from None
            # The longest token that can be cut in two, and so be misread, is a pair of \u escapes.
            if len(self.buffer) - at > 12:
                break
            self._count(at, extra)
            at -= self.at
            if not self._read():
                break
        if cause:
            raise self._broken(at, cause)
        self.characters, self.values = self._count(at, extra)
        self.at = at
        if self.at > CHUNK:
            self._forget()
        return value

    def _count(self, end: int, extra: int) -> tuple[int, int]:
        """The record's characters and values up to `end`. Raises TooLarge past its limits."""
        characters = self.characters + end - self.at
        values = self.values + 1 + sum(self.buffer.count(mark, self.at, end) for mark in ",[{")
        if self.limited and (characters > MAX_RECORD + extra or values > MAX_VALUES):
            raise TooLarge
        return characters, values

    def _skip(self) -> None:
        """Pass over the rest of the record without holding it."""
        quoted = False
        while True:
            found = (_UP_TO_QUOTE if quoted else _UP_TO_STRUCTURE).match(self.buffer, self.at)
            assert found
            self.at = found.end()
            if (mark := self.buffer[self.at : self.at + 1]) in ("", "\\"):
                if not self._read():
                    raise self._broken(len(self.buffer), "")
                continue
            self.at += 1
            quoted ^= mark == '"'
            self.depth += (mark in "[{") - (mark in "]}")
            if not quoted and self.depth <= 0:
                return

    def _forget(self) -> None:
        self.lines_passed += self.buffer.count("\n", 0, self.at)
        self.buffer, self.at = self.buffer[self.at :], 0

    def _read(self) -> bool:
        """Read half as much again as is held, so that decoding a value repeatedly stays linear."""
        self._forget()
        more = self.source.read(max(CHUNK, len(self.buffer) // 2))
        self.buffer += more
        return bool(more)

    def _broken(self, at: int, cause: str) -> Refusal:
        line = self.lines_passed + self.buffer.count("\n", 0, at) + 1
        if at >= len(self.buffer):
            text = _("The file ends in the middle of its JSON, at line %(line)d. Fetch it again.")
        else:
            text = _("The file is not valid JSON at line %(line)d (%(cause)s). Mend or replace it.")
        return Refusal(text % {"line": line, "cause": cause})
