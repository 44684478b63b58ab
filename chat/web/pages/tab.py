"""What to send one open tab, as HTML that static/js/live.js puts in its place."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from chat.models import Conversation, Message
from chat.models.compiled import compiled
from chat.state import transcripts
from chat.web.pages import listing, timeline
from chat.web.pages.growth import LONG_BLOCK, GrowingText

CONTEXT_PARTIALS = (
    "chat/header.html",
    "chat/context/meter.html",
    "chat/context/nudge.html",
    "chat/dialogs/rename.html",
    "chat/dialogs/settings.html",
    "chat/documents/panel.html",
    "chat/documents/staged.html",
    "chat/files/panel.html",
    "chat/files/staged.html",
    "chat/compaction/pins.html",
    "chat/compaction/status.html",
    "chat/models/status.html",
    "chat/suggestions.html",
    "chat/tools/switches.html",
)
MEMORY_PARTIAL = "chat/compaction/memory.html"
MOST_CHATS = 10 * listing.PAGE


@dataclass(frozen=True, slots=True)
class View:
    """What the tab says it has loaded, in depths. None stands for an end of the branch."""

    first: int | None = None
    last: int | None = None
    reading: int | None = None
    chats: int | None = None


@dataclass(frozen=True, slots=True)
class Growth:
    reply_id: int
    field: str
    at: int
    text: str


@dataclass
class Tab:
    conversation_id: UUID
    view: View = View()
    _growing: dict[tuple[int, str], GrowingText] = field(default_factory=dict)
    _sent: dict[str, int] = field(default_factory=dict)
    _memory: int | None = None

    def catch_up(self, version: int | None) -> str:
        conversation = self._conversation()
        if version != conversation.version:
            return self.timeline()
        running = conversation.messages.filter(status=Message.Status.RUNNING)
        return self.messages(list(running.values_list("pk", flat=True)))

    def timeline(self) -> str:
        conversation = self._conversation()
        stretch = timeline.around(conversation, self.view.reading)
        self.view = View(stretch.older, stretch.newer, self.view.reading, self.view.chats)
        self._growing.clear()
        context = {"conversation": conversation, "stretch": stretch, "cutoffs": stretch.cutoffs}
        html = render_to_string("chat/timeline/stretch.html", context)
        return update("replace", html, version=conversation.version) + _end(stretch.last_id)

    def messages(self, ids: Collection[int]) -> str:
        if not ids:
            return ""
        conversation = self._conversation()
        self._growing = {key: text for key, text in self._growing.items() if key[0] not in ids}
        changed = sorted(_with_ids(tuple(ids)), key=lambda message: message.depth)
        loaded = [
            each for each in changed if each.on_branch and each.depth >= (self.view.first or 0)
        ]
        context = {"conversation": conversation, "cutoffs": transcripts.cutoffs(conversation)}
        html = _joined(
            render_to_string(
                "chat/timeline/message.html", {**context, "item": item, "message": item.message}
            )
            for item in timeline.items(conversation, loaded)
        )
        return update("place", html) + _end(timeline.last_id(conversation))

    def growth(self, events: Iterable[Growth]) -> str:
        grown = {}
        for event in events:
            if text := self._text_up_to(event):
                text.add(event.text[text.length - event.at :])
                grown[f"{event.field}-{event.reply_id}"] = text
        frames = {target: text.frame() for target, text in grown.items()}
        return "".join(
            update("grow", frame.html, into=target, keep=frame.keep)
            for target, frame in frames.items()
        )

    def is_quick(self, events: Sequence[Growth]) -> bool:
        """Whether `growth` needs no query for these, and has little to render."""
        event, *others = events
        text = self._continued_by(event)
        if others or (event.at and not text):
            return False
        return len(event.text) + (text.unsettled if text else 0) <= LONG_BLOCK

    def context(self) -> str:
        conversation = self._conversation()
        state = transcripts.context_state(conversation)
        context = {
            "conversation": conversation,
            "user": conversation.owner,
            "state": state,
            "cutoffs": state.transcript.cutoffs,
        }
        shown = timeline.markers(conversation, self.view.first, self.view.last)
        markers = [
            render_to_string("chat/timeline/marker.html", {**context, "compaction": each})
            for each in shown
        ]
        if state.transcript.cutoffs.summary:
            markers.append(render_to_string("chat/timeline/cut.html", context))
        # Few turns change the rules or the summary, and the others need not read its lines.
        memory = hash((conversation.instructions, state.transcript.summary))
        due = CONTEXT_PARTIALS if memory == self._memory else (*CONTEXT_PARTIALS, MEMORY_PARTIAL)
        self._memory = memory
        partials = self._changed(due, context)
        return update("morph", partials) + update("mark", _joined(markers))

    def chats(self) -> str:
        conversation = self._conversation()
        size = min(max(self.view.chats or 0, listing.PAGE), MOST_CHATS)
        context = {
            "conversation": conversation,
            "listing": listing.page(conversation.owner_id, size=size),
        }
        return update("morph", self._changed(["chat/list/list.html"], context))

    def _conversation(self) -> Conversation:
        return Conversation.load(self.conversation_id)

    def _changed(self, templates: Iterable[str], context: dict[str, Any]) -> SafeString:
        """Render the templates, and return those that differ from what the tab was last sent."""
        rendered = {name: render_to_string(name, context) for name in templates}
        changed = [html for name, html in rendered.items() if self._sent.get(name) != hash(html)]
        self._sent |= {name: hash(html) for name, html in rendered.items()}
        return _joined(changed)

    def _continued_by(self, event: Growth) -> GrowingText | None:
        text = self._growing.get((event.reply_id, event.field))
        return text if text and event.at <= text.length <= event.at + len(event.text) else None

    def _text_up_to(self, event: Growth) -> GrowingText | None:
        """The text that the event goes on with, or None if the reply has since moved on."""
        if text := self._continued_by(event):
            return text
        stored = _with_ids((event.reply_id,)) if event.at else []
        start = getattr(stored[0], event.field)[: event.at] if stored else ""
        if len(start) < event.at:
            return None
        text = self._growing[event.reply_id, event.field] = GrowingText()
        text.add(start)
        return text


def update(how: str, html: str = "", **data: object) -> str:
    attributes = format_html_join("", ' data-{}="{}"', data.items())
    return format_html('<div hx-swap-oob="{}:#timeline"{}>{}</div>', how, attributes, html)


@compiled
def _with_ids(ids: tuple[int, ...]) -> QuerySet[Message]:
    """Select messages by id alone: given a depth, SQLite would walk the branch from there."""
    return timeline.dated(Message.objects.filter(pk__in=ids))


def _end(last_id: int | None) -> str:
    return update("morph", render_to_string("chat/timeline/end.html", {"last_id": last_id}))


def _joined(parts: Iterable[str]) -> SafeString:
    return format_html_join("", "{}", ((part,) for part in parts))
