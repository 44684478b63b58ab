import io
import json

import pytest

from chat import recall
from chat.actions import documents
from chat.transfer.exporting import export
from chat.transfer.importing import Import
from tests.support.drafting import LETTER, ROTA, code, found, revise, text_of, write


def imported(user, record):
    run = Import(user, io.BytesIO(json.dumps(record).encode()))
    [chat] = run.chats()
    if chat:
        recall.index(chat)
    return chat, run.report


def outline(chat):
    return {
        name: (
            [text_of(each) for each in history.versions],
            [text_of(each) for each in history.current_parts],
            history.document.kept,
        )
        for name, history in found(chat).items()
    }


@pytest.fixture
def record(chat, model):
    revise(chat, 1, 2)
    write(chat, "No, keep the earlier one.", "Understood.")
    change = "def highest(tides):\n    return max(tide[1] for tide in tides)"
    write(chat, "Only the height.", code(change, "Replace that function with:"))
    write(chat, "Write a letter.", LETTER, "And a rota.", ROTA)
    tides, letter, rota = (each.document for each in found(chat).values())
    documents.rename(letter, "To Mrs Okonedo")
    documents.keep(tides)
    documents.dismiss(rota)
    return json.loads("".join(export(chat, "json")))


def test_an_export_brings_the_documents_as_the_user_arranged_them(chat, member, record):
    copy, _ = imported(member, record)
    assert outline(copy) == outline(chat)
    assert list(outline(copy)) == ["tides.py", "To Mrs Okonedo"]
    assert len(outline(copy)["tides.py"][1]) == 2


def test_documents_are_found_in_an_export_that_lists_none(member, record):
    del record["longthread"]["documents"], record["longthread"]["documents_found_through"]
    assert len(found(imported(member, record)[0])) == 3


def test_importing_a_longer_export_adds_its_versions_once(chat, member, record):
    imported(member, record)
    revise(chat, 3)
    copy, _ = imported(member, json.loads("".join(export(chat, "json"))))
    assert outline(copy) == outline(chat)


@pytest.mark.parametrize(
    "damage",
    [{"end": 10**6}, {"message": "nobody"}, {"amends": "nothing"}, {"kind": "x"}, {"start": -1}],
    ids=str,
)
def test_a_damaged_version_is_refused_by_name(member, record, damage):
    record["longthread"]["documents"][0]["versions"][0] |= damage
    copy, report = imported(member, record)
    assert copy is None
    assert "is damaged at" in report.faults[0]
