"""Times recall and the search of all chats, on chats made by repeating real messages."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from itertools import cycle, islice
from statistics import median, quantiles
from unittest.mock import patch

from benchmarks.recall import trials
from benchmarks.recall.datasets import Chat
from chat import recall
from chat.context.budget import Budget, reply_allowance
from chat.context.values import Cutoffs, Entry, Transcript
from chat.models import Conversation
from chat.state import transcripts
from chat.web.pages import search
from knowledge.search.embedding import Embedder

SIZES = (5_000, 50_000, 45_000)  # 100,000 in all
MESSAGES_A_DAY = 40
QUERIES = ("the", "and the you", "pot", "pottery class", "I went camping", "xylophonist")


def report(chats: Sequence[Chat]) -> None:
    questions = [probe.question for chat in chats for probe in chat.probes][::4]
    # Each text is embedded once however often it is repeated, but only while setting up.
    with patch.object(Embedder, "embed", cache(Embedder.embed)):
        conversations = [trials.imported(_repeated(chats, size)) for size in SIZES]
        for conversation in conversations[:2]:  # A large import leaves embedding for later.
            recall.index(conversation)
    print("\n| Milliseconds | First | Median | 95th percentile | Median of processor time |")
    print("|---|---|---|---|---|")
    for size, conversation in zip(SIZES[:2], conversations, strict=False):
        asked = [_asking(conversation, question) for question in questions]
        for window in (8_192, 32_768):
            budget = Budget(window, reply_allowance(window), recalls=True)
            find = partial(recall.recollect, conversation, further=False)
            finds = [partial(find, each, budget, budget.room * 3 // 4) for each in asked]
            _row(f"A look back in {size:,} messages, window {window:,}", finds)
        said = [each.text for each in chats[0].messages[:100]]
        finds = [partial(find, _asking(conversation, each), budget, budget.room) for each in said]
        _row(f"An ordinary turn in {size:,} messages", finds)
    owner = conversations[0].owner_id
    searches = [partial(search.everywhere, owner, query) for query in QUERIES * 10]
    _row(f"Search of {sum(SIZES):,} messages", searches)


def _repeated(chats: Sequence[Chat], size: int) -> Chat:
    said = islice(cycle(said for chat in chats for said in chat.messages), size)
    start = chats[0].messages[0].at
    messages = (
        replace(each, at=start + timedelta(days=number // MESSAGES_A_DAY))
        for number, each in enumerate(said)
    )
    return Chat(f"{size} messages", tuple(messages), ())


def _asking(conversation: Conversation, question: str) -> Transcript:
    tail = _tail(conversation)
    depth = tail[-1].depth + 1
    entries = (*tail, Entry(0, depth, "user", question, 0), Entry(0, depth + 1, "assistant", "", 0))
    return Transcript(entries, cutoffs=Cutoffs(summary=tail[0].depth), open=True)


@cache
def _tail(conversation: Conversation) -> tuple[Entry, ...]:
    return transcripts.context_state(conversation, words=True).transcript.entries[-10:]


def _row(label: str, calls: Sequence[Callable[[], object]]) -> None:
    elapsed, used = [], []
    for call in calls:
        clock, processor = time.perf_counter(), time.process_time()
        call()
        elapsed.append(1000 * (time.perf_counter() - clock))
        used.append(1000 * (time.process_time() - processor))
    figures = elapsed[0], median(elapsed), quantiles(elapsed, n=20)[-1], median(used)
    print(f"| {label} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)
