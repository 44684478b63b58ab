from chat import recall
from chat.actions import compactions, files
from knowledge.search import embedding
from tests.support.histories import history
from tests.support.recalling import Thesaurus
from tests.support.talking import ask, settle


def test_the_best_few_come_first_and_the_rest_on_request(model, chat, client):
    history(chat, 20)
    history(chat, [("The harbour master is Ilse.", "Noted.")])
    history(chat, 20)
    compactions.compact_and_wait(chat)
    recall.index(chat)
    url = f"/messages/{ask(chat, 'Who is the harbour master?').pk}/recalled/"
    few, whole = client.get(url).text, client.get(f"{url}?all").text
    assert "Ilse" in few.split("</li>")[0]
    assert few.count('<p dir="auto">') == 5 < whole.count('<p dir="auto">')
    assert f"Show {whole.count('<p dir=') - 5} more" in few


def test_a_removed_file_is_offered_in_other_words_and_one_click_sends_its_passages(
    model, chat, client, settings, monkeypatch
):
    settings.EMBEDDING_MODEL = "thesaurus"
    monkeypatch.setattr(embedding, "Embedder", Thesaurus)
    files.attach(chat, "lease.txt", b"One spaniel may live on the premises.")
    ask(chat, "Here it is.")
    history(chat, 20)
    compactions.compact_and_wait(chat)
    recall.index(chat)
    reply = ask(chat, "Are pets allowed?")
    assert "spaniel" not in model.requests[-1].text
    url = f"/messages/{reply.pk}/from/{chat.knowledge.files.get().pk}/"
    assert url in client.get(chat.get_absolute_url()).text

    client.post(url)
    settle()
    assert "One spaniel may live on the premises." in model.requests[-1].question
    assert "was not sent" not in client.get(chat.get_absolute_url()).text
