"""An export as it was downloaded: a zip, or the JSON from inside one."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from pathlib import PurePosixPath
from typing import IO, Any

from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal
from chat.transfer.records import records

MAX_UNPACKED = 8 * 2**30
MAX_RATIO = 200  # chats pack about tenfold; a bomb, a thousandfold
SMALL = 32 * 2**20  # below this, any ratio is harmless

_CONVERSATIONS = re.compile(r"conversations([-_]\d+)?\.jsonl?", re.IGNORECASE)
_ASSET_ID = re.compile(r"file[-_][A-Za-z0-9]+")


class ImportFile:
    """A file of JSON."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.size = stream.seek(0, SEEK_END)
        stream.seek(0)

    def records(self) -> Iterator[Any]:
        return records(self.stream)

    def percent(self) -> int:
        return 100 * self.stream.tell() // max(self.size, 1)

    def asset(self, id: str, limit: int) -> tuple[str, bytes] | None:
        """The name and bytes of a file that a chat refers to, if they came along."""
        return None


class Archive(ImportFile):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        with _unpacking():
            self.zip = zipfile.ZipFile(stream)
        members = [m for m in self.zip.infolist() if not _name(m).startswith(".")]
        unpacked = sum(member.file_size for member in members)
        if unpacked > min(MAX_UNPACKED, max(SMALL, MAX_RATIO * self.size)):
            raise Refusal(
                _("The zip unpacks to %(size)d MB, too much for its size. Import its JSON instead.")
                % {"size": unpacked // 2**20}
            )
        self.assets = {found[0]: m for m in members if (found := _ASSET_ID.match(_name(m)))}
        chats = [m for m in members if _CONVERSATIONS.fullmatch(_name(m))]
        chats = chats or [m for m in members if _name(m).lower().endswith((".json", ".jsonl"))]
        if not chats:
            raise Refusal(
                _("The zip holds no conversations.json. If it holds other zips, import those.")
            )
        self.members = sorted(chats, key=lambda member: member.filename)
        self.size = sum(member.file_size for member in chats)
        self.done = 0

    def records(self) -> Iterator[Any]:
        for member in self.members:
            with _unpacking(), self._open(member) as self.stream:
                yield from records(self.stream)
            self.done += member.file_size

    def percent(self) -> int:
        reading = 0 if self.stream.closed else self.stream.tell()
        return 100 * (self.done + reading) // max(self.size, 1)

    def asset(self, id: str, limit: int) -> tuple[str, bytes] | None:
        member = self.assets.get(id)
        if member is None or member.file_size > limit:
            return None
        with _unpacking(), self._open(member) as stream:
            return _name(member), stream.read(member.file_size)

    def _open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        # Python unpacks the other methods without a bound, whatever size the zip declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        return self.zip.open(member)


def open_source(stream: IO[bytes]) -> ImportFile:
    stream.seek(0)
    return Archive(stream) if stream.read(2) == b"PK" else ImportFile(stream)


def _name(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename.replace("\\", "/")).name


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise Refusal(_("The zip is damaged or incomplete. Download it again.")) from None
    except RuntimeError:
        raise Refusal(
            _("The zip has a password or an unusual compression. Unpack it and import its JSON.")
        ) from None
