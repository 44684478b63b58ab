from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat import documents, recall
from chat.actions import branches, erasure
from chat.documents import chaining, extraction
from chat.models import DocumentScan
from tests.support.drafting import LETTER, ROTA, code, found, revise, script, text_of, write
from tests.support.histories import fill, history, prose, say

ADVICE = "Damp has many causes. Here are some steps to take:\n\n" + "\n".join(
    f"{n}. **Check the wall**:\n   - {prose(30, n)}" for n in range(1, 6)
)
NEW_HIGHEST = "def highest(tides):\n    return max(tides, key=lambda tide: abs(tide[1]))"


def test_revisions_of_a_script_are_one_document(chat):
    revise(chat, 1, 2, 3)
    [(name, tides)] = found(chat).items()
    assert name == "tides.py"
    assert [text_of(each) for each in tides.versions] == [script(1), script(2), script(3)]
    assert tides.current == tides.versions[-1]


@pytest.mark.parametrize(
    ("asked", "reply", "name", "words"),
    [
        (
            "Write a letter to my landlady.",
            f"Gladly:\n\n{LETTER}\n\nLet me know if it is too sharp.",
            "Letter to my landlady",
            LETTER,
        ),
        ("Write a letter to my landlady.", LETTER, "Letter to my landlady", LETTER),
        ("Who does what?", f"Here is the rota:\n\n{ROTA}", "Rota", ROTA),
        ("Et le plan ?", f"Voilà :\n\n# Potager\n\n{ROTA}", "Potager", f"# Potager\n\n{ROTA}"),
        (
            "What can I do about the damp?",
            f"{ADVICE}\n\nA letter may help:\n\n---\n\n{LETTER}\n\n---\n\nGood luck!",
            "Dear Mrs Okonedo",
            LETTER,
        ),
        (
            "Tides?",
            code(script(1)).replace("\n", "\r\n"),
            "tides.py",
            script(1).replace("\n", "\r\n"),
        ),
    ],
    ids=["framed", "bare", "table", "titled", "inside advice", "CRLF"],
)
def test_a_document_is_found_without_the_remarks_around_it(chat, asked, reply, name, words):
    write(chat, asked, reply)
    assert {name: text_of(each.current) for name, each in found(chat).items()} == {name: words}


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("What can I do about the damp?", ADVICE),
        ("Why are there two tides a day?", f"{prose(90, 1)}\n\n{prose(90, 2)}"),
        ("How do I install it?", "Run:\n\n```bash\npip install tides\n```"),
        (f"{prose(150, 3)}\n\n{prose(150, 4)}", "That sounds hard."),
        ("```\nTraceback (most recent call last):\n" + "  File x.py, line 1\n" * 20 + "```", "Oh."),
    ],
    ids=["advice", "explanation", "command", "long message", "traceback"],
)
def test_ordinary_messages_are_no_documents(chat, asked, reply):
    write(chat, asked, reply)
    assert not found(chat)


BODY = "\n".join(f"    total_{n} = read_gauge({n}) * height_factor" for n in range(8))


@pytest.mark.parametrize(
    ("introduction", "language", "text", "name"),
    [
        ("", "python", f"import os\n\nclass TideTable:\n{BODY}", "TideTable"),
        ("", "javascript", f"// Skip to content\nfunction skip() {{\n{BODY}}}", "Skip to content"),
        ("", "html", f"<!DOCTYPE html>\n<title>Harbour</title>\n{BODY}", "Harbour"),
        ("", "html", f'<nav id="berths">\n{BODY}', '<nav id="berths">'),
        ("Here's a starting point:", "python", f"def ebb():\n{BODY}\ndef flow(): 1", "ebb, flow"),
        ("Here's a tide reader:", "python", f"def ebb():\n{BODY}", "Tide reader"),
        (
            "Here is a way in which you might structure the page to include the tides:",
            "html",
            BODY,
            "Way in which you might structure the page to include the…",
        ),
    ],
    ids=["class", "comment", "title", "first line", "vague words", "telling words", "long words"],
)
def test_code_without_a_file_name_has_a_name_that_tells(chat, introduction, language, text, name):
    write(chat, "Tides?", code(text, introduction, language))
    assert list(found(chat)) == [name]


