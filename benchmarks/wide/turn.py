"""The server's work between Enter and the first token, stage by stage."""

from collections import defaultdict
from functools import partial
from unittest.mock import patch
from uuid import uuid4

from benchmarks import texts
from benchmarks.wide.costs import middle, once
from benchmarks.wide.session import Session
from chat import recall
from chat.actions import messages
from chat.replies import requests
from chat.web.pages.tab import Growth

TURNS = 9


def stages(length):
    costs = defaultdict(list)
    with Session(length) as session, patch("chat.replies.runner.start") as start:
        for number in range(TURNS):
            question = texts.prose(texts.WORDS, -number)
            send = session.post("send", session.chat.pk, text=question, send_id=uuid4())
            costs["Store the question"].append(once(send))
            for name, stage in _after_sending(session, *start.call_args.args):
                costs[name].append(once(stage))
            messages.stop(session.chat)
    return [(name, middle(each)) for name, each in costs.items()]


def _after_sending(session, reply, terms):
    with patch.object(recall, "recollect", return_value={}) as find:
        yield "Prepare the request", partial(requests.prepare, reply, terms, None)
    yield "Recall", partial(recall.recollect, *find.call_args.args, further=False)
    yield "Draw the two messages", partial(session.tab.messages, [reply.parent_id, reply.pk])
    yield "Draw the first word", partial(session.tab.growth, [Growth(reply.pk, "text", 0, "The")])
