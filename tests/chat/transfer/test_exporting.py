import json
from pathlib import Path

import pytest

from chat.actions import compactions, erasure, files, pins
from chat.actions.previews import preview
from chat.transfer import exporting, sample
from tests.support.exports import asking, bring, bring_one, plain, result, texts
from tests.support.histories import history


def exported(subject):
    return json.loads("".join(exporting.export(subject, "json")))


@pytest.fixture
def full(owner, model):
    """A chat with files, tool calls, a branch, a pin, a digest and a written summary."""
    model.resize(2048)
    chat = sample.create(owner)
    last = chat.branch().last()
    chat.messages.create(
        parent=last.parent, depth=last.depth, role="assistant", text="Aside", on_branch=False
    )
    pins.pin(chat, "No pump", source=chat.branch().first(), since=0)
    history(chat, 3)
    compactions.compact_and_wait(chat)
    assert chat.pieces.exists()
    return chat


@pytest.fixture
def stored():
    return json.loads((Path(__file__).parents[2] / "stored/1/export.json").read_bytes())


def contents(chat):
    return [
        list(rows.order_by("pk").values_list(*fields.split()))
        for rows, fields in [
            (chat.messages, "depth parent__text on_branch role status text created_at"),
            (chat.tool_calls, "position round name arguments said sent whole files__name"),
            (chat.attachments, "position file__name file__text file__blob__data file__excluded"),
            (chat.pins, "text source__text since"),
            (chat.pieces, "start end last__text lines tokens"),
            (chat.compactions, "through__text files_reach summary_reach summary__text freed"),
        ]
    ]


def test_an_export_imports_whole_and_makes_the_same_request(full, member):
    copy = bring_one(member, exported(full))
    assert contents(copy) == contents(full)
    question = ["Thanks"]
    assert list(preview(copy, question)) == list(preview(full, question))


def test_thinking_effort_and_temperature_go_with_an_export(chat, member, model):
    history(chat, 1)
    chat.thinking_effort, chat.temperature = "low", 0.2
    chat.save()
    copy = bring_one(member, exported(chat))
    assert (copy.thinking_effort, copy.temperature) == ("low", 0.2)


def test_its_messages_are_the_plain_form_that_came_in(owner):
    said = [{"role": "system", "content": "Be brief."}]
    said += [{"role": "user", "content": "Weigh it"}, asking("a"), result("a", "1 g")]
    said += [{"role": "assistant", "content": "One gram."}]
    for message in said[1:]:
        message["created_at"] = "2024-03-15T10:00:00Z"
    record = exported(bring_one(owner, plain(*said)))
    assert (record["title"], record["messages"]) == ("Bread", said)


def test_importing_it_beside_its_original_restores_nothing(owner):
    chat = bring_one(owner, plain("Secret", "Noted"))
    record = exported(chat)
    erasure.forget(chat.branch().first())
    assert (bring_one(owner, record), texts(chat)) == (chat, ["", "Noted"])
    assert "Secret" not in json.dumps(exported(chat))


def test_a_later_export_brings_no_summary_of_what_was_erased_here(owner, member, model):
    chat = bring_one(owner, plain(*["My locker code is 4417. " + "Mind it well. " * 30] * 8))
    copy = bring_one(member, exported(chat))
    erasure.clear(copy)
    compactions.compact_and_wait(chat)
    _, report = bring(member, exported(chat))
    assert report.skipped["memory"]
    assert "4417" not in json.dumps(exported(copy))


def test_a_result_still_goes_with_the_file_that_it_quotes(member, stored):
    copy = bring_one(member, stored)
    files.delete(copy.knowledge.files.get(name="recipe.txt"))
    assert copy.tool_calls.last().status == "erased"


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("compactions", {"summary_reach": 500}),
        ("compactions", {"files_reach": 10**9}),
        ("compactions", {"through": "nowhere"}),
        ("compactions", {"tokens_after": -1}),
        ("pieces", {"end": 500}),
        ("pins", {"since": 500}),
        ("nodes", {"parent": "nowhere"}),
        ("nodes", {"role": "system"}),
    ],
)
def test_what_reaches_beyond_the_chat_is_refused(member, stored, part, change):
    stored["longthread"][part][0] |= change
    chats, report = bring(member, stored)
    assert not chats
    assert "is damaged at" in report.faults[0]


def test_a_newer_version_is_refused(owner, member):
    record = exported(bring_one(owner, plain("Hi")))
    record["longthread"]["version"] = 2
    assert "Upgrade Longthread" in bring(member, record)[1].faults[0]


def test_edited_messages_win_over_the_versioned_part(owner, member):
    record = exported(bring_one(owner, plain("Secret", "Noted")))
    record["messages"][0]["content"] = "Redacted"
    (copy,), report = bring(member, record)
    assert (texts(copy), report.skipped) == (["Redacted", "Noted"], {"edited": 1})


def test_all_means_all_of_ones_own(owner, member):
    bring(owner, [plain("One"), plain("Two")])
    bring(member, plain("Theirs"))
    assert [chat["messages"][0]["content"] for chat in exported(owner)] == ["One", "Two"]


def test_markdown_fences_a_result_that_holds_a_fence(owner):
    question = {"role": "user", "content": "Weigh it", "created_at": "2024-03-15T10:00:00Z"}
    chat = bring_one(owner, plain(question, asking("a"), result("a", "```\n1 g")))
    assert "".join(exporting.export(chat, "md")) == (
        "# Bread\n\n## You, 2024-03-15 10:00 UTC\n\nWeigh it\n\n"
        '## Assistant, 2024-03-15 10:00 UTC\n\n````\nweigh({"item": "flour"})\n\n```\n1 g\n````\n\n'
    )