def test_what_the_user_pasted_is_the_first_version(chat):
    gentler = LETTER.replace("Please send", "Would you kindly send")
    write(chat, f"Could you soften my letter?\n\n{LETTER}", f"Of course:\n\n{gentler}")
    [letter] = found(chat).values()
    assert [text_of(each) for each in letter.versions] == [LETTER, gentler]


def test_an_answer_becomes_a_document_once_it_is_revised(chat):
    story = f"{prose(90, 1)}\n\n{prose(90, 2)}"
    write(chat, "What happened at the harbour?", story)
    assert not found(chat)
    write(chat, "Change the winter to summer.", story.replace("winter", "summer"))
    [told] = found(chat).values()
    assert [version.depth for version in told.versions] == [1, 3]


def test_a_rewrite_with_other_words_replaces_the_document_that_was_meant(chat):
    write(chat, "Write a letter to my landlady about the gutter.", LETTER, "And a rota.", ROTA)
    friendly = (
        "Hello Mrs Okonedo! A small thing: rain from the gutter is coming through by the cooker, "
        "and my kitchen has begun to smell like a cave. Might your roofer have a morning free "
        "soon? I would hate for the wall to turn into an expensive job, and I am always glad to "
        "put the kettle on for a visitor. The rent is on its way as usual. Warm wishes, Tobiah"
    )
    write(chat, "Rewrite the letter, far friendlier.", f"Here is a new one:\n\n{friendly}")
    letter, rota = found(chat).values()
    assert [text_of(each) for each in letter.versions] == [LETTER, friendly]
    assert len(rota.versions) == 1


def test_a_text_taken_for_a_rewrite_is_parted_when_the_old_one_goes_on(chat):
    note = (
        "Mrs Okonedo has the roofer's number. The gutter, the kitchen wall and the cooker are all "
        "in the photographs from October. Keep the telephone bills, which show both calls. If no "
        "roofer has come in fourteen days, get three quotations before deducting any rent, and "
        "stay at home on the morning of each visit so that nobody can say the door went unanswered."
    )
    write(chat, "Write a letter to my landlady.", LETTER, "Notes instead.", f"For you:\n\n{note}")
    assert len(found(chat)) == 1
    shorter = LETTER.replace("fourteen", "seven")
    write(chat, "Give her a week.", f"Done:\n\n{shorter}")
    letter, notes = found(chat).values()
    assert [text_of(each) for each in letter.versions] == [LETTER, shorter]
    assert text_of(notes.current) == note


def test_chapters_stay_apart_and_each_is_known_by_its_number(chat):
    for number, (label, seed) in enumerate([("One", 1), ("Two", 2), ("One", 3)]):
        write(chat, "Again.", f"Here:\n\n**Chapter {label}: Take {number}**\n\n{prose(90, seed)}")
    assert {name: len(each.versions) for name, each in found(chat).items()} == {
        "Chapter One: Take 2": 2,
        "Chapter Two: Take 1": 1,
    }


def test_two_files_in_one_reply_are_two_documents(chat):
    sql = "\n".join(f"CREATE TABLE gauge_{n} (time TEXT, height REAL);" for n in range(6))
    write(chat, "Tides?", f"{code(script(1))}\n\n{code(sql, 'And `gauges.sql`:', 'sql')}")
    assert set(found(chat)) == {"tides.py", "gauges.sql"}


def test_a_fragment_goes_with_the_version_that_it_amends(chat):
    revise(chat, 1)
    write(chat, "Low tides count too.", code(NEW_HIGHEST, "Replace that function with:"))
    tides = found(chat)["tides.py"]
    assert [text_of(each) for each in tides.current_parts] == [script(1), NEW_HIGHEST]
    revise(chat, 2)
    assert [text_of(each) for each in found(chat)["tides.py"].current_parts] == [script(2)]


