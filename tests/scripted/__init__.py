"""A strict model server on loopback, whose replies a test can script.

It counts tokens its own way, enforces its window and the message order that real servers
demand, reports usage, and records what it was sent. The `model` fixture starts one as the
start-up model, with a window of 4,096, and fails the test if a request broke the order.

    def test_a_tool_round(model, chat):
        model.resize(2048)  # the server's window and LONGTHREAD_WINDOW
        model.script(Reply(calls=[("search_chat", {"query": "ferry"})]), "It leaves at nine.")
        ...
        assert "ferry" in model.requests[-1].text

Requests are of three kinds, each with its own record, script and answer for when that runs out:

    kind      told by a system message that starts    record       script              fallback
    chat                                              .requests    .script()           .answer
    summary   "You write notes"                       .summaries   .script_summaries() .summarise
    title     "You name chats"                        .titles      .script_titles()    .name_chat

A record is a list of `Received`, refused ones included. A step of a script, and a fallback, is a
string, a `Reply`, an `Error`, or a function from `Received` to one of those.

    Reply("Hi", reasoning="Hm", delay=5, pace=0.01, cut_off=True)
    Reply("Half", until=threading.Event(), rest=" and the rest")   pauses until it is set
    Reply("Half", then="hang"), Reply("Half", then="drop"), Reply("Half", then=Error(...))
    Error(400, "No."), Error(429, {...}, retry_after=1)

The product tries again after a 429 or a 5xx, so use a 400 or a 401 for a failure that shows.

Attributes that a test may set: `window` (alone, it makes the configured one wrong), `counter`
(`count_by_script`, `count_by_words` or any function of text), `slots`, `key`, `reports_window`,
`reports_usage`, `takes_tools`. `wait_for(condition)` waits for something that another thread does.

It reports as cached the messages that the previous request started with too. With `llama_cpp` set,
detection takes it for llama.cpp, and it reports progress and timings as if it read `read_speed`
tokens a second.

`habits` takes the particular ways of real providers, from `tests.scripted.habits`.

It also speaks the Responses API and Anthropic's protocol at `url`, and Ollama's at `root` if
`ollama` is set. To run it alone: `python -m tests.scripted --port 8123 --window 4096`.
"""

from tests.scripted.counting import count_by_script, count_by_words
from tests.scripted.script import Error, Received, Reply
from tests.scripted.server import ScriptedModel

__all__ = ["Error", "Received", "Reply", "ScriptedModel", "count_by_script", "count_by_words"]
