"""A turn costs the database the same in a chat with twice the documents."""

from unittest.mock import patch

from chat import documents, recall
from chat.actions import conversations
from chat.state import transcripts
from chat.web.pages import documents as pages
from tests.chat.test_effort import effort
from tests.support.drafting import code, revise, script, write
from tests.support.histories import fill


def efforts(owner, count):
    chat = conversations.start(owner)
    revise(chat, 1)
    others = (code(f"x_{n} = {n}\n" * 30, f"Here is `other_{n}.rb`:", "ruby") for n in range(count))
    write(chat, *(text for other in others for text in ("Next.", other)))
    turn(chat, 2)  # This loads the index and prepares the statements, whose steps count too.
    spent = turn(chat, 3)
    assert chat.documents.count() == count + 1
    return spent


def turn(chat, number):
    fill(chat, ["Once more.", code(script(number))])
    with effort() as finding:
        recall.index(chat, embeds=False)
    with effort() as listing:
        pages.latest(chat)
    budget, cutoff = transcripts.context_state(chat).budget, chat.branch().count()
    with effort() as choosing:
        selection = documents.for_turn(
            chat, "Fix tides.py", "", cutoff, 2_000, question_id=0, vector=None, budget=budget
        )
    assert selection.passages[0].text == script(number)
    return {"finding": finding, "listing": listing, "choosing": choosing}


@patch("chat.documents.earlier.KNOWN_VERSIONS", 8)
@patch("chat.documents.guessing.LATEST_VERSIONS", 8)
def test_a_turn_costs_the_same_with_twice_the_documents(owner, model):
    few, many = (efforts(owner, times * pages.LATEST_VERSIONS) for times in (1, 2))
    grown = {
        name: (few[name], spent)
        for name, spent in many.items()
        if spent.queries != few[name].queries or spent.steps > few[name].steps + 300
    }
    assert not grown