@pytest.mark.parametrize(("table", "amends"), [("berths", True), ("invoices", False)])
def test_a_migration_amends_the_schema_that_has_its_table(chat, table, amends):
    names = "berths", "boats", "owners", "moorings"
    schema = "\n".join(
        f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, notes TEXT);" for name in names
    )
    migration = f"ALTER TABLE {table} DROP COLUMN notes;\nALTER TABLE {table} ADD closed_at TEXT;"
    write(chat, "Write the tables.", code(schema, "Here is the schema:", "sql"))
    write(chat, "We never use the free text. And they can close.", f"```sql\n{migration}\n```")
    parts = [text_of(each) for each in found(chat)["Schema"].current_parts]
    assert parts == ([schema, migration] if amends else [schema])


@pytest.mark.parametrize(
    ("words", "current"),
    [
        ("No, keep the earlier one.", 2),
        ("Let's go back to version 1.", 1),
        ("Non, je préfère la version précédente.", 2),
        ("mejor la anterior", 2),
        ("Nein, zurück zur ersten Fassung.", 1),
        ("Was the earlier one better?", 3),
        ("Don't go back to the previous version.", 3),
        ("Keep the first line as it is.", 3),
        ("Keep the original column names.", 3),
        ("I preferred the original.", 1),
        ("I still use my old laptop.", 3),
    ],
)
def test_the_user_can_go_back_in_words(chat, words, current):
    revise(chat, 1, 2, 3)
    write(chat, words, "Understood.")
    assert found(chat)["tides.py"].current_number == current


def test_each_branch_has_its_own_versions_and_rejections(chat):
    _, second = revise(chat, 1, 2)
    rejection, _ = write(chat, "No, keep the earlier one.", "Understood.")
    branches.leave_from(chat, rejection.depth)
    assert text_of(found(chat)["tides.py"].current) == script(2)
    branches.leave_from(chat, second.depth)
    say(chat, code(script(7)))
    recall.index(chat)
    assert [text_of(each) for each in found(chat)["tides.py"].versions] == [script(1), script(7)]
    branches.switch_to(rejection)
    tides = found(chat)["tides.py"]
    assert [text_of(each) for each in tides.versions] == [script(1), script(2)]
    assert tides.current_number == 1


def test_a_reply_that_broke_off_is_no_version(chat):
    revise(chat, 1)
    say(chat, "Once more.")
    say(chat, code(script(2)).rpartition("```")[0], status="cut_off")
    recall.index(chat)
    assert len(found(chat)["tides.py"].versions) == 1


def test_a_chat_from_an_earlier_release_is_searched_when_it_is_opened(client, chat):
    revise(chat, 1, 2)
    chat.documents.all().delete()
    DocumentScan.objects.all().delete()
    client.get(chat.get_absolute_url())
    assert len(found(chat)["tides.py"].versions) == 2


def test_a_namesake_is_found_however_many_documents_came_between(chat):
    revise(chat, 1)
    others = (code(f"x = {n}\n" * 40, f"Here is `other_{n}.rb`:", "ruby") for n in range(5))
    write(chat, *(text for other in others for text in ("Next.", other)))
    with patch("chat.documents.earlier.KNOWN_VERSIONS", 3):
        revise(chat, 2)
    assert len(found(chat)["tides.py"].versions) == 2


@pytest.mark.parametrize("meanwhile", ["forgotten", "read by another task"])
def test_a_scan_that_is_overtaken_stores_nothing(chat, meanwhile):
    history(chat, 1)
    _, reply = fill(chat, ["Tides?", code(script(1))])

    def overtaken(*arguments):
        patcher.stop()
        erasure.forget(reply) if meanwhile == "forgotten" else documents.scan(chat)
        return chaining.link(*arguments)

    (patcher := patch.object(chaining, "link", overtaken)).start()
    documents.scan(type(chat).objects.get())
    assert chat.document_versions.count() == (meanwhile != "forgotten")


LINES = ["```", "```py", "~~~", "---", "", "# T", "| a | b |", "|--|--|", "> q", "Here:", "  - x"]


@given(st.lists(st.sampled_from([*LINES, prose(70), "\r", "\0", "\x0c"])), st.booleans())
def test_every_candidate_is_a_span_of_its_message(lines, pasted):
    text = "\n".join(lines)
    for each in extraction.candidates(text, "Write a letter.", pasted=pasted):
        assert each.text.strip()
        assert text[each.start : each.end] == each.text
