"""Feeds the project's own parsers mangled input, under a cap on memory and on time for each input.

    python -m benchmarks.fuzz [--seconds 600] [--seed 0] [imports] [notes] [streams] [markdown]

A parser may refuse in its own words. Any other error is printed with the number of its input, and
the run ends with an error status.
"""

import argparse
import json
import random
import resource
import signal
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import httpx

from benchmarks.scratch import scratch_site
from tests.scripted import Error, Reply

MEMORY = 4 * 2**30  # of address space
SECONDS_AN_INPUT = 20
ODD_VALUES = [
    *(None, True, -1, 0, 2**31, 10**30, 1e308, float("nan"), [], {}, [[]], [None], {"a": {}}),
    *("", " ", "\0", "\ud83d", "user", "assistant", "tool", "m0", "1", "0001-01-01", "x" * 5_000),
]
MARKS = [
    *"[]{}()\"'`$\\|*_^#-:,<>&~\n\0 é中",
    "```",
    "$$",
    "\\frac",
    "\\left",
    "[1]",
    "\n\n",
    "\\u",
]
NOTES = """## 2. Standing instructions
- "Always answer in French" [0]
## 3. Facts and decisions
- The ferry leaves at 9:15, and costs 12 euros [1-2]
**Open questions:**
1. Which pier? 【2】"""
MARKDOWN = r"""# Title **bold** [link](https://example.com "t") ![image](https://example.com)
| a | $|b|$ |
|--:|---|
| `c|d` | שלום |
> - $\frac{a^2}{\sqrt[3]{b_i}}$ and \(\text{x}\left(y\right)\) $\ce{H2O}$
$$\begin{aligned} x &= \begin{pmatrix} 1 \\ 2 \end{pmatrix}
\end{aligned}$$
```md
```python
x = 1
```
```
[1]: https://example.com"""


def mangled_text(text, chance):
    for _ in range(chance.randint(1, 6)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 1, 5, 40])
        piece = chance.choice([chance.choice(MARKS), text[start:end], ""])
        text = text[:start] + piece * chance.choice([1, 1, 2, 300]) + text[end:]
    return text


def mangled_json(text, chance):
    """Replace, drop or move a few values, or else damage the text itself."""
    if chance.random() < 0.15:
        return mangled_text(text, chance)
    root = [json.loads(text)]
    for _ in range(chance.randint(1, 3)):
        places = list(_places(root))
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        if isinstance(holder, dict) and chance.random() < 0.2:
            del holder[key]
        else:
            value = chance.choice(ODD_VALUES) if chance.random() < 0.7 else other[other_key]
            holder[key] = json.loads(json.dumps(value))
    return json.dumps(root[0])


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)


def imports(model):
    from django.db import transaction

    from chat.runtime.errors import Refusal
    from chat.transfer import importing
    from project.accounts.actions import owner
    from tests.support import exports

    importing.read_files = lambda chat: None  # Files are read in a process of their own.
    asked = {"type": "tool_use", "id": "t", "name": "weigh", "input": {}}
    said = {"id": "a", "parentId": None, "role": "user", "content": "Hi", "timestamp": 1}
    seeds = [
        exports.plain("Hi", exports.asking("a"), exports.result("a", "1 g"), "One gram."),
        exports.chatgpt_line("Hi", "Hello", "More", "Yes"),
        exports.claude(
            exports.claude_message("q", "human", "Hi", attachments=[{"extracted_content": "A"}]),
            exports.claude_message("r", "assistant", "Hello", asked),
        ),
        {"id": "w", "chat": {"history": {"messages": {"a": said}, "currentId": "a"}}},
        *(json.loads(path.read_bytes()) for path in Path("tests/stored").glob("*/export.json")),
    ]

    def attempt(chance):
        text = mangled_json(json.dumps(chance.choice(seeds)), chance)
        with suppress(Refusal), transaction.atomic():
            exports.bring(owner(), text.encode(errors="surrogatepass"))
            transaction.set_rollback(True)

    return attempt


def notes(model):
    from chat.context.summaries import notes, prompts
    from chat.context.summaries.statements import Speaker, Utterance
    from chat.llm.values import Completion

    said = "Always answer in French. The ferry leaves at 9:15, and costs 12 euros. Which pier?"
    sources = [Utterance(Speaker.USER, said, 500, n, n) for n in range(3)]

    def attempt(chance):
        with suppress(notes.Unsound):
            notes.read(
                Completion(mangled_text(NOTES, chance), False, None), prompts.Task(sources, 300)
            )

    return attempt


def streams(model):
    from chat import llm
    from chat.llm import protocols, remedies
    from chat.llm.values import ChatMessage, Endpoint, Request
    from chat.runtime import loop

    remedies.FIRST_WAIT, model.ollama = 0, True
    request = Request((ChatMessage("user", "Hello"),), 1_024)
    model.answer = Reply("Hello there", reasoning="Hm", calls=[("look", {"at": "gulls"})])
    recorded = []
    for provider in ("compatible", "openai", "anthropic", "ollama"):
        endpoint = Endpoint(provider, model.url, model.name, model.window)
        wire = protocols.WIRES[endpoint.preset.protocol]
        body = wire.body(endpoint, request, frozenset())
        recorded.append((endpoint, httpx.post(wire.url(endpoint), json=body).text.split("\n")))

    async def listen(endpoint):
        with suppress(llm.ModelError):
            async for _event in llm.stream(endpoint, request):
                pass

    def attempt(chance):
        endpoint, lines = chance.choice(recorded)
        at = chance.choice([n for n, line in enumerate(lines) if "{" in line])
        field, brace, rest = lines[at].partition("{")
        lines = [*lines[:at], field + mangled_json(brace + rest, chance), *lines[at + 1 :]]
        model.answer = Error(200, "\n".join(lines).encode(errors="surrogatepass"))
        model.requests.clear()
        loop.run(listen(endpoint))

    return attempt


def markdown(model):
    from chat.web.pages.growth import GrowingText
    from chat.web.pages.markdown import render

    def attempt(chance):
        text, growing = mangled_text(MARKDOWN, chance), GrowingText()
        render(text)
        for start in range(0, len(text), step := len(text) // chance.randint(1, 6) + 1):
            growing.add(text[start : start + step])
            growing.frame()

    return attempt


TARGETS = {target.__name__: target for target in (imports, notes, streams, markdown)}


class TooSlow(BaseException):
    pass


def too_slow(*_):
    raise TooSlow


def fuzz(name, attempt, seconds, seed):
    """Return the number of distinct failures."""
    failures, number, deadline = set(), 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        number += 1
        signal.alarm(SECONDS_AN_INPUT)
        try:
            attempt(random.Random(f"{seed} {number}"))
        except (Exception, TooSlow) as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            if (kind := (type(error), last.filename, last.lineno)) not in failures:
                failures.add(kind)
                print(f"{name}, input {number}:\n{traceback.format_exc(-6)[-2_000:]}")
        signal.alarm(0)
    print(f"{name}: {number:,} inputs, {len(failures)} distinct failures", flush=True)
    return len(failures)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; default: all")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGALRM, too_slow)
    with scratch_site(4_096) as model:
        failures = [
            fuzz(name, TARGETS[name](model), options.seconds, options.seed)
            for name in options.targets or TARGETS
        ]
    sys.exit(any(failures))


if __name__ == "__main__":
    main()
