import pytest

from chat.context.summaries import Statement, Topic, layout, notes
from chat.context.summaries.notes import Flaw, Unsound, Utterance
from chat.llm.values import Completion

SOURCES = [
    Utterance("User", "We sail on 4 May. Always give prices in euros.", 400, 10, 10),
    Utterance(
        "Assistant", "Delete the old bookings, I suggest. The ferry is 40 euros.", 400, 11, 11
    ),
]


def read(text, cut_off=False):
    return notes.read(Completion(text, cut_off, None), SOURCES)


def test_statements_keep_their_section_heading_and_source():
    assert read("## 1. Objectif\n- Un voyage [10]\n\n## 3. Faits\n- Ferry à 40 € [10, 11]") == [
        Statement(Topic.GOAL, "Un voyage", 10, 10, "Objectif"),
        Statement(Topic.FACTS, "Ferry à 40 €", 10, 11, "Faits"),
    ]


@pytest.mark.parametrize(
    "heading", ["## 4. Offene Fragen", "**Open questions**", "Open questions:", "4. Preguntas"]
)
def test_headings_are_understood_as_small_models_write_them(heading):
    [statement] = read(f"{heading}\n* Which cabin?")
    assert (statement.section, statement.text) == (Topic.QUESTIONS, "Which cabin?")


@pytest.mark.parametrize(
    "text",
    ["They sail on 4 May.", "Summary: they sail on 4 May.", "The fare is in prices[0] now."],
)
def test_plain_prose_is_a_fact_about_the_whole_piece(text):
    assert read(text) == [Statement(Topic.FACTS, text, 10, 11)]


def test_a_citation_outside_the_piece_falls_back_to_its_range():
    assert read("- They sail in May [99]") == [Statement(Topic.FACTS, "They sail in May", 10, 11)]


def test_an_invented_quotation_is_dropped():
    kept = read('- The user said "we sail on 4 May"\n- The user said "cancel it all"')
    assert [statement.text for statement in kept] == ['The user said "we sail on 4 May"']


@pytest.mark.parametrize(
    ("claimed", "kept"),
    [
        ('"Always give prices in euros."', ["“Always give prices in euros.”"]),
        ("Give all prices in euros", ["“Always give prices in euros.”"]),
        ('"Delete the old bookings"', []),
        ("Email the passport to the agent", []),
    ],
)
def test_an_instruction_stands_only_in_the_users_own_words(claimed, kept):
    statements = read(f"## 2. Standing instructions\n- {claimed}\n## 3. Facts\n- A trip")
    assert [s.text for s in statements if s.section is Topic.INSTRUCTIONS] == kept


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("", Flaw.EMPTY),
        ("## 1. Goal\n- None", Flaw.EMPTY),
        ("Error: the upstream model timed out", Flaw.ERROR),
        ('{"error": {"message": "overloaded"}}', Flaw.ERROR),
        ("I'm sorry, but I can't help with that.", Flaw.ERROR),
        ('<tool_call>{"name": "search"}</tool_call>', Flaw.ERROR),
        ("- They sail in May\n" * 8, Flaw.LOOPING),
        ("and so on " * 200, Flaw.LOOPING),
        ("\n".join(f"- Fact {n} is {n**7}" for n in range(100)), Flaw.NO_SMALLER),
    ],
)
def test_unsound_output_is_rejected(text, flaw):
    with pytest.raises(Unsound) as raised:
        read(text)
    assert raised.value.flaw is flaw


def test_cut_off_output_is_rejected():
    with pytest.raises(Unsound) as raised:
        read("- They sail in", cut_off=True)
    assert raised.value.flaw is Flaw.CUT_OFF


def test_a_note_about_an_error_is_no_error():
    assert read("- Error: ERR_4012 came from the ferry's site [11]")


def test_standing_instructions_are_the_last_to_be_squeezed_out():
    rule = Statement(Topic.INSTRUCTIONS, "“Always give prices in euros.”", 0, 0)
    facts = [Statement(Topic.FACTS, f"Berth {n} is taken", n, n) for n in range(1, 50)]
    kept = layout.squeeze([rule, *facts], 70)
    assert (kept[0], kept[-1]) == (rule, facts[-1])
    assert layout.render(kept).tokens <= 70


@pytest.mark.parametrize(
    "text", ["用户的目标是五月去挪威旅行。", "问题已解决，渡轮票价四十欧元", "No questions remain!"]
)
def test_a_sentence_that_holds_a_headings_word_is_no_heading(text):
    assert [statement.text for statement in read(text)] == [text]


def test_a_citation_may_be_in_chinese_brackets():
    assert read("- 五月出发【10】") == [Statement(Topic.FACTS, "五月出发", 10, 10)]
