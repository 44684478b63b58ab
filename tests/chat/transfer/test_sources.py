import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.models import Conversation
from chat.runtime.errors import Refusal
from chat.transfer import records
from tests.support.exports import bring, chatgpt_line, plain, texts, zipped

ONE, TWO = plain("Crème 🥖"), plain("Rye")
LIST = json.dumps([ONE, TWO], indent=1, ensure_ascii=False)


@pytest.mark.parametrize(
    "data",
    [
        LIST.encode("utf-8-sig"),
        LIST.encode("utf-16"),
        LIST.encode("utf-16-be"),
        LIST.replace("\n", "\r\n").encode(),
        f"{json.dumps(ONE)}\n\n{json.dumps(TWO)}\n".encode(),
        json.dumps({"chats": [ONE, TWO]}).encode(),
        zipped({"saved/chats.json": [ONE, TWO], "__MACOSX/._chats.json": b"\0"}),
        zipped({"conversations-001.json": [TWO], "conversations-000.json": [ONE], "user.json": {}}),
        zipped(
            {
                "Profile/user.json": {},
                "Activity/Chats-1.zip": zipped({"conversations-000.json": [ONE]}),
                "Activity/Chats-2.zip": zipped({"conversations-001.json": [TWO]}),
            }
        ),
    ],
    ids=[
        "BOM",
        "UTF-16",
        "UTF-16 without BOM",
        "CRLF",
        "lines",
        "wrapped",
        "zip",
        "split zip",
        "nested",
    ],
)
def test_files_give_the_same_chats_however_they_were_saved(owner, data):
    chats, report = bring(owner, data)
    assert [texts(chat) for chat in chats] == [["Crème 🥖"], ["Rye"]]
    assert not report.skipped


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no chats"),
        (b"Dear diary", "not valid JSON at line 1"),
        (b"<html>", "a web page"),
        (b"%PDF-1.7\n\xe2\xe3", "attach it to a chat"),
        ("# Bread\n\n## You".encode("utf-8-sig"), "Import the JSON export"),
        (zipped({"inner.zip": zipped({"conversations.json": b" " * 40 * 2**20})}), "unpacks to 40"),
        (b'{\n"title": "a"\n"messages": [], "more": "to come"}', "not valid JSON at line 3"),
        (b'{"title": "a', "ends in the middle"),
        ('{"title": "Crème"}'.encode("cp1252"), "Save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (zipped({"conversations.json": [ONE]})[:-30], "damaged or incomplete"),
        (zipped({"chat.html": b"<html>"}), "holds no conversations.json"),
        (zipped({"conversations.json": [ONE]}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"conversations.json": b" " * 40 * 2**20}), "unpacks to 40 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_names_its_cause(owner, data, cause):
    with pytest.raises(Refusal, match=cause):
        bring(owner, data)
    assert not Conversation.objects.exists()


def test_a_download_that_was_cut_short_keeps_its_whole_chats(owner):
    data = json.dumps([chatgpt_line("One"), chatgpt_line("Two", "Three", id="c2")]).encode()
    with pytest.raises(Refusal, match="ends in the middle"):
        bring(owner, data[: data.index(b"Three")])
    assert texts(Conversation.objects.get()) == ["One"]


@pytest.mark.parametrize("limit", ["MAX_RECORD", "MAX_VALUES"])
def test_a_chat_over_the_limit_stops_no_other(owner, monkeypatch, limit):
    monkeypatch.setattr(records, "CHUNK", 50)
    monkeypatch.setattr(records, limit, 200)
    assert len(bring(owner, [plain(str(n)) for n in range(50)])[0]) == 50
    long = plain(*['Long ]} "\\'] * 200)
    chats, report = bring(owner, [ONE, long, TWO])
    assert [texts(chat) for chat in chats] == [["Crème 🥖"], ["Rye"]]
    assert ["Chat 2: Its text is over the limit" in fault for fault in report.faults] == [True]
    assert len(texts(bring(owner, long, limited=False)[0][0])) == 200


def test_claudes_list_of_links_says_what_to_download(owner):
    _, report = bring(owner, {"data_files": [{"export_url": "https://example.com/1"}]})
    assert "download the zip of conversations" in report.faults[0]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(max_examples=40)
@given(st.lists(st.dictionaries(st.text(), VALUES, max_size=3), max_size=4), st.integers(1, 20))
def test_records_are_the_same_wherever_a_read_ends(values, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "CHUNK", chunk)
        assert list(records.records(io.BytesIO(json.dumps(values).encode()))) == values


@settings(max_examples=40)
@given(st.dictionaries(st.text(), VALUES, max_size=3), st.integers(1, 20))
def test_a_record_is_skipped_to_its_very_end(value, chunk):
    data = json.dumps([{"long": ["x" * 30, value], "more": value}, {"a": 1}]).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "CHUNK", chunk)
        patch.setattr(records, "MAX_RECORD", 20)
        skipped, following = records.records(io.BytesIO(data))
    assert (type(skipped), following) == (records.TooLarge, {"a": 1})
