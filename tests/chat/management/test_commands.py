import io
import json

import pytest
from django.core.management import CommandError, call_command

from chat.models import Compaction, Conversation
from tests.scripted import Error
from tests.support.exports import bring_one, plain

FILLER = "The dough rests overnight in a cool place, and is folded twice in the morning. " * 8
BATCHES = [f"Batch {number}. {FILLER}" for number in range(40)]
LONG = plain("The oven in the village hall reaches 240 degrees.", "Noted.", *BATCHES)


def run(*arguments):
    stdout, stderr = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=stdout, stderr=stderr)
    return stdout.getvalue(), stderr.getvalue()


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        path = tmp_path / "chats.json"
        path.write_text(json.dumps(data))
        return path

    return saved


def test_import_prints_only_ids_and_the_same_ones_again(owner, saved, model):
    path = saved([plain("One", ""), plain("Two")])
    printed, told = run("import", path)
    assert sorted(printed.splitlines()) == sorted(str(c.pk) for c in Conversation.objects.all())
    assert "Skipped. Empty messages: 1" in told
    assert run("import", path)[0] == printed
    assert (model.requests, model.titles) == ([], [])


def test_import_fails_if_a_chat_could_not_be_read(owner, saved):
    with pytest.raises(CommandError, match="Chat 1: It has no “messages”"):
        run("import", saved({"title": "Bread"}))


def test_import_names_a_missing_file(owner):
    with pytest.raises(CommandError, match=r"Cannot read nowhere\.json: No such file"):
        run("import", "nowhere.json")


@pytest.mark.parametrize("command", ["export", "compact", "context"])
@pytest.mark.parametrize("id", ["7", "00000000-0000-4000-8000-000000000000"])
def test_an_unknown_chat_is_named(db, command, id):
    with pytest.raises(CommandError, match=f"No chat has the id '{id}'"):
        run(command, id)


def test_export_prints_one_chat_or_all(owner):
    chat = bring_one(owner, plain("Crème"))
    record = json.loads(run("export", chat.pk)[0])
    assert record["messages"][0]["content"] == "Crème"
    assert json.loads(run("export", "--all")[0]) == [record]
    assert run("export", "--markdown", chat.pk)[0].startswith("# Bread\n")


def test_compact_prints_the_summary(owner, model):
    chat = bring_one(owner, LONG)
    printed, _ = run("compact", chat.pk)
    summary = chat.markers().get().summary
    assert summary.written, printed
    assert summary.text in printed
    assert "nothing to shorten" in run("compact", chat.pk)[0]


def test_compact_says_when_a_digest_stands_in(owner, model):
    model.summarise = Error(400, "No.")
    printed, _ = run("compact", bring_one(owner, LONG).pk)
    assert "A digest of your own sentences stands in" in printed


def test_context_prints_a_request_for_each_question_and_stores_nothing(
    owner, model, saved, monkeypatch
):
    id = run("import", saved(LONG))[0].strip()
    monkeypatch.setattr("sys.stdin", io.StringIO("How hot is the oven?\r\n\nThanks\n"))
    first, second = map(json.loads, run("context", id)[0].splitlines())
    assert first["messages"][-1]["content"].endswith("How hot is the oven?")
    assert "240 degrees" in first["messages"][-1]["content"]
    assert second["messages"][-1]["content"].endswith("Thanks")
    assert (Compaction.objects.count(), model.requests, model.summaries) == (0, [], [])
