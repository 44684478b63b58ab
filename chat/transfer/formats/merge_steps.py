"""Other apps store a reply as steps: thoughts, calls, results, text. Here it is one node."""

import json
import mimetypes
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256

from django.utils.translation import gettext as _

from chat.context.values import Role
from chat.runtime.errors import Refusal
from chat.transfer.report import Report, Skip
from chat.transfer.values import Call, Chat, ExportedFile, Node


@dataclass(frozen=True, slots=True)
class Thought:
    text: str


@dataclass(frozen=True, slots=True)
class Asked:
    id: str
    name: str
    arguments: object


@dataclass(frozen=True, slots=True)
class Answered:
    """A tool's result. With no `id`, it answers the first open call of the latest round."""

    id: str
    text: str
    failed: bool = False
    tool: str = ""  # named where a tool may answer a call several times, or speak unasked


Part = str | Thought | Asked | Answered | ExportedFile


@dataclass(slots=True)
class Step:
    """A message as its app stores it. One without parts only links its parent to its children."""

    key: str
    parent: str | None
    role: Role
    parts: list[Part] = field(default_factory=list)
    at: datetime | None = None
    model: str = ""
    joins: bool = False  # it goes on with the reply before it, if there is one


@dataclass(slots=True)
class _Run:
    """The steps of one message, last first. Branches that part in mid-reply share its start."""

    step: Step
    earlier: "_Run | None"
    parent: str | None


def as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def attached(name: str, data: bytes) -> ExportedFile:
    return ExportedFile(sha256(data).hexdigest(), name, data)


def extracted(name: str, text: str) -> ExportedFile:
    """A document of which the export has only the text, named so that it opens as text."""
    name = name or "pasted"
    is_text = (mimetypes.guess_type(name)[0] or "").startswith("text/")
    return attached(name if is_text else f"{name}.txt", text.encode(errors="replace"))


def absent(name: object, report: Report) -> str:
    """What stands in for a file that the export only names."""
    report.skip(Skip.MISSING_FILE)
    return _("[Not in the export: %(name)s]") % {"name": name or _("image")}


def fold(chat: Chat, steps: Iterable[Step], current: str | None, report: Report) -> Chat:
    """Give `chat` the tree that `steps` make, on the branch of `current` or else the newest."""
    by_key = {step.key: step for step in steps}
    children: dict[str | None, list[Step]] = defaultdict(list)
    for step in by_key.values():
        children[step.parent if step.parent in by_key else None].append(step)
    current = _leaf(children, current if current in by_key else next(reversed(by_key), None))
    tree = _Tree(chat, report, allowance=10 * sum(len(s.parts) for s in by_key.values()))
    waiting: list[tuple[Step, _Run | None]] = [(step, None) for step in reversed(children[None])]
    reached = 0
    while waiting:
        step, run = waiting.pop()
        reached += 1
        if step.parts and step.joins and run and run.step.role == step.role:
            run = _Run(step, run, run.parent)
        elif step.parts:
            run = _Run(step, None, tree.close(run))
        if step.key not in children:
            leaf = tree.close(run)
            if step.key == current:
                chat.current = leaf
        waiting += [(child, run) for child in reversed(children.get(step.key, []))]
    if reached < len(by_key):
        raise Refusal(_("Its messages name each other as parents in a circle. Export it again."))
    if chat.nodes and not chat.current:
        chat.current = chat.nodes[-1].key
    return chat


def _leaf(children: dict[str | None, list[Step]], key: str | None) -> str | None:
    for _parent in children:  # bounded, as the parents may form a circle
        if key in children:
            key = children[key][-1].key
    return key


class _Tree:
    def __init__(self, chat: Chat, report: Report, allowance: int) -> None:
        self.chat = chat
        self.report = report
        self.allowance = allowance
        self.closed: dict[str, str | None] = {}
        self.file_keys: set[str] = set()

    def close(self, run: _Run | None) -> str | None:
        """Make a node of `run`. Returns the key of the node that the next message follows."""
        if run is None:
            return None
        if run.step.key not in self.closed:
            node = self._node(run)
            if node.text or node.calls or node.files or node.reasoning:
                self.chat.nodes.append(node)
                self.closed[node.key] = node.key
            else:
                self.report.skip(Skip.EMPTY_MESSAGE)
                self.closed[node.key] = node.parent
        return self.closed[run.step.key]

    def _node(self, last: _Run) -> Node:
        steps: deque[Step] = deque()
        run: _Run | None = last
        while run:
            steps.appendleft(run.step)
            self.allowance -= len(run.step.parts)
            run = run.earlier
        if self.allowance < 0:
            raise Refusal(_("Its replies branch too often in their middle. Export it again."))
        draft = _Draft(Node(last.step.key, last.parent, last.step.role), self.report)
        for step in steps:
            draft.add(step)
        if len(steps) > 1:
            self.chat.earlier_keys[last.step.key] = [step.key for step in steps][:-1]
        for file in draft.files:
            if file.key not in self.file_keys:
                self.file_keys.add(file.key)
                self.chat.files.append(file)
        return draft.finish()


class _Draft:
    def __init__(self, node: Node, report: Report) -> None:
        self.node = node
        self.report = report
        self.texts: list[str] = []
        self.thoughts: list[str] = []
        self.files: list[ExportedFile] = []
        self.further: dict[int, list[str]] = defaultdict(list)
        self.round = -1
        self.open_calls: dict[str, deque[Call]] = {}

    def add(self, step: Step) -> None:
        self.node.created_at = self.node.created_at or step.at
        self.node.model = step.model or self.node.model
        in_round = False
        for part in step.parts:
            match part:
                case str() if part.strip():
                    self.texts.append(part)
                case Thought(text) if text.strip():
                    self.thoughts.append(text)
                case ExportedFile():
                    self.files.append(part)
                case Asked():
                    self._ask(part, in_round and not self.texts)
                    in_round = True
                case Answered():
                    self._answer(part)
                    in_round = False

    def finish(self) -> Node:
        for index, texts in self.further.items():
            call = self.node.calls[index]
            call.result = "\n\n".join(filter(None, [call.result, *texts]))
        self.node.text = "\n\n".join(self.texts)
        self.node.reasoning = "\n\n".join(self.thoughts)
        self.node.files = list(dict.fromkeys(file.key for file in self.files))
        return self.node

    def _ask(self, asked: Asked, in_round: bool) -> None:
        if not in_round:
            self.round += 1
        call = Call(
            asked.id or f"call_{len(self.node.calls)}",
            asked.name,
            as_text(asked.arguments),
            self.round,
        )
        call.said, self.texts = "\n\n".join(self.texts), []
        self.node.calls.append(call)
        for id in {asked.id, ""}:
            calls = self.open_calls.setdefault(id, deque())
            if calls and calls[0].round < self.round:  # ids repeat: the latest round has them now
                calls.clear()
            calls.append(call)

    def _answer(self, answered: Answered) -> None:
        calls = self.open_calls.get(answered.id, deque())
        while calls:
            if (call := calls.popleft()).status == "unknown":
                call.result, call.status = answered.text, "failed" if answered.failed else "done"
                return
        if not answered.tool:
            self.report.skip(Skip.STRAY_RESULT)
        elif answered.text:
            self._volunteer(answered)

    def _volunteer(self, answered: Answered) -> None:
        last = self.node.calls[-1] if self.node.calls and not self.texts else None
        if last and last.name.partition(".")[0] == answered.tool.partition(".")[0]:
            self.further[len(self.node.calls) - 1].append(answered.text)
        else:
            self._ask(Asked("", answered.tool, {}), in_round=False)
            self._answer(answered)
