import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from chat.actions import conversations
from tests.support.drafting import LETTER, ROTA, code, found, revise, script, text_of, write


@pytest.fixture
def tides(chat, model):
    revise(chat, 1, 2, 3)
    return found(chat)["tides.py"]


def post(client, name, record, /, **form):
    return client.post(reverse(name, args=[record.pk]), form, headers={"HX-Request": "true"})


def view(client, document, **versions):
    chosen = {name: version.pk for name, version in versions.items()}
    return client.get(reverse("document", args=[document.pk]), chosen).text


def test_the_viewer_shows_the_current_version_or_the_chosen_one(client, tides):
    assert "REVISION = 3" in strip_tags(view(client, tides.document))
    assert "REVISION = 1" in strip_tags(view(client, tides.document, version=tides.versions[0]))


def test_any_two_versions_are_compared(client, tides):
    first, second, _ = tides.versions
    html = view(client, tides.document, version=first, against=second)
    assert '<del dir="auto">REVISION = <mark>2</mark></del>' in html
    assert '<ins dir="auto">REVISION = <mark>1</mark></ins>' in html
    assert "lines are the same" in html


def test_a_version_is_downloaded_under_its_name(client, chat, tides):
    write(chat, "Write a letter to my landlady.", LETTER)
    for document, name, words in [
        (tides, "tides.py", script(3)),
        (found(chat)["Letter to my landlady"], "letter-to-my-landlady.md", LETTER),
    ]:
        response = client.get(reverse("download-version", args=[document.current.pk]))
        assert response["Content-Disposition"] == f'attachment; filename="{name}"'
        assert response.text == f"{words}\n"


def test_code_in_a_list_is_copied_without_the_indent(client, chat):
    write(chat, "Tides?", "1. " + code(script(1)).replace("\n", "\n   "))
    version = found(chat)["tides.py"].current
    assert client.get(reverse("version-text", args=[version.pk])).text == script(1)


def test_markup_in_a_name_or_a_version_stays_text(client, chat, tides):
    write(chat, "More.", code(f"{script(4)}\n<script>alert(1)</script>"))
    post(client, "rename-document", tides.document, name="<script>alert(2)</script>")
    listing = client.get(reverse("documents", args=[chat.pk, 0])).text
    for html in (
        listing,
        view(client, tides.document),
        view(client, tides.document, against=tides.current),
    ):
        assert "&lt;script&gt;" in html
        assert "<script>" not in html


def test_a_name_of_the_users_outlasts_new_versions(client, chat, tides):
    assert post(client, "rename-document", tides.document, name=" ").status_code == 422
    post(client, "rename-document", tides.document, name="Harbour tool")
    revise(chat, 4)
    assert len(found(chat)["Harbour tool"].versions) == 4


def test_a_parted_version_can_be_joined_again(client, chat, tides):
    post(client, "rename-document", tides.document, name="Harbour tool")
    post(client, "part-version", tides.versions[1])
    rest, parted = found(chat).values()
    assert [text_of(each) for each in rest.versions] == [script(1), script(3)]
    assert (parted.document.name, text_of(parted.current)) == ("tides.py", script(2))
    assert "only one version" in post(client, "part-version", parted.current).text
    post(client, "join-documents", parted.document, into=rest.document.pk)
    assert list(found(chat)) == ["Harbour tool"]
    assert found(chat)["Harbour tool"].versions == tides.versions


def test_only_another_document_of_the_chat_can_be_joined(client, owner, tides):
    other = conversations.start(owner)
    write(other, "A rota.", ROTA)
    for into in other.documents.get().pk, tides.document.pk, "", "9" * 30:
        refusal = post(client, "join-documents", tides.document, into=into)
        assert "Choose another document of this chat" in refusal.text


def test_any_message_becomes_a_document_once(client, chat, model):
    note, _ = write(chat, "Buy a shopping trolley.", "Noted.")
    for _ in range(2):
        assert "Buy a shopping trolley." in post(client, "make-document", note).text
    assert chat.documents.count() == 1


def test_a_dismissed_document_leaves_its_messages(client, chat, tides):
    post(client, "dismiss-document", tides.document)
    write(chat, "Thanks.", "You are welcome.")
    assert not found(chat)
    assert script(3) in chat.branch().get(depth=5).text
