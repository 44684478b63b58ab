"""What an earlier version stored must stay whole. Each format has a folder, which never changes."""

import json
import sqlite3
from base64 import urlsafe_b64decode
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.processes import Site

FORMATS = [path.parent for path in sorted(Path(__file__).parent.glob("*/export.json"))]
RECIPE = b"500 g rye flour, 400 g water, 100 g starter, 10 g salt"

REQUESTS = """
import json
from chat.replies import receipts
replies = Message.objects.filter(receipt__isnull=False).order_by("pk")
parts = [receipts.rebuild(reply) for reply in replies]
print(json.dumps([" ".join(line.text for part in each for line in part.lines) for each in parts]))
"""

each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


@pytest.fixture
def site(tmp_path, model):
    return Site(tmp_path, model)


def exported(site):
    return {each["title"]: each for each in json.loads(site.run("export", "--all").stdout)}


def restore(site, folder):
    with closing(sqlite3.connect(site.home / "longthread.sqlite3")) as database:
        database.executescript((folder / "database.sql").read_text(encoding="utf-8"))


def assert_whole(site, folder):
    stored = json.loads((folder / "export.json").read_bytes())
    now = exported(site)["Rye bread"]
    assert now["messages"] == stored["messages"]

    chat = now["longthread"]
    nodes = {node["key"]: node for node in chat["nodes"]}
    assert [(node["text"], node["status"]) for node in nodes.values()] == [
        (node["text"], node["status"]) for node in stored["longthread"]["nodes"]
    ]
    aside = chat["nodes"][-1]
    assert aside["text"] == "Sixty minutes."
    assert nodes[aside["parent"]]["text"] == "How long do they bake? 🍞"

    assert [(f["name"], urlsafe_b64decode(f["data"]), f["excluded"]) for f in chat["files"]] == [
        ("recipe.txt", RECIPE, False),
        ("old-prices.txt", "Rye flour: €2 a kilo".encode(), True),
    ]
    recipe = [chat["files"][0]["key"]]
    assert chat["nodes"][0]["files"] == chat["nodes"][1]["calls"][0]["quoted_files"] == recipe

    body = json.loads(site.run("context", chat["key"], input="Thanks\n").stdout)
    system, opening, *_ = (message["content"] for message in body["messages"])
    assert "Answer in grams." in system
    assert "We need six loaves for Saturday." in system  # the pin
    (summary,) = stored["longthread"]["summaries"]
    assert summary["lines"]
    assert all(line["text"] in opening for line in summary["lines"])


@each_format
def test_a_stored_data_folder_opens_whole(site, folder):
    restore(site, folder)
    assert_whole(site, folder)


@each_format
def test_a_stored_export_imports_whole(site, folder):
    site.run("import", folder / "export.json")
    assert_whole(site, folder)


@pytest.mark.parametrize("source", ["database.sql", "work.json"])
def test_documents_strikes_and_tables_stay_whole(site, source):
    folder = Path(__file__).with_name("2")
    if source == "database.sql":
        restore(site, folder)
    else:
        site.run("import", folder / source)
    chat = exported(site)["Tides"]["longthread"]
    (document,) = chat["documents"]
    assert (document["name"], len(document["versions"]), document["kept"]) == ("Tide tool", 2, True)
    assert len(chat["strikes"]) == 1

    site.run("compact", chat["key"])
    body = json.loads(site.run("context", chat["key"], input="Thanks\n").stdout)
    text = " ".join(message["content"] for message in body["messages"])
    assert "Document: Tide tool (v2 of 2" in text
    assert "Never sail at night." in text
    assert "900 euros" not in text
    assert "query_tables" in json.dumps(body["tools"])


def test_stored_receipts_still_give_their_requests(site):
    restore(site, Path(__file__).with_name("2"))
    site.run("link")  # It migrates.
    first, *_, last = json.loads(site.python(REQUESTS))
    assert "Süd;30,00 €" in first
    assert "Document: Tide tool" in last
