"""Runs every trial on a data set, and prints its table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.test import override_settings

from benchmarks.recall import trials
from benchmarks.recall.datasets import Chat, Probe
from benchmarks.recall.scoring import Outcome


def report(name: str, chats: Iterable[Chat], windows: Sequence[int], brief: bool) -> None:
    results: dict[str, dict[int, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for chat in chats:
        conversation = trials.stored(chat)
        for window in windows:
            with override_settings(WINDOW=window):
                results["Just compacted"][window] += trials.just_compacted(chat, conversation)
                if not brief:
                    results["Newest messages only"][window] += trials.newest_messages(chat, window)
                    results["At 85% fill"][window] += trials.nearly_full(chat, conversation)
    print(f"\n| {name} | Questions | {' | '.join(f'Window {window:,}' for window in windows)} |")
    print("|---" * (2 + len(windows)) + "|")
    for trial, by_window in results.items():
        _row(trial, by_window.values(), lambda probe: True)
    compacted = results["Just compacted"].values()
    _row("… only the user's words needed", compacted, lambda probe: not _needs_assistant(probe))
    _row("… the assistant's needed", compacted, _needs_assistant)
    for kind in sorted({outcome.probe.kind for outcomes in compacted for outcome in outcomes}):
        _row(f"… {kind.replace('_', ' ')}", compacted, lambda probe: probe.kind == kind)  # noqa: B023


def _needs_assistant(probe: Probe) -> bool:
    return any(said.role == "assistant" for said in probe.evidence)


def _row(label: str, columns: Iterable[Sequence[Outcome]], wanted: Callable[[Probe], bool]) -> None:
    hits = [[each.hit for each in outcomes if wanted(each.probe)] for outcomes in columns]
    if hits[0]:
        shares = " | ".join(f"{sum(column) / len(column):.1%}" for column in hits)
        print(f"| {label} | {len(hits[0])} | {shares} |", flush=True)
