"""Rows to the planner's values: the end of a branch, in a few queries however long it is."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Sum, Value, When

from chat.context import sizes, wording
from chat.context.values import Entry, File, FileUse, Reach, Round, ToolUse, position
from chat.llm.values import Call, Image
from chat.models import Attachment, Conversation, Message, ToolCall
from knowledge import models as knowledge
from knowledge.reading.values import Kind

UNANSWERED = {Message.Status.RUNNING, Message.Status.HELD}


@dataclass(frozen=True, slots=True)
class Loader:
    """Reads no further back than `room` can hold. Without `words`, it reads only the counts."""

    conversation: Conversation
    reach: Reach
    room: int
    sees_images: bool
    words: bool
    withholds: bool = True  # the tool results that quote an excluded file

    def load(self, branch: QuerySet[Message]) -> tuple[tuple[Entry, ...], bool]:
        """The entries, and whether the last is a reply still to be written."""
        entries: list[Entry] = []
        unanswered, size = False, 0
        for pk, depth, role, tokens, status, *text in self._newest_first(branch):
            if status in UNANSWERED:  # Whatever is queued behind it is no part of its request.
                entries, unanswered, size = [], True, 0
            entries.append(Entry(pk, depth, role, "".join(text), tokens))
            size += sizes.FRAME + tokens
            if size > self.room and len(entries) > 2:
                break
        if not entries:
            return (), False
        entries.reverse()
        span = position(entries[0].depth), position(entries[-1].depth + 1) - 1
        ids = {entry.id for entry in entries}
        files = self._files(span, ids)
        rounds = self._rounds(span, echoed=entries[-1].id if unanswered else None)
        return tuple(
            replace(entry, files=tuple(files[entry.id]), rounds=tuple(rounds[entry.id]))
            if entry.id in files or entry.id in rounds
            else entry
            for entry in entries
        ), unanswered

    def unread(self, before: int) -> int:
        """The size of what lies between the summary and depth `before`."""
        if before <= self.reach.summary:
            return 0
        conversation, depths = self.conversation, (self.reach.summary, before - 1)
        messages = conversation.branch().filter(depth__range=depths)
        on_them = Q(message__on_branch=True, message__depth__range=depths)
        calls = conversation.tool_calls.filter(on_them, position__gte=self.reach.activity)
        files = conversation.attachments.filter(on_them, position__gte=self.reach.files)
        files = files.filter(file__excluded=False, file__searched=False)
        parts = (
            messages.aggregate(size=Sum("tokens") + sizes.FRAME * Count("pk")),
            calls.aggregate(size=Sum(F("said_tokens") + F("call_tokens") + F("sent_tokens"))),
            files.aggregate(size=Sum("file__tokens")),
        )
        return sum(part["size"] or 0 for part in parts)

    def _newest_first(self, branch: QuerySet[Message]) -> Iterator[tuple[Any, ...]]:
        columns = ["pk", "depth", "role", "tokens", "status", *(["text"] if self.words else [])]
        rest = branch.filter(depth__gte=self.reach.summary).order_by("-depth")
        page_size = min(100 + self.room // 20, 50_000)
        page = list(rest.values_list(*columns)[:page_size])
        yield from page
        while len(page) == page_size:
            page = list(rest.filter(depth__lt=page[-1][1]).values_list(*columns)[:page_size])
            yield from page

    def _files(self, span: tuple[int, int], ids: set[int]) -> dict[int, list[File]]:
        attachments = Attachment.objects.filter(
            conversation=self.conversation, position__range=span
        )
        columns = ["id", "message", "position", "file", "file__name", "file__tokens"]
        columns += ["file__status", "file__excluded", "file__searched", "file__kind"]
        rows = [row for row in attachments.values(*columns) if row["message"] in ids]
        newest = {row["file"]: row["id"] for row in rows}
        files = defaultdict(list)
        for row in rows:
            use = self._use(row, moved=newest[row["file"]] != row["id"])
            file = File(
                row["file"], row["position"], row["file__name"], "", row["file__tokens"], use
            )
            files[row["message"]].append(file)
        if self.words:
            sent = [f for some in files.values() for f in some if wording.is_sent(f, self.reach)]
            whole = {file.position: file for file in with_contents(sent)}
            for some in files.values():
                some[:] = [whole.get(file.position, file) for file in some]
        return files

    def _use(self, row: dict[str, Any], moved: bool) -> FileUse:
        if row["file__excluded"] or row["file__status"] != knowledge.File.Status.READY:
            return FileUse.WITHHELD
        if row["file__searched"]:
            return FileUse.SEARCHED
        if row["file__kind"] == Kind.IMAGE and not self.sees_images:
            return FileUse.UNSEEN
        return FileUse.MOVED if moved else FileUse.WHOLE

    def _rounds(self, span: tuple[int, int], echoed: int | None) -> dict[int, list[Round]]:
        calls = ToolCall.objects.filter(conversation=self.conversation, position__range=span)
        rounds: dict[int, list[Round]] = defaultdict(list)
        if not calls.exists():  # The query below takes several times as long to build.
            return rounds
        columns = ["message", "round", "position", "call_id", "name", "withheld"]
        columns += ["call_tokens", "said_tokens", "sent_tokens"]
        if self.words:
            # A removed result is not read, unless it is so short that it stays.
            needed = Q(position__gte=self.reach.results)
            needed |= Q(sent_tokens__lte=sizes.counted(wording.RESULT_REMOVED))
            text = ToolCall._meta.get_field("sent")
            calls = calls.annotate(
                result_text=Case(When(needed, then="sent"), default=Value(""), output_field=text)
            )
            columns += ["arguments", "said", "echo", "result_text"]
        excluded = knowledge.File.objects.filter(quoted_by=OuterRef("pk"), excluded=True)
        calls = calls.annotate(withheld=Exists(excluded)).order_by("message", "position")
        for (message, _), group in groupby(
            calls.values(*columns), lambda row: (row["message"], row["round"])
        ):
            first, *others = group
            uses = tuple(_tool_use(row, self.withholds) for row in (first, *others))
            echo = first.get("echo") if message == echoed else None
            rounds[message].append(Round(first.get("said", ""), first["said_tokens"], uses, echo))
        return rounds


def with_contents(files: list[File]) -> list[File]:
    """A file that was deleted a moment ago comes back withheld."""
    rows = knowledge.File.objects.filter(pk__in=[file.id for file in files])
    contents = {
        pk: (text, Image(media_type, bytes(picture)) if picture else None)
        for pk, text, media_type, picture in rows.values_list(
            "pk", "text", "blob__picture_type", "blob__picture"
        )
    }
    return [
        replace(file, text=contents[file.id][0], image=contents[file.id][1])
        if file.id in contents
        else replace(file, use=FileUse.WITHHELD)
        for file in files
    ]


def _tool_use(row: dict[str, Any], withholds: bool) -> ToolUse:
    call = Call(row["call_id"], row["name"], row.get("arguments", ""))
    result = row.get("result_text", "")
    use = ToolUse(row["position"], call, row["call_tokens"], result, row["sent_tokens"])
    if row["withheld"] and withholds:
        return sizes.with_result(use, wording.RESULT_WITHHELD)
    return use if use.result_tokens else sizes.with_result(use, wording.RESULT_EMPTY)
