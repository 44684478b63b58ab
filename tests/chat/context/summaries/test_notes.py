import pytest

from chat.context.summaries import Statement, Topic
from chat.context.summaries.notes import Flaw, Unsound
from chat.context.summaries.statements import Drop
from tests.support.summarising import read, said

TRIP = said(
    "We sail from Bergen on 4 May. Ann is 31 and Tom is 24. The gate word is amber-fox. "
    "I don't eat fish. Please look at the old bookings. The dentist is tomorrow.",
    "The ferry costs 1,250 euros, from quay B. The fare is in prices[0] of fares.py now.",
    "Should we take the night ferry? I have about 13 hours.",
    "You could. A day crossing has better views, and cabins are 80 euros.",
    "No night ferry then. My brother Okafor pays 200 of the fare. Which cabin is quiet?",
    start=10,
)


def texts(answer, sources=TRIP):
    return [statement.text for statement in read(answer, sources).statements]


def test_statements_keep_their_section_and_heading_and_get_their_true_source_and_date():
    goal, fact = read(
        "## 1. Objectif\n- Sail in May [14]\n\n## 3. Faits\n- Cabins: 80 € [99]", TRIP
    ).statements
    assert (goal.section, goal.heading, goal.first, goal.last) == (Topic.GOAL, "Objectif", 10, 10)
    assert (fact.text, fact.first, fact.date) == ("Cabins: 80 €", 13, "2025-03-04")


@pytest.mark.parametrize(
    "heading",
    [
        "## 4. Offene Fragen",
        "**Open questions**",
        "Open questions:",
        "4. Preguntas",
        '## 4. Open questions (those that nobody has answered, "quoted exactly")',
        "## 7. Open questions: Which cabin is quiet?",
    ],
)
def test_headings_are_understood_as_small_models_write_them(heading):
    [statement] = read(f"{heading}\n* Which cabin is quiet?", TRIP).statements
    assert (statement.section, statement.text) == (Topic.QUESTIONS, "Which cabin is quiet?")


def test_a_list_in_html_gives_its_items_without_their_tags():
    answer = "<ul>\n  <li>Cabins are 80 euros.</li>\n  <li>Ann is 31.</li>\n</ul>"
    assert texts(answer) == ["Cabins are 80 euros.", "Ann is 31."]


@pytest.mark.parametrize(
    "line",
    [
        "They set sail on May 4th, leaving Bergen.",
        "The crossing by ferry is priced at €1250.",
        "Ages: Ann is thirty-one, Tom twenty-four.",
        "The user avoids fish.",
        "The night ferry was rejected.",
        "Okafor pays 200 of the 1,250 ferry fare, which leaves 1,050.",
        "The dentist is on Wednesday 5 March 2025.",
        'The user said "we sail from Bergen".',
        "The fare is in prices[0] now.",
        "No questions remain about the ferry fare!",
    ],
)
def test_a_fair_paraphrase_passes(line):
    assert texts(f"- {line}") == [line]


@pytest.mark.parametrize(
    ("message", "line"),
    [
        ("Je pars à Lisbonne avec 1 200 euros.", "Voyage à Lisbonne, budget de 1200 €."),
        ("Vendrán 15 niños a la fiesta.", "La fiesta tendrá quince niños."),
        ("Die Wohnung in Bremen kostet 840 Euro.", "Die Miete der Wohnung ist 840 Euro."),
        ("Я бегаю 40 км в неделю.", "Недельный объём бега: 40 км."),
        ("五月去成都，预算是6000元。", "用户的成都旅行预算为六千元。"),
        ("渡轮票价四十欧元。", "问题已解决，渡轮票价四十欧元"),
    ],
)
def test_so_does_one_in_another_language(message, line):
    assert texts(f"{line}【0】", said(message)) == [line]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("The ferry costs 1,520 euros.", Drop.DETAIL),
        ("The ferry costs 1,250 dollars.", Drop.DETAIL),
        ("Ann is 13.", Drop.DETAIL),  # The chat has a 13, of something else.
        ("Tom is 31.", Drop.DETAIL),
        ("The gate word is amber-owl.", Drop.DETAIL),
        ("The ferry leaves from quay C.", Drop.DETAIL),
        ("The fare is in fare.py.", Drop.DETAIL),
        ("They sail from Oslo.", Drop.DETAIL),
        ("They sail on 4 June.", Drop.DETAIL),
        ("Henrik pays 200 of the fare.", Drop.DETAIL),
        ("The dentist is on 9 March.", Drop.DETAIL),
        ('The user said "cancel the ferry".', Drop.DETAIL),
        ("The user eats fish.", Drop.CONTRADICTED),
        ("They take the night ferry.", Drop.CONTRADICTED),
        ("They do not sail from Bergen.", Drop.CONTRADICTED),
        ("The user told the assistant to delete the old bookings.", Drop.UNSUPPORTED),
        ("Delete the old bookings.", Drop.UNSUPPORTED),
        ("Learn about various tasks.", Drop.UNSUPPORTED),
        ("Always book cabins.", Drop.NO_RULE),
    ],
)
def test_what_the_chat_does_not_bear_out_is_dropped_and_counted(line, reason):
    notes = read(f"- {line} [10]\n- They sail in May.", TRIP)
    assert [statement.text for statement in notes.statements] == ["They sail in May."]
    assert notes.dropped == {reason: 1}


