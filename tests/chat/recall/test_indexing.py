import pytest
from django.utils import timezone

from chat import recall
from chat.actions import erasure
from chat.models.locking import changing
from chat.recall import indexing
from chat.replies import upkeep
from knowledge.models import Passage, Source
from knowledge.search import embedding
from knowledge.search import indexing as passages
from tests.support.recalling import Thesaurus, attach, recalled, say, small_talk


@pytest.fixture
def thesaurus(settings, monkeypatch, model):
    settings.EMBEDDING_MODEL = "thesaurus"
    monkeypatch.setattr(embedding, "Embedder", Thesaurus)
    monkeypatch.setattr(embedding, "_loaded", {})


@pytest.fixture
def long_chat(chat):
    say(chat, "Our spaniel turned three.", "Lovely.")
    small_talk(chat, 200)
    return chat


@pytest.fixture
def enqueued(monkeypatch):
    queue = []
    for task in (recall.index_chat, recall.embed_chat):
        monkeypatch.setattr(task, "delay", lambda *given, task=task: queue.append((task, given)))
    return queue


def test_meaning_finds_what_shares_no_word_with_the_question(long_chat, thesaurus):
    recall.index(long_chat)
    assert "spaniel" in recalled(long_chat, "Which pet do I have?")


def test_a_short_chat_does_not_load_the_model(chat, thesaurus):
    small_talk(chat, 10)
    recall.index(chat)
    assert embedding._loaded == {}


def test_keywords_work_alone_while_the_model_is_unavailable(long_chat, model, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path)
    recall.index(long_chat)
    assert "turned three" in recalled(long_chat, "How old is the spaniel?")


def test_another_model_embeds_everything_again(long_chat, thesaurus, settings, monkeypatch):
    class Wider(Thesaurus):
        def embed(self, text):
            return super().embed(text).repeat(4) // 2

    recall.index(long_chat)
    recalled(long_chat, "Which pet do I have?")
    settings.EMBEDDING_MODEL = "wider"
    monkeypatch.setattr(embedding, "Embedder", Wider)
    embedding.load()
    assert "spaniel" in recalled(long_chat, "How old is the spaniel?")
    recall.index(long_chat)
    assert "spaniel" in recalled(long_chat, "Which pet do I have?")


def test_a_backlog_is_left_to_the_worker_which_takes_it_in_batches(chat, enqueued):
    say(chat, "The ferry is red.")
    small_talk(chat, indexing.BATCH)
    assert recalled(chat, "ferry") == ""
    recall.index_chat(str(chat.pk))
    assert "red" in recalled(chat, "ferry")
    assert enqueued == [(recall.index_chat, (str(chat.pk),))]


def test_the_worker_embeds_each_passage_once_however_often_it_is_asked(
    long_chat, thesaurus, enqueued, monkeypatch
):
    recall.index(long_chat, embeds=False)
    embedded, embed = [], Thesaurus.embed
    monkeypatch.setattr(Thesaurus, "embed", lambda *given: embedded.append(1) or embed(*given))
    enqueued += [(recall.index_chat, [str(long_chat.pk)])] * 3
    for task, given in enqueued:
        task(*given)
    assert len(embedded) == Passage.objects.count()
    assert len(enqueued) < 20
    assert "spaniel" in recalled(long_chat, "Which pet do I have?")


def test_indexing_twice_adds_nothing(chat):
    attach(say(chat, "One.", "Two.")[0], "a.txt", ["Three."])
    recall.index(chat)
    recall.index(chat)
    assert Passage.objects.count() == 3


def test_a_reply_is_indexed_once_it_ends_and_again_if_it_goes_on(chat):
    say(chat, "Go on.")
    [reply] = say(chat, "The ferry", status="running")
    recall.index(chat)
    assert recalled(chat, "ferry") == ""
    for text in ("The ferry is", "The ferry is crimson."):
        reply.text, reply.status = text, "done"
        reply.save()
        recall.index(chat)
        assert recalled(chat, text).endswith(f"Assistant: {text}\n</recalled>")


def test_a_file_whose_indexing_was_cut_short_is_finished(chat, monkeypatch):
    file = attach(say(chat, "Here.")[0], "a.pdf", ["Alpha.", "Beta.", "Gamma."], searched=True)
    recall.index(chat)
    file.passages.filter(start__gt=0).delete()
    passages.withdraw(chat.knowledge_id, [])
    file.save(update_fields=["indexed"])
    recall.index(chat)
    assert file.passages.count() == 3
    assert "Gamma." in recalled(chat, "gamma")


def test_words_erased_while_they_are_being_indexed_are_not_stored(chat, monkeypatch):
    [secret] = say(chat, "The password is quokka.")

    def erased_meanwhile(*arguments):
        monkeypatch.undo()
        chat.messages.update(text="", status="forgotten")
        recall.forget(chat, [secret.pk])
        return passages.index_texts(*arguments)

    monkeypatch.setattr(indexing, "index_texts", erased_meanwhile)
    recall.index(chat)
    assert [source.words for source in Source.objects.all()] == [""]
    assert not Passage.objects.exists()


def test_the_sweep_finds_chats_that_changed_since_they_were_indexed(chat, enqueued):
    recall.index(chat)
    with changing(chat):
        say(chat, "The ferry is red.")
        chat.active_at = timezone.now()
        chat.save()
    chat.messages.update(status="running")
    recall.resume()
    assert enqueued == []
    chat.messages.update(status="done")
    recall.resume()
    assert enqueued.pop() == (recall.index_chat, (str(chat.pk),))
    recall.index_chat(str(chat.pk))
    recall.resume()
    assert enqueued == []


def test_two_tasks_may_index_a_forgotten_message_at_once(chat, monkeypatch):
    say(chat, "Our spaniel turned three.", "Lovely.")
    recall.index(chat)
    monkeypatch.setattr(upkeep, "schedule", lambda chat: None)
    erasure.forget(chat.branch().last())
    words = passages.words

    def overtaken(text):
        monkeypatch.setattr(passages, "words", words)
        recall.index(chat)
        return words(text)

    monkeypatch.setattr(passages, "words", overtaken)
    recall.index(chat)
    assert chat.knowledge.sources.get(key=chat.branch().last().pk).words == ""
