"""An export as it was downloaded: a zip, or the JSON from inside one."""

import re
import shutil
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import SEEK_END
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal
from chat.transfer.records import records

MAX_UNPACKED = 8 * 2**30
MAX_RATIO = 200  # chats pack about tenfold; a bomb, a thousandfold
SMALL = 32 * 2**20  # below this, any ratio is harmless
MAX_INNER_ZIPS = 100

_CONVERSATIONS = re.compile(r"conversations([-_]\d+)?\.jsonl?", re.IGNORECASE)
_ASSET_ID = re.compile(r"file[-_][A-Za-z0-9]+")


class ImportFile:
    """A file of JSON. Unless it is `limited`, a chat in it may be of any size."""

    def __init__(self, stream: IO[bytes], limited: bool) -> None:
        self.stream, self.limited = stream, limited
        self.size = stream.seek(0, SEEK_END)
        stream.seek(0)

    def records(self) -> Iterator[Any]:
        return records(self.stream, self.limited)

    def percent(self) -> int:
        return 100 * self.stream.tell() // max(self.size, 1)

    def asset(self, id: str, limit: int) -> tuple[str, bytes] | None:
        """The name and bytes of a file that a chat refers to, if they came along."""
        return None


class Member(NamedTuple):
    zip: zipfile.ZipFile
    info: zipfile.ZipInfo

    @property
    def name(self) -> str:
        return PurePosixPath(self.info.filename.replace("\\", "/")).name

    def open(self) -> IO[bytes]:
        # Python unpacks the other methods without a bound, whatever size the zip declares.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        return self.zip.open(self.info)


class Archive(ImportFile):
    """A zip of an export, or a zip of such zips, as OpenAI's Privacy Portal makes."""

    def __init__(self, stream: IO[bytes], limited: bool) -> None:
        super().__init__(stream, limited)
        self.unpacked = self.done = 0
        with _unpacking(), ExitStack() as copies:
            members = self._members(stream)
            if not any(_CONVERSATIONS.fullmatch(m.name) for m in members):
                members += self._nested(members, copies)
            chats = [m for m in members if _CONVERSATIONS.fullmatch(m.name)]
            chats = chats or [m for m in members if m.name.lower().endswith((".json", ".jsonl"))]
            if not chats:
                raise Refusal(_("The zip holds no conversations.json. Choose the one that does."))
            self.copies = copies.pop_all()
        self.assets = {found[0]: m for m in members if (found := _ASSET_ID.match(m.name))}
        self.members = sorted(chats, key=lambda member: member.info.filename)
        self.size = sum(member.info.file_size for member in chats)

    def records(self) -> Iterator[Any]:
        with self.copies:
            for member in self.members:
                with _unpacking(), member.open() as self.stream:
                    yield from records(self.stream, self.limited)
                self.done += member.info.file_size

    def percent(self) -> int:
        reading = 0 if self.stream.closed else self.stream.tell()
        return 100 * (self.done + reading) // max(self.size, 1)

    def asset(self, id: str, limit: int) -> tuple[str, bytes] | None:
        member = self.assets.get(id)
        if member is None or member.info.file_size > limit:
            return None
        with _unpacking(), member.open() as stream:
            return member.name, stream.read(member.info.file_size)

    def _members(self, stream: IO[bytes]) -> list[Member]:
        archive = zipfile.ZipFile(stream)
        members = [Member(archive, info) for info in archive.infolist()]
        members = [member for member in members if not member.name.startswith(".")]
        self.unpacked += sum(member.info.file_size for member in members)
        if self.unpacked > min(MAX_UNPACKED, max(SMALL, MAX_RATIO * self.size)):
            raise Refusal(
                _("The zip unpacks to %(size)d MB, too much for its size. Import its JSON instead.")
                % {"size": self.unpacked // 2**20}
            )
        return members

    def _nested(self, members: list[Member], copies: ExitStack) -> Iterator[Member]:
        """Yield what the zips among `members` hold. Each is copied out, as it needs seeking."""
        zips = [member for member in members if member.name.lower().endswith(".zip")]
        if len(zips) > MAX_INNER_ZIPS:
            raise Refusal(_("The zip holds too many other zips. Unpack it and import those."))
        for member in zips:
            copy = copies.enter_context(TemporaryFile())  # noqa: SIM115
            with member.open() as packed:
                shutil.copyfileobj(packed, copy)
            yield from self._members(copy)


def open_source(stream: IO[bytes], limited: bool) -> ImportFile:
    """Open a zip or JSON. A file of another familiar kind is refused with advice that fits it."""
    stream.seek(0)
    start = stream.read(64).removeprefix(BOM_UTF8).lstrip()
    if start.startswith(b"%PDF"):
        raise Refusal(_("This is a PDF, not an export. To ask about it, attach it to a chat."))
    if start.startswith(b"#"):
        raise Refusal(_("This is Markdown, which is only for reading. Import the JSON export."))
    if start.startswith(b"<"):
        raise Refusal(_("This is a web page. Import the export's zip or its JSON instead."))
    return (Archive if start.startswith(b"PK") else ImportFile)(stream, limited)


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