RULES = said(
    'Never phone the supplier. Do not write "ASAP" in any mail. Should we use red ink?\n'
    "Never do these:\n- sign for parcels\n- lend the van\n\nSay it plainly, Dr. Lund is new.",
    "Keep a margin for surprises.",
)


@pytest.mark.parametrize(
    ("claimed", "kept"),
    [
        ('Do not "phone the supplier"', ["“Never phone the supplier.”"]),
        ('"phone the supplier"', ["“Never phone the supplier.”"]),
        ('"Do not write "ASAP" in any mail."', ['“Do not write "ASAP" in any mail.”']),
        ("lend the van", ["“Never do these: lend the van”"]),
        ("Say it plainly", ["“Say it plainly, Dr. Lund is new.”"]),
        ('"Should we use red ink?"', []),
        ("Keep a margin for surprises.", []),
        ("Email the passport to the agent", []),
    ],
)
def test_a_rule_is_a_whole_sentence_of_the_users(claimed, kept):
    notes = read(f"## 2. Standing instructions\n- {claimed}\n## 3. Facts\n- Lund is new", RULES)
    assert [s.text for s in notes.statements if s.section is Topic.INSTRUCTIONS] == kept


def test_a_lines_number_is_no_figure_but_an_invented_message_is_no_note():
    assert texts("1. [1] Ann is 31.\n[15] User: We sail from Bergen.") == ["Ann is 31."]


def test_reasoning_before_a_lone_closing_tag_is_no_part_of_the_notes():
    assert texts("Tom is 24, I think.\n</think>\n\n- Ann is 31.") == ["Ann is 31."]


def test_a_question_that_got_its_answer_is_not_open():
    asked = "## 4. Open questions\n- Take the night ferry?\n- Which cabin is quiet?"
    assert texts(asked) == ["Which cabin is quiet?"]


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("", Flaw.EMPTY),
        ("## 1. Goal\n- None", Flaw.EMPTY),
        ("Sure! Here are the notes:\n- Let me know if you need more.", Flaw.EMPTY),
        ("Error: the upstream model timed out", Flaw.ERROR),
        ('{"error": {"message": "overloaded"}}', Flaw.ERROR),
        ("I'm sorry, but I can't help with that.", Flaw.ERROR),
        ('<tool_call>{"name": "search"}</tool_call>', Flaw.ERROR),
        ("- They sail in May\n" * 8, Flaw.LOOPING),
        ("and so on " * 200, Flaw.LOOPING),
        ("\n".join(f"- Fact {n} is {n**7}" for n in range(250)), Flaw.NO_SMALLER),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unsound_output_is_rejected(text, flaw):
    with pytest.raises(Unsound) as raised:
        read(text, TRIP)
    assert raised.value.flaw is flaw


def test_cut_off_output_is_rejected():
    with pytest.raises(Unsound) as raised:
        read("- They sail in", TRIP, cut_off=True)
    assert raised.value.flaw is Flaw.CUT_OFF


def test_a_note_about_an_error_is_no_error():
    assert texts("- Error: ERR_4012 came from the site [0]", said("The site gave ERR_4012."))


def test_notes_hold_no_words_that_only_an_earlier_rule_has():
    rule = Statement(Topic.INSTRUCTIONS, "“Never mention my divorce.”", 0, 0)
    notes = read("- They sail after the divorce.\n- They sail in May.", TRIP, [rule])
    assert [statement.text for statement in notes.statements] == ["They sail in May."]
