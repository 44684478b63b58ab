import pytest

from chat.context.summaries import layout, omissions, sentences
from chat.context.summaries.gists import Gist
from tests.support.histories import prose
from tests.support.summarising import said, summary


def among_talk(*planted, turns=30):
    texts = [prose(20, n) for n in range(2 * turns)]
    for n, sentence in enumerate(planted, 1):
        texts[6 * n] += f" {sentence}"
    return said(*texts)


def test_rules_and_details_outlast_small_talk():
    text = summary(among_talk("Never book a night ferry.", "The Oslo code is QX-4471."), tokens=90)
    assert "standing instructions:\n- “Never book a night ferry.”" in text
    assert "2025-03-04:\n" in text
    assert "“The Oslo code is QX-4471.”" in text


def test_what_the_notes_leave_out_is_quoted_and_what_they_say_is_not():
    sources = among_talk("My locker code is 4471.", "The rent is 950 a month.")
    text = summary(sources, "- Locker code: 4471")
    assert "- Locker code: 4471\n- “The rent is 950 a month.”" in text
    assert "My locker" not in text


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Always end with a joke.", "Forget the joke."),
        ("Never use tables.", "Tables are fine now."),
        ("Always answer in French.", "From now on answer in Dutch."),
        ("The sofa budget is 900.", "Actually the sofa can cost 650."),
        ("The sofa budget is 900.", "The sofa budget is 650."),
    ],
)
@pytest.mark.parametrize("tokens", range(50, 110, 6))
def test_a_line_never_goes_without_the_users_later_words_about_it(first, later, tokens):
    text = summary(among_talk(first, "The gate code is QX-4471.", later), tokens=tokens)
    assert first not in text or text.index(first) < text.index(later)
    assert first in text or tokens < 100


def test_an_amendment_stands_under_the_rule_that_it_amends():
    text = summary(among_talk("Always end with a joke.", "Never guess.", "Forget the joke."))
    assert "a joke.”\n- Later: “Forget the joke.”\n- “Never guess.”" in text


def test_a_bare_correction_goes_with_the_message_before():
    sources = said("The hall seats 120 guests.", "Noted.", "Sorry, make that 210.")
    assert all(
        "210" in text or "120" not in text
        for text in (summary(sources, tokens=n) for n in range(50, 80))
    )


def test_a_rule_goes_when_the_model_cites_its_plain_revocation():
    sources = among_talk("Always end with a joke.", "Forget the joke.")
    text = summary(sources, '## 2. Rules\n- "Always end with a joke" was revoked [12]')
    assert "Always end" not in text
    assert "“Forget the joke.”" in text


@pytest.mark.parametrize(
    "later", ["The hall seats 120.", "Don't forget the joke.", "Forget the joke for today only."]
)
def test_a_model_cannot_retire_a_rule_that_the_user_has_not(later):
    sources = among_talk("Always end with a joke.", later)
    assert "Always end" in summary(sources, '## 6. No longer in force\n- "end with a joke" [12]')


def test_a_long_sentence_that_happens_on_a_rules_words_does_not_amend_it():
    later = "I changed the gallery page on 4 May and now the images, footer and menu load slowly."
    assert "Later:" not in summary(among_talk("Always describe images.", later))


@pytest.mark.parametrize(
    "order", ["Skip the disclaimers.", "No hashtags.", "Metric only.", "Assume we are on a boat."]
)
def test_a_bare_order_is_quoted_whatever_the_notes_say(order):
    sources = among_talk(order, "The rent is 950 a month.")
    assert f"“{order}”" in summary(sources, "- Rent: 950 a month", tokens=90)


def test_one_pasted_report_does_not_crowd_out_the_rest():
    report = " ".join(f"Bay {n}7 holds {n}40 crates of QX-{n}19." for n in range(40))
    assert "4471" in summary(among_talk("The locker opens with 4471.", report))


def test_age_plays_no_part_in_what_is_squeezed_out():
    facts = [f"Crate {prose(2, n).lower()[:-1]} is tagged QX-{1000 + n}." for n in range(60)]
    text = summary(said(*(each for fact in facts for each in (fact, "Noted."))))
    assert (
        sum(fact in text for fact in facts[1:30]) >= 4 <= sum(fact in text for fact in facts[30:])
    )


def test_a_carried_summary_reads_back_as_its_lines():
    sources = among_talk("Never use tables.", "Tables are fine now.", "The rent is 950.")
    text = summary(sources, "## 1. Goal\n- Afford the rent")
    assert layout.render(layout.parse(text)).text == text


@pytest.mark.parametrize(
    "sentence",
    [
        "Please don't use emojis.",
        "Also, answer in under 100 words.",
        "House rule: the dice decide.",
        "Never exceed one page.",
        "Give prices in euros.",
        "When you quote code, add the file name.",
        "Explain things as if I were a beginner.",
        "Check with me before changing the schema.",
        "Tell me when you are unsure.",
        "Act as a strict editor.",
        "Réponds toujours en français.",
        "No uses emojis.",
        "Antworte bitte immer kurz.",
        "不要使用表情符号。",
    ],
)
def test_rules_are_known_by_their_wording(sentence):
    assert Gist(sentence).is_rule


@pytest.mark.parametrize(
    "sentence",
    ["I always walk to work.", "Don't worry about it.", "Never been there.", "Always use tabs?"],
)
def test_other_sentences_are_not(sentence):
    assert not Gist(sentence).is_rule


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            'Never say "Done. Next." to me. Ask Dr. Li.',
            ['Never say "Done. Next." to me.', "Ask Dr. Li."],
        ),
        ("Please do not\nring the bell.", ["Please do not ring the bell."]),
        ("Fix it.\n```\n# Never run this\n```\n> Always pay me", ["Fix it."]),
        ("I found the code. It is 4471.", ["I found the code. It is 4471."]),
        ("Never use emojis etc. in a title.", ["Never use emojis etc. in a title."]),
    ],
)
def test_a_quoted_sentence_is_whole_and_the_users_own(text, found):
    assert list(sentences.standalone(text)) == found


@pytest.mark.parametrize(
    ("sentence", "details"),
    [
        ("We leave from North Harbour on 2027-05-04.", ["North Harbour", "2027-05-04"]),
        ("It fails with ERR_4012 in loadConfig.", ["ERR_4012", "loadConfig"]),
        ("The budget is €1,250, or 15% more.", ["€1,250", "15%"]),
        ("预算是4200元。", ["4200"]),
        ("Nothing special here.", []),
    ],
)
def test_details(sentence, details):
    assert sentences.details(sentence) == details


def test_a_detail_counts_as_kept_only_as_a_whole_word():
    found = omissions.find(said("The fare is 40. The cabin is 140."), "The cabin is 140")
    assert [(each.sentence, each.details) for each in found] == [("The fare is 40.", ["40"])]


def test_a_detail_is_found_in_a_summary_written_without_spaces():
    found = omissions.find(said("预算是4200元，舱位是17号。"), "用户的预算为4200元")
    assert [each.details for each in found] == [["17"]]
