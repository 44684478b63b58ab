"""Longthread's own JSON: the plain form, plus the whole chat under "longthread"."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import MAXYEAR, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from chat.context.values import position
from chat.runtime.errors import Refusal
from chat.transfer.formats import plain
from chat.transfer.formats.merge_steps import as_text
from chat.transfer.report import Report, Skip
from chat.transfer.values import VERSION, Chat, ExportedLine, LazyBytes, Node

if TYPE_CHECKING:
    from pydantic import TypeAdapter

PART = "longthread"
MOST_SPANNED = 3  # times the text of the messages, by all the versions of documents together


def write(chat: Chat) -> Iterator[str]:
    """Yield the chat's JSON in parts. Each message is copied, and each file read, in its turn."""
    left_out: Any = {0: {"earlier_keys": True, "files": {"__all__": {"data"}}}}
    whole = _adapter().dump_python([replace(chat, nodes=[])], mode="json", exclude=left_out)[0]
    whole["nodes"] = chat.nodes
    for written, file in zip(whole["files"], chat.files, strict=True):
        written["data"] = file.data
    record = {
        "title": chat.title,
        "messages": plain.messages(chat),
        PART: {"version": VERSION, **whole},
    }
    return json.JSONEncoder(ensure_ascii=False, indent=1, default=_encodable).iterencode(record)


def _encodable(value: Node | bytes | LazyBytes) -> object:
    if isinstance(value, Node):
        return _node_adapter().dump_python(value, mode="json")
    return urlsafe_b64encode(bytes(value)).decode()


def read(record: dict[str, Any], report: Report) -> Chat:
    if (version := record[PART].get("version")) != VERSION:
        raise Refusal(
            _("It is in version %(version).20s of the format. Upgrade Longthread to import it.")
            % {"version": version}
        )
    chat = _validated(record[PART])
    _check_memory(chat, _depths(chat))
    _check_documents(chat)
    if _words(record["messages"]) != _words(plain.messages(chat)):
        report.skip(Skip.EDITED)
        return plain.read(record, report)
    chat.title = as_text(record.get("title"))
    return chat


@cache
def _adapter() -> "TypeAdapter[list[Chat]]":
    from pydantic import ConfigDict, TypeAdapter  # slow to load, and most processes never need it

    config = ConfigDict(val_json_bytes="base64", arbitrary_types_allowed=True)
    return TypeAdapter(list[Chat], config=config)


@cache
def _node_adapter() -> "TypeAdapter[Node]":
    from pydantic import TypeAdapter

    return TypeAdapter(Node)


def _validated(part: dict[str, Any]) -> Chat:
    from pydantic import ValidationError

    try:
        return _adapter().validate_python([part])[0]
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(".".join(map(str, first["loc"][1:]))) from None


def _words(messages: list[dict[str, Any]]) -> list[object]:
    return [message.get("content") for message in messages]


def _depths(chat: Chat) -> dict[str, int]:
    depths: dict[str, int] = {}
    files = {None, *(file.key for file in chat.files)}
    for node in chat.nodes:
        placed = node.key not in depths and (node.parent is None or node.parent in depths)
        _require(placed and files.issuperset(node.files) and _is_sound(node), f"node {node.key}")
        depths[node.key] = 0 if node.parent is None else depths[node.parent] + 1
    _require(chat.current in depths or not depths, "current")
    return depths


def _is_sound(node: Node) -> bool:
    rounds = [call.round for call in node.calls]
    if node.created_at and not _is_utc(node.created_at):
        return False
    if node.status == "forgotten" and (node.text or node.reasoning):
        return False
    return rounds == sorted(rounds) and not (node.role == "user" and rounds)


def _check_memory(chat: Chat, depths: dict[str, int]) -> None:
    """Refuse memory that reaches past its message, or hides what no summary covers."""
    for pin in chat.pins:
        tied = pin.source is None or (
            pin.since is not None and pin.since <= depths.get(pin.source, -1)
        )
        _require(tied, f"pin {pin.key}")
    for strike in chat.strikes:
        _require(depths.get(strike.source) == strike.first <= strike.last, f"strike {strike.key}")
    for piece in chat.pieces:
        tied = piece.start < piece.end == depths.get(piece.last, -1) + 1
        _require(tied and _within(piece.lines, piece.end), f"piece {piece.key}")
    ends: dict[str, int] = {}
    for summary in chat.summaries:
        _require(_within(summary.lines, summary.end), f"summary {summary.key}")
        ends[summary.key] = summary.end
    deepest = max(depths.values(), default=0)
    for one in chat.compactions:
        end = depths.get(one.through, -1) + 1
        furthest = max(one.files_reach, one.results_reach, one.activity_reach)
        tied = end > 0 and furthest <= position(end) and one.summary_reach <= end
        # One without a summary has had it erased, and gets a digest when it comes into force.
        covered = one.summary is None or ends.get(one.summary) == one.summary_reach
        shown = one.shown_after <= deepest and _is_utc(one.created_at)
        shown = shown and (one.made_after is None or one.made_after in depths)
        _require(tied and covered and shown, f"compaction {one.key}")


def _check_documents(chat: Chat) -> None:
    """Each version is a span of a message, and each amendment is to a version of its document."""
    lengths = {node.key: len(node.words) for node in chat.nodes}
    _require(chat.documents_found_through in (None, *lengths), "documents_found_through")
    spanned = sum(each.end - each.start for one in chat.documents for each in one.versions)
    _require(spanned <= MOST_SPANNED * sum(lengths.values()), "documents")
    for number, document in enumerate(chat.documents):
        _require(bool(document.versions), f"document {number}")
        whole: set[str | None] = {None}
        keys = set()
        for each in document.versions:
            spans = each.start < each.end <= lengths.get(each.message, 0)
            tied = each.amends in whole and (
                each.rejected_by is None or each.rejected_by in lengths
            )
            _require(spans and tied and each.key not in keys, f"version {each.key}")
            keys.add(each.key)
            if each.amends is None:
                whole.add(each.key)


def _is_utc(at: datetime) -> bool:
    return at.utcoffset() == timedelta(0) and 1970 <= at.year < MAXYEAR


def _within(lines: Iterable[ExportedLine], end: int) -> bool:
    return all(line.first <= line.last < end for line in lines)


def _require(sound: bool, place: str) -> None:
    if not sound:
        raise _damaged(place)


def _damaged(place: str) -> Refusal:
    return Refusal(
        _("Its “longthread” part is damaged at %(place).60s. Export it again, or remove that part.")
        % {"place": place}
    )
