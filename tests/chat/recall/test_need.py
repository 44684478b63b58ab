"""Each turn gets what it needs: by its kind, its dates, and the chats that came before."""

from datetime import datetime, time, timedelta

import pytest
from django.utils import timezone

from chat import recall
from chat.actions import compactions, conversations, erasure, messages
from chat.context.recalled import render
from tests.support.histories import history, prose
from tests.support.recalling import attach, find, say, small_talk
from tests.support.talking import ask, settle


def sent(chat, question, room=4_000, **options):
    recall.index(chat)
    return render(find(chat, question, room, **options).passages)


@pytest.fixture
def long_chat(chat):
    say(chat, "Thanks, that was fun. The locker code is 7731.", "Noted.")
    history(chat, 60, words=30)
    return chat


@pytest.mark.parametrize(
    "text", ["Thanks!", "That was fun", "What is the capital of Peru?", "merci beaucoup"]
)
def test_small_talk_and_general_knowledge_recall_nothing(long_chat, text):
    assert sent(long_chat, text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "What is the locker code?",
        "locker code",
        "sorry, long day and my sister is waiting outside. remind me of the locker code pls",
        "Write a note for the cleaner with the locker code in it.",
    ],
)
def test_a_look_back_is_recognised_however_it_is_put(long_chat, text):
    assert "7731" in sent(long_chat, text)


def test_a_turn_that_goes_on_from_the_last_reply_recalls_little(long_chat):
    last = prose(30, seed=999)
    assert find(long_chat, f"I agree. {last}", 4_000, before=["Go on.", last]).tokens <= 300


def test_a_look_back_in_a_large_window_gets_more_than_4000_tokens(chat):
    history(chat, 200)
    recall.index(chat)
    found = find(chat, "Remind me, what did I say about the harbour ferry?", 20_000)
    assert 4_000 < found.tokens <= 12_000


def test_a_fact_comes_with_its_later_correction_even_in_little_room(chat):
    say(chat, "The wedding is at the Saltmarsh barn.", "Lovely.")
    for n in range(30):
        say(chat, f"Wedding task {n}: is the list of guests for the wedding done?", "Not yet.")
    say(chat, "Saltmarsh flooded, so it's the town hall now.", "What a pity.")
    small_talk(chat)
    text = sent(chat, "Remind me, is the wedding at a barn?", room=150)
    assert text.index("Saltmarsh barn") < text.index("town hall")


@pytest.mark.parametrize(
    "question",
    ["what did I say yesterday", "Qu'est-ce que j'ai dit hier ?", "Was habe ich gestern gesagt?"],
)
def test_yesterday_is_the_users_own(chat, question):
    with timezone.override("Pacific/Auckland"):
        midnight = timezone.make_aware(datetime.combine(timezone.localdate(), time.min))
        for hours, text in ((25, "The kiln cracked."), (23, "I sold a vase."), (1, "It snowed.")):
            say(chat, text, "Oh.", at=midnight - timedelta(hours=hours))
        say(chat, "The glaze came.", "Oh.", at=midnight)
        text = sent(chat, question)
        assert f"{midnight - timedelta(1):%Y-%m-%d}\nUser: I sold a vase." in text
    assert ["kiln" in text, "snowed" in text, "glaze" in text] == [False, True, False]


def test_a_question_about_the_whole_chat_draws_on_all_of_it(chat):
    history(chat, 300, words=20)
    text = sent(chat, "Summarise everything so far", room=2_000)
    numbers = [n for n in range(300) if f"Question {n}." in text or f"Answer {n}." in text]
    assert {n // 30 for n in numbers} == set(range(10))


def test_a_summary_line_that_matches_brings_the_message_that_it_cites(model, chat):
    say(chat, "Pepita must not have chicken, ever.", "Understood.")
    history(chat, 30)
    model.summarise = "## Facts\n- Pepita must not have chicken because of an allergy. [0]"
    compactions.compact_and_wait(chat)
    recall.index(chat)
    ask(chat, "Remind me, what was that allergy?")
    assert "User: Pepita must not have chicken" in model.requests[-1].text


@pytest.fixture
def continued(model, long_chat):
    compactions.compact_and_wait(long_chat)
    recall.index(long_chat)
    return conversations.continue_in_new_chat(long_chat)


def test_a_continued_chat_recalls_from_the_one_before(model, long_chat, continued):
    messages.edit(long_chat.branch()[0], "The locker code is 1111.")
    settle()
    ask(continued, "Remind me, what is the locker code?")
    assert "User: Thanks, that was fun. The locker code is 7731." in model.requests[-1].text
    assert "1111" not in model.requests[-1].text


@pytest.mark.parametrize("erase", [lambda old: erasure.forget(old.branch()[0]), erasure.delete])
def test_erasure_in_the_chat_before_reaches_what_was_recalled(model, long_chat, continued, erase):
    ask(continued, "Remind me, what is the locker code?")
    erase(long_chat)
    ask(continued, "Remind me again, what is the locker code?")
    assert "7731" not in model.requests[-1].text


def test_the_first_day_of_the_calendar_is_no_trouble(chat):
    attach(say(chat, "Here it is.", "Thanks.")[0], "log.txt", ["Nothing."], searched=True)
    with timezone.override("Asia/Tokyo"):
        assert sent(chat, "What is 0001-01-01?") == ""


def test_words_that_the_chat_repeats_endlessly_do_not_hide_a_look_back(chat):
    say(chat, "The locker code is 7731.", "Noted.")
    refrain = "harbour ferry cabin deck ticket quay "
    history(chat, [(refrain * 15, refrain * 15)] * 60)
    assert "7731" in sent(chat, f"Write a {refrain}note with the locker code in it.")
