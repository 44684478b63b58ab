"""One long chat through the product's own actions. Every figure is read off what the model got."""

import os
import random
from collections import Counter

from django.contrib.auth.models import User

from chat.actions import conversations, files, pins
from chat.context import summaries
from chat.state import transcripts
from tests.scripted import Error, Reply
from tests.support.histories import prose
from tests.support.talking import ask

RULE = "Never book a night ferry."
FAILURES = [
    Error(400, "The summariser is out of order."),
    Reply(""),
    Reply("- The ferry was", cut_off=True),
    Reply("- The ferry", then="drop"),
    "- The same again\n" * 20,
    "Error: upstream timed out",
]


class Talk:
    def __init__(self, model, failures):
        self.model, self.failures = model, failures
        self.random = random.Random(model.window)
        self.words = min(model.window // 50, 300)
        self.chat = conversations.start(User.objects.create_user("benchmark"))
        pins.pin(self.chat, RULE)
        model.summarise = self.summarise
        self.counts = Counter()
        self.previous = ""
        self.fullest_summary = 0

    def text(self, scale=1):
        words = int(self.words * scale * self.random.uniform(0.3, 1.7))
        return prose(words, self.random.random())

    def summarise(self, request):
        """Fails at random, and otherwise writes as much as it is asked for."""
        self.counts["summary calls"] += 1
        if self.random.random() < self.failures:
            self.counts["summary calls that failed"] += 1
            return self.random.choice(FAILURES)
        self.counts["tokens that the summariser read"] += request.tokens
        words = int(request.question.rpartition("at most ")[2].split()[0])
        return "\n".join(f"- {prose(10, self.random.random())}" for _ in range(words // 10))

    def turn(self, number):
        question, answer, calls = f"Turn {number}. {self.text()}", self.text(), []
        if self.random.random() < 0.05:
            files.attach(self.chat, f"{number}.txt", self.text(8).encode())
            calls.append(("read_file", {"name": f"{number}.txt"}))
            self.counts["files"] += 1
        if self.random.random() < 0.1:
            calls.append(("search_chat", {"query": prose(4, number)}))
        self.model.answer = lambda request: (
            Reply(calls=calls) if calls and request.messages[-1]["role"] == "user" else answer
        )
        reply = ask(self.chat, question)
        self.counts["turns"] += 1
        self.counts["turns that failed"] += reply.status != "done"
        self.counts["tool calls"] += len(calls)
        self.counts["tokens of messages"] += self.model.counter(question + answer)
        for request in self.model.requests:
            self.note(request, question)
        self.model.requests.clear()
        self.model.summaries.clear()

    def note(self, request, question):
        self.counts["requests refused, and resent"] += request.status != 200
        self.counts["requests without the pin or the question"] += (
            RULE not in request.system or question not in request.question
        )
        shared = os.path.commonprefix([self.previous, request.text])  # noqa: RUF071
        self.counts["request tokens"] += self.model.counter(request.text)
        self.counts["prefix tokens"] += self.model.counter(shared)
        self.previous = request.text
        if summaries.CLOSING in request.text:
            summary = request.messages[1]["content"].partition(summaries.CLOSING)[0]
            self.fullest_summary = max(self.fullest_summary, self.model.counter(summary))

    def figures(self):
        counts, budget = self.counts, transcripts.context_state(self.chat).budget
        read = counts.pop("tokens that the summariser read", 0) / counts["tokens of messages"]
        prefix = counts.pop("prefix tokens") / counts.pop("request tokens")
        return {
            **counts,
            "requests out of order": len(self.model.violations),
            "compactions": self.chat.compactions.count(),
            "largest summary": self.fullest_summary,
            "its share": budget.shown(budget.summary),
            "read by the summariser, in sound calls": f"{read:.2f} times the messages",
            "request tokens that are a prefix of the previous request": f"{prefix:.1%}",
        }
