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

each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


@pytest.fixture
def site(tmp_path, model):
    return Site(tmp_path, model)


def assert_whole(site, folder):
    stored = json.loads((folder / "export.json").read_bytes())
    (now,) = json.loads(site.run("export", "--all").stdout)
    assert (now["title"], now["messages"]) == ("Rye bread", stored["messages"])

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
    with closing(sqlite3.connect(site.home / "longthread.sqlite3")) as database:
        database.executescript((folder / "database.sql").read_text(encoding="utf-8"))
    assert_whole(site, folder)


@each_format
def test_a_stored_export_imports_whole(site, folder):
    site.run("import", folder / "export.json")
    assert_whole(site, folder)
