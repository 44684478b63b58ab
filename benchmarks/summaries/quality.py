"""Compacts each planted chat through the product, with a real model and with none."""

import io
import json
import re
from collections import Counter, defaultdict

from benchmarks.recall.datasets import Chat
from benchmarks.summaries.planted import Plant
from benchmarks.summaries.relay import Relay
from benchmarks.summaries.scoring import score
from chat.actions import compactions
from chat.compaction.composing import compose
from chat.context import planner
from chat.models import Conversation, Ledger
from chat.state import transcripts
from chat.transfer.importing import Import
from project.accounts.actions import owner

COLUMNS = ["stale alone", "revoked alone", "inverted", "wrong figures", "lines"]


def report(chats: list[tuple[Chat, Plant]], relay: Relay, show: bool) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    dropped: Counter[str] = Counter()
    failed = 0
    for chat, plant in chats:
        while True:
            relay.answers.clear()
            conversation = _imported(chat)
            compaction = compactions.compact_and_wait(conversation)
            if not relay.fetch():
                break
        summary, pieces = compaction.summary, conversation.pieces.filter(merged=False)
        written = [line.text for piece in pieces for line in piece.statements if not line.quoted]
        dropped += sum((piece.drops for piece in pieces), Counter())
        failed += bool(compaction.failure)
        conversation.pieces.all().delete()
        room = transcripts.context_state(conversation).budget.summary
        digest = compose(conversation, summary.end, room, None)
        for name, lines in {
            "Summary": [line.text for line in summary.statements],
            "Digest": [line.text for line in digest.statements],
            "Written statements, checked": written,
            "The model's answers, unchecked": _lines(relay.answers),
        }.items():
            totals[name].update(score(lines, plant, chat))
        if show:
            print(f"## {chat.name} {compaction.failure}", *relay.answers, sep="\n-----\n")
            print("----- Passed:", *written, summary.text, sep="\n", flush=True)
    _print(totals)
    print("Unsupported statements dropped:", {str(why): count for why, count in dropped.items()})
    print(f"Chats with a stretch that the model failed at: {failed} of {len(chats)}")


def report_digest(chats: list[tuple[Chat, Plant]], show: bool) -> None:
    total: Counter[str] = Counter()
    for chat, plant in chats:
        conversation = _imported(chat)
        state = transcripts.context_state(conversation)
        end = planner.manual_cut(state.transcript, state.budget)
        digest = compose(conversation, end, state.budget.summary, None)
        total.update(score([line.text for line in digest.statements], plant, chat))
        if show:
            print(f"## {chat.name}", digest.text, sep="\n")
    _print({"Digest": total})


def _print(totals: dict[str, Counter[str]]) -> None:
    print("| | Rules kept | Facts kept |", " | ".join(map(str.capitalize, COLUMNS)), "|")
    for name, total in totals.items():
        kept = [f"{total[f'{kind} kept']} of {total[kind]}" for kind in ("rules", "facts")]
        print(f"| {name} |", " | ".join([*kept, *(str(total[each]) for each in COLUMNS)]), "|")


def _imported(chat: Chat) -> Conversation:
    """The chat, in place of any that was imported before."""
    messages = [
        {"role": said.role, "content": said.text, "created_at": said.at.isoformat()}
        for said in chat.messages
    ]
    Conversation.objects.all().delete()
    Ledger.objects.all().delete()
    plain = json.dumps({"title": chat.name, "messages": messages})
    [conversation] = Import(owner(), io.BytesIO(plain.encode())).chats()
    return conversation


def _lines(answers: list[str]) -> list[str]:
    found = (line for answer in answers for line in re.split(r"\n|(?<=[a-z]{3}\.) ", answer))
    return [bare for line in found if (bare := re.sub(r"^\W*\d+[.)] |\[\d+\]", "", line).strip())]
