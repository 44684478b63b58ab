"""Rows to the planner's values: the end of a branch, in a few queries however long it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, tzinfo
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Sum, Value, When

from chat.context import sizes, wording
from chat.context.values import AttachedFile, Cutoffs, Entry, FileUse, Round, ToolUse, position
from chat.llm.values import Call, Image
from chat.models import Attachment, Conversation, Message, ToolCall
from chat.models.attachments import place
from chat.models.compiled import compiled
from knowledge import models as knowledge

UNANSWERED = {Message.Status.RUNNING, Message.Status.HELD}
DEEPEST = 2**31 - 1

Row = tuple[Any, ...]
COLUMNS = ["pk", "depth", "role", "tokens", "status", "created_at"]
ROLE, TOKENS, STATUS, CREATED_AT = range(2, 6)


@dataclass(frozen=True, slots=True)
class Loader:
    """Loads a branch's entries, as far back as `room` holds. Without `words`, only their counts."""

    conversation: Conversation
    cutoffs: Cutoffs
    room: int
    sees_images: bool
    words: bool
    zone: tzinfo | None  # None leaves the entries undated
    withholds: bool = True  # the tool results that quote an excluded file

    def branch(self, last: int) -> tuple[tuple[Entry, ...], bool]:
        """The entries up to depth `last`, and whether they end in a reply still to be written."""
        return self._load(self._newest_first(last))

    def path(self, messages: QuerySet[Message]) -> tuple[Entry, ...]:
        """The entries of any path through the tree."""
        return self._load(_rows(messages, self.cutoffs.summary, self.words))[0]

    def _load(self, newest_first: Iterable[Row]) -> tuple[tuple[Entry, ...], bool]:
        rows: list[Row] = []
        unanswered, size = False, 0
        for row in newest_first:
            if row[STATUS] in UNANSWERED:  # Whatever is queued behind it is no part of its request.
                rows, unanswered, size = [], True, 0
            rows.append(row)
            size += sizes.FRAME + row[TOKENS]
            if size > self.room and len(rows) > 2:
                break
        if not (entries := list(self._dated(rows[::-1]))):
            return (), False
        span = position(entries[0].depth), position(entries[-1].depth + 1) - 1
        ids = {entry.id for entry in entries}
        files = self._files(span, ids)
        for question in entries[-2:-1] if unanswered else ():
            if not (question.tokens or question.id in files):
                deleted = AttachedFile(0, position(question.depth), "", "", 0, FileUse.DELETED)
                files[question.id].append(deleted)
        rounds = self._rounds(span, echoed=entries[-1].id if unanswered else None)
        return tuple(
            replace(entry, files=tuple(files[entry.id]), rounds=tuple(rounds[entry.id]))
            if entry.id in files or entry.id in rounds
            else entry
            for entry in entries
        ), unanswered

    def _dated(self, rows: list[Row]) -> Iterator[Entry]:
        """An entry for each row. A question takes its reply's day, so the last day is today."""
        day: date | None = None
        for row, following in zip(rows, [*rows[1:], *rows[-1:]], strict=True):
            pk, depth, role, tokens, _status, _at, *text = row
            before = day
            if self.zone and (role == "user" or not day):
                answer = following if following[ROLE] == "assistant" else row
                day = answer[CREATED_AT].astimezone(self.zone).date()
            opens_day = bool(before) and day != before
            yield Entry(pk, depth, role, "".join(text), tokens, day=day, opens_day=opens_day)

    def unread(self, before: int) -> int:
        """The size of what lies between the summary and depth `before`."""
        if before <= self.cutoffs.summary:
            return 0
        conversation, depths = self.conversation, (self.cutoffs.summary, before - 1)
        messages = conversation.branch().filter(depth__range=depths)
        on_them = Q(message__on_branch=True, message__depth__range=depths)
        calls = conversation.tool_calls.filter(on_them, position__gte=self.cutoffs.activity)
        files = conversation.attachments.filter(on_them).placed(sees_images=self.sees_images)
        parts = (
            messages.aggregate(size=Sum("tokens") + sizes.FRAME * Count("pk")),
            calls.aggregate(size=Sum(F("said_tokens") + F("call_tokens") + F("sent_tokens"))),
        )
        attached = sum(sizes.file_size(file, self.cutoffs) for file in files)
        return attached + sum(part["size"] or 0 for part in parts)

    def _newest_first(self, last: int) -> Iterator[Row]:
        # A power of two, since each size is a statement of its own.
        size = 2 ** min(100 + self.room // 40, 50_000).bit_length()
        chat, first = self.conversation.pk, self.cutoffs.summary
        while True:
            yield from (page := _page(chat, first, last, words=self.words, size=size))
            if len(page) < size:
                return
            last = page[-1][1] - 1

    def _files(self, span: tuple[int, int], ids: set[int]) -> dict[int, list[AttachedFile]]:
        rows = [row for row in _attachments(self.conversation.pk, *span) if row.message_id in ids]
        placed = place(rows, sees_images=self.sees_images)
        files = defaultdict(list)
        for row, file in zip(
            rows, with_contents(placed, self.cutoffs) if self.words else placed, strict=True
        ):
            files[row.message_id or 0].append(file)
        return files

    def _rounds(self, span: tuple[int, int], echoed: int | None) -> dict[int, list[Round]]:
        calls = _calls(self.conversation.pk, *span, self.cutoffs.results, words=self.words)
        rounds: dict[int, list[Round]] = defaultdict(list)
        for (message, _), group in groupby(calls, lambda row: (row["message"], row["round"])):
            first, *others = group
            uses = tuple(_tool_use(row, self.withholds) for row in (first, *others))
            echo = first.get("echo") if message == echoed else None
            rounds[message].append(Round(first.get("said", ""), first["said_tokens"], uses, echo))
        return rounds


def _rows(messages: QuerySet[Message], first: int, words: bool) -> QuerySet[Message, Row]:
    columns = [*COLUMNS, "text"] if words else COLUMNS
    return messages.filter(depth__gte=first).order_by("-depth").values_list(*columns)


@compiled
def _page(chat: UUID, first: int, last: int, *, words: bool, size: int) -> QuerySet[Message, Row]:
    branch = Message.objects.filter(conversation=chat, depth__lte=last).branch()
    return _rows(branch, first, words)[:size]


@compiled
def _attachments(chat: UUID, start: int, end: int) -> QuerySet[Attachment]:
    attachments = Attachment.objects.filter(conversation=chat, position__range=(start, end))
    return attachments.with_outlines()


@compiled
def _calls(
    chat: UUID, start: int, end: int, first_result: int, *, words: bool
) -> QuerySet[ToolCall, dict[str, Any]]:
    calls = ToolCall.objects.filter(conversation=chat, position__range=(start, end))
    columns = ["message", "round", "position", "call_id", "name", "withheld"]
    columns += ["call_tokens", "said_tokens", "sent_tokens"]
    if words:
        # A removed result is not read, unless it is so short that it stays.
        needed = Q(position__gte=first_result)
        needed |= Q(sent_tokens__lte=sizes.counted(wording.RESULT_REMOVED))
        text = ToolCall._meta.get_field("sent")
        calls = calls.annotate(
            result_text=Case(When(needed, then="sent"), default=Value(""), output_field=text)
        )
        columns += ["arguments", "said", "echo", "result_text"]
    excluded = knowledge.File.objects.filter(quoted_by=OuterRef("pk"), excluded=True)
    calls = calls.annotate(withheld=Exists(excluded))
    return calls.order_by("message", "position").values(*columns)


def with_contents(files: list[AttachedFile], cutoffs: Cutoffs) -> list[AttachedFile]:
    """`files`, with the text or image of those that are sent. One just deleted is withheld."""
    if not (sent := {file.id for file in files if file.is_sent(cutoffs)}):
        return files
    rows = knowledge.File.objects.filter(pk__in=sent)
    contents = {
        pk: (text, Image(media_type, bytes(picture)) if picture else None)
        for pk, text, media_type, picture in rows.values_list(
            "pk", "text", "blob__picture_type", "blob__picture"
        )
    }
    return [
        replace(
            file,
            text=file.preface + contents[file.id][0],
            image=contents[file.id][1] if file.shows_image else None,
        )
        if file.id in contents
        else replace(file, use=FileUse.WITHHELD if file.id in sent else file.use)
        for file in files
    ]


def _tool_use(row: dict[str, Any], withholds: bool) -> ToolUse:
    call = Call(row["call_id"], row["name"], row.get("arguments", ""))
    result = row.get("result_text", "")
    use = ToolUse(row["position"], call, row["call_tokens"], result, row["sent_tokens"])
    if row["withheld"] and withholds:
        # Its arguments name the file, and may quote it.
        call_tokens = sizes.counted(call.name) + sizes.counted("{}")
        use = replace(use, call=replace(call, arguments="{}"), call_tokens=call_tokens)
        return sizes.with_result(use, wording.RESULT_WITHHELD)
    return use if use.result_tokens else sizes.with_result(use, wording.RESULT_EMPTY)
