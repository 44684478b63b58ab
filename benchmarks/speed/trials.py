"""The same trials for either app. Each figure is a median."""

import time
from itertools import count
from statistics import median

from benchmarks import texts
from benchmarks.speed import browser as tabs
from benchmarks.speed import crowd
from tests.scripted import Reply
from tests.scripted.script import summarise

LENGTHS, LONGEST = (10, 100, 1_000, 5_000), 50_000
TURNS = 9
OPENINGS = 5
STARTS = 3
CROWDS = 5
PDF_PAGES = 200
SUMMARY_SECONDS = 5
PACE = 0.02  # seconds between words


class Trials:
    def __init__(self, app, browser):
        self.app, self.browser, self.model = app, browser, app.model
        self.model.answer = self.model.summarise = self.answer
        self.numbers = count(2 * texts.DIFFERENT)
        self.word, self.last_word, self.reply_words, self.summary_seconds = "", "", 0, 0
        self.request_tokens = self.summaries = 0

    def shared(self):
        yield {"size": self.app.size()}
        yield self.start()
        yield from map(self.chat, LENGTHS)
        yield self.compacting()
        yield self.crowd()
        yield {"memory": self.app.memory()}

    def ours_only(self):
        yield self.chat(LONGEST)
        yield self.pdf()

    def answer(self, request):
        if request.system.startswith("You write notes") or "be compacted" in request.question[:200]:
            self.summaries += 1
            return Reply(summarise(request), delay=self.summary_seconds)
        if not request.body.get("stream"):  # Open WebUI asks for follow-up questions and tags.
            return "{}"
        self.request_tokens = request.tokens
        words = self.word, texts.prose(self.reply_words, self.word), self.last_word
        return Reply(" ".join(filter(None, words)), pace=PACE)

    def turn(self, page):
        """The reply opens with a word that is nowhere else on the page."""
        number = next(self.numbers)
        self.word, self.last_word = f"Reply{number}", ""
        return tabs.send(page, self.app, texts.prose(texts.WORDS, number), self.word)

    def start(self):
        """After a first start, which makes the database."""
        self.app.start()
        self.app.set_up()
        seconds = []
        for _ in range(STARTS):
            self.app.stop()
            seconds.append(self.app.start())
        time.sleep(2)
        self.app.settle()
        return {"start": median(seconds), "idle memory": self.app.memory()}

    def chat(self, length):
        """Turns count once the app has done all the compacting that it wants to."""
        self.reply_words, self.summary_seconds = 20, 0
        path = self.app.chat(length)
        with tabs.tab(self.browser, self.app) as page:
            tabs.visit(page, self.app, path)
            summaries = None
            while summaries != self.summaries:
                summaries = self.summaries
                self.turn(page)
            waits = [self.turn(page) for _ in range(TURNS)]
        openings = [
            tabs.open_cold(self.browser, self.app, path, self.word) for _ in range(OPENINGS)
        ]
        seconds, transferred = map(median, zip(*openings, strict=True))
        return {
            f"send {length}": median(waits),
            f"request {length}": self.request_tokens,
            f"open {length}": seconds,
            f"transferred {length}": transferred,
        }

    def compacting(self):
        """Replies are one word, so that it is a question that takes a chat past its threshold."""
        self.reply_words, self.summary_seconds = 0, SUMMARY_SECONDS
        ordinary, compacting = [], []
        with tabs.tab(self.browser, self.app) as page:
            for path in self.app.nearly_full():
                tabs.visit(page, self.app, path)
                self.turn(page)
                self.app.fill(path, leaving=500)
                tabs.visit(page, self.app, path)
                full = self.request_tokens
                while (waited := self.turn(page)) and self.request_tokens > 0.8 * full:
                    ordinary.append(waited)
                compacting.append(waited)
        return {"ordinary turn": median(ordinary), "compacting turn": median(compacting)}

    def crowd(self):
        """The first round of each only warms up."""
        self.word, self.reply_words, self.last_word = crowd.FIRST, texts.WORDS, crowd.LAST

        def waits(speaker):
            rounds = []
            for _ in range(1 + CROWDS):
                rounds.append(crowd.waits(speaker))
                self.app.settle()
            return {name: median(each[name] for each in rounds[1:]) for name in rounds[0]}

        direct = waits(lambda number: crowd.api_speaker(self.model))
        return {name: wait - direct[name] for name, wait in waits(self.app.speaker).items()}

    def pdf(self):
        """From choosing the file until the page has its size, in a new chat each time."""
        seconds = []
        with tabs.tab(self.browser, self.app) as page:
            for _ in range(OPENINGS):
                tabs.visit(page, self.app, "/")
                seconds.append(tabs.attach(page, texts.report(PDF_PAGES), "% of the window"))
        return {"pdf": median(seconds)}
