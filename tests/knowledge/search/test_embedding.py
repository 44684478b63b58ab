import threading

import numpy as np
import pytest

from knowledge.search import embedding


@pytest.fixture(autouse=True)
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(embedding, "_loaded", {})
    monkeypatch.setattr(embedding, "_retry_at", {})


def test_the_default_model_puts_a_paraphrase_nearest(settings):
    settings.EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
    if not (model := embedding.load()):
        pytest.skip("The embedding model could not be downloaded.")
    texts = ["Which pet do I have?", "Our spaniel turned three.", "The invoice is overdue. " * 500]
    question, answer, other = (model.embed(text).astype(np.float32) for text in texts)
    assert question @ answer > question @ other


def test_a_model_that_cannot_be_had_is_reported_once(settings, tmp_path, caplog):
    settings.EMBEDDING_MODEL = str(tmp_path)
    assert embedding.load() is None
    assert embedding.load() is None
    assert caplog.text.count("Recall uses keywords alone") == 1


def test_a_question_does_not_wait_for_the_model_to_load(settings, monkeypatch):
    settings.EMBEDDING_MODEL = "slow"
    downloaded = threading.Event()
    monkeypatch.setattr(embedding, "Embedder", lambda name: downloaded.wait(10) and name)
    assert embedding.at_hand() is None
    downloaded.set()
    assert embedding.load() == embedding.at_hand() == "slow"
