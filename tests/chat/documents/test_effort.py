"""A turn costs the database the same in a chat with five times the documents."""

from unittest.mock import patch

from chat import documents, recall
from chat.actions import conversations
from chat.state import transcripts
from chat.web.pages import documents as pages
from knowledge.models import KnowledgeBase
from knowledge.search.loading import index_of
from tests.chat.test_effort import effort
from tests.support.drafting import code, revise, script, write
from tests.support.histories import fill


def efforts(owner, count):
    chat = conversations.start(owner)
    revise(chat, 1)
    others = (code(f"x_{n} = {n}\n" * 30, f"Here is `other_{n}.rb`:", "ruby") for n in range(count))
    write(chat, *(text for other in others for text in ("Next.", other)))
    chat.refresh_from_db()
    budget = transcripts.context_state(chat).budget
    index_of(KnowledgeBase.objects.get(conversation=chat))  # A process loads it once.
    with effort() as choosing:
        selection = documents.for_turn(
            chat, "Fix tides.py", "", 2 * count, 2_000, question_id=0, vector=None, budget=budget
        )
    assert selection.passages[0].text == script(1)
    with effort() as listing:
        pages.latest(chat)
    fill(chat, ["Once more.", code(script(2))])
    with effort() as finding:
        recall.index(chat, embeds=False)
    assert chat.documents.count() == count + 1
    return {"choosing": choosing, "listing": listing, "finding": finding}


@patch("chat.documents.earlier.KNOWN_VERSIONS", 8)
@patch("chat.documents.guessing.LATEST_VERSIONS", 8)
@patch("chat.web.pages.documents.LATEST_VERSIONS", 8)
def test_a_turn_costs_the_same_with_five_times_the_documents(owner, model):
    few, many = efforts(owner, 9), efforts(owner, 45)
    grown = {
        name: (few[name], spent)
        for name, spent in many.items()
        if spent.queries != few[name].queries or spent.steps > few[name].steps + 200
    }
    assert not grown
