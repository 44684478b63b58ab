"""One module for each kind of export. A record's shape says which kind it is."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from django.utils.translation import gettext as _

from chat.context.values import SLOTS
from chat.runtime.errors import Refusal
from chat.transfer.formats import chatgpt, claude, native, openwebui, plain
from chat.transfer.records import MAX_RECORD, MAX_VALUES, TooLarge
from chat.transfer.report import Report
from chat.transfer.sources import ImportFile
from chat.transfer.values import Chat

MAX_MESSAGES = 200_000


def chat_records(records: Iterable[Any]) -> Iterator[Any]:
    """One record for each chat: wrappers are opened, and loose messages are gathered."""
    for loose, group in groupby(records, _is_message):
        if loose:
            messages = list(islice(group, MAX_MESSAGES + 1))
            _check_size(len(messages))
            yield {"messages": messages}
            continue
        for record in group:
            match record:
                case {"chats": list(chats)} | {"conversations": list(chats)}:
                    yield from chats
                case _:
                    yield record


def read(record: Any, source: ImportFile, report: Report) -> Chat:
    try:
        chat = _read(record, source, report)
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        # These formats have no published schema, so a surprise spoils one chat and not the import.
        raise Refusal(
            _("Its fields are not those of a known export (%(cause).80s). Export it again.")
            % {"cause": f"{type(error).__name__}: {error}"}
        ) from None
    if source.limited:
        _check_size(len(chat.nodes))
    if any(max(len(node.calls), len(node.files)) >= SLOTS for node in chat.nodes):
        raise Refusal(
            _("A message has %(limit)d or more calls or files. Split it.") % {"limit": SLOTS}
        )
    return chat


def _read(record: Any, source: ImportFile, report: Report) -> Chat:
    match record:
        case TooLarge():
            raise Refusal(
                _(
                    "Its text is over the limit of %(size)d MB or %(values)d million values. "
                    "The command “longthread import” has no such limit."
                )
                % {"size": MAX_RECORD // 2**20, "values": MAX_VALUES // 10**6}
            )
        case {"data_files": list()}:
            raise Refusal(
                _(
                    "This is Claude's list of download links. Open it, download the zip of "
                    "conversations that it names, and import that."
                )
            )
        case {native.PART: dict(), "messages": list()}:
            return native.read(record, report)
        case {"mapping": dict()}:
            return chatgpt.read(record, source, report)
        case {"chat_messages": list()}:
            return claude.read(record, report)
        case {"chat": dict()} | {"history": dict()}:
            return openwebui.read(record, report)
        case {"messages": object()}:
            return plain.read(record, report)
        case list():
            return plain.read({"messages": record}, report)
    raise Refusal(_("It has no “messages”, and is not a chat from ChatGPT, Claude or Open WebUI."))


def _is_message(record: object) -> bool:
    return isinstance(record, dict) and "role" in record


def _check_size(messages: int) -> None:
    if messages > MAX_MESSAGES:
        raise Refusal(
            _("A chat may have at most %(limit)d messages. Split it.") % {"limit": MAX_MESSAGES}
        )
