"""After each action, a tab that stayed open shows what a reload would.

The actions are posted from outside the tab, so it learns of them through its socket alone.
"""

import time
from uuid import uuid4

import pytest
from django.urls import reverse

from chat import connections
from chat.actions import conversations
from chat.models import Message
from tests.browser.chatting import visit
from tests.browser.conftest import PATIENCE
from tests.scripted import Error, Reply
from tests.support.drafting import found, revise
from tests.support.histories import fill, history, numbered, prose
from tests.support.processes import eventually

NOTES = "## 3. Facts and decisions\n- The ferry leaves at nine [0]\n- The cabin costs 80 euros [2]"

# The page as lines of text, one for each element and each run of words. Left out is what belongs
# to one tab: what it has opened or loaded on demand, and what it has announced.
OUTLINE = """() => {
  const own = ["open", "data-version", "data-unlisted", "aria-expanded"];
  const lines = [document.title];
  function add(node, indent) {
    if (node.nodeType === Node.TEXT_NODE && node.data.trim()) lines.push(indent + node.data.trim());
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    if (node.matches("#announcer, #to-end, #summarised, [name=csrfmiddlewaretoken]")) return;
    const names = node.getAttributeNames().filter((name) => !own.includes(name)).sort();
    const attributes = names.map((name) => `${name}="${node.getAttribute(name)}"`);
    lines.push(`${indent}<${node.localName} ${attributes.join(" ")}> ${node.checked ?? ""}`);
    if (node.matches("[data-lazy]") && !node.checkVisibility()) return;
    for (const child of node.childNodes) add(child, `${indent} `);
  }
  add(document.getElementById("app"), "");
  return lines;
}"""


@pytest.fixture
def verify(page, new_page, chat):
    """Returns a function that posts an action and compares the open tab with a fresh one."""
    fresh = new_page()

    def verify(name, *arguments, upload=None, **form):
        if page.url == "about:blank":
            visit(page, chat)
        before = page.evaluate(OUTLINE)
        token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
        response = page.request.post(
            reverse(name, args=[getattr(each, "pk", each) for each in arguments]),
            headers={"X-CSRFToken": token, "HX-Request": "true"},
            **({"multipart": upload} if upload else {"form": {"send_id": uuid4().hex, **form}}),
        )
        assert response.ok, response.text()
        eventually(lambda: not Message.objects.filter(status="running").exists())
        # Titles, summaries and files are finished in the background, so both tabs may yet change.
        deadline = time.monotonic() + PATIENCE / 1000
        while time.monotonic() < deadline:
            reloaded = visit(fresh, chat).evaluate(OUTLINE)
            if before != (live := page.evaluate(OUTLINE)) == reloaded:
                return
        assert live == reloaded, f"The open tab is out of date after {name}"
        pytest.fail(f"{name} changed nothing on the page")

    return verify


def at(chat, depth):
    return chat.branch().get(depth=depth)


def test_actions_on_messages(verify, chat, model):
    model.script("**One**", Reply("Two", reasoning="Hm", cut_off=True), " more", Error(400, "No."))
    verify("send", chat, text="First")
    first = at(chat, 1)
    verify("regenerate", first)
    verify("continue", at(chat, 1))
    verify("send", chat, text="Second")
    verify("retry", at(chat, 3))
    model.script(Reply("Looking.", calls=[("search_chat", {"query": "First"})]), "Found.")
    verify("edit", at(chat, 2), text="Second, in other words")
    verify("pin-message", at(chat, 2))
    verify("switch-branch", first)
    verify("forget", at(chat, 0))
    verify("clear", chat)


def test_actions_on_the_chat(verify, chat, owner):
    fill(chat, numbered(2))
    neighbour = conversations.start(owner)
    other = connections.startup_model().connection.language_models.create(name="other")
    verify("rename", chat, title="Ferries")
    verify("configure", chat, instructions="Be brief.", threshold=60)
    verify("pin-note", chat, note="Prices in euros.")
    verify("unpin", chat.pins.get())
    verify("send", chat, text="Here")
    verify("send", neighbour, text="Elsewhere")
    verify("archive", chat)
    verify("unarchive", chat)
    verify("pick-model", chat, model=other.pk)
    verify("delete", neighbour)


def test_actions_on_files(verify, chat):
    def upload(name):
        file = {"name": name, "mimeType": "text/plain", "buffer": f"{name} {prose(80)}".encode()}
        verify("upload", chat, upload={"file": file})
        return chat.knowledge.files.get(name=name)

    verify("detach", chat, upload("wrong.txt").attachments.get())
    file = upload("notes.txt")
    verify("send", chat, text="Read this")
    verify("exclude-file", file)
    verify("attach-again", file)
    verify("send", chat, text="And again")
    verify("search-file", file)
    verify("send", chat, text="Which ferry?")
    verify("delete-file", file)


def test_actions_on_compactions(verify, chat, model):
    history(chat, [("Our ferry leaves at nine.", "Noted."), ("A cabin costs 80 euros.", "Yes.")])
    history(chat, 9)
    model.script_summaries(NOTES, Error(400, "No."))
    verify("compact-up-to", at(chat, 5))
    eventually(chat.markers().exists)
    verify("strike", chat.markers().get().summary, 1)
    verify("rewrite", chat.markers().get().summary, 0, text="It leaves at ten")
    verify("compact-up-to", at(chat, 13))
    eventually(lambda: chat.markers().count() == 2)
    verify("retry-summary", chat)
    verify("forget", at(chat, 2))
    verify("undo-compaction", chat.markers().last())


def test_actions_on_documents(verify, chat, model):
    revise(chat, 1, 2, 3)
    tides = found(chat)["tides.py"]
    verify("mark-version", tides.versions[1])
    verify("keep-document", tides.document)
    verify("stage-message", at(chat, 0))
    verify("unstage", chat.enclosures.last())
    verify("send", chat, text="Go on.")
    verify("part-version", tides.versions[0])
    verify("join-documents", tides.document, into=chat.documents.last().pk)
    verify("make-document", at(chat, 0))
    verify("dismiss-document", chat.documents.first())
