from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.search import questions
from knowledge.search.splitting import SIZE, spans
from knowledge.search.words import terms
from knowledge.words import words

TODAY = date(2025, 6, 10)


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("creme brulee", "La CRÈME BRÛLÉE était froide"),
        ("sœur", "ma soeur"),
        ("cumpleanos", "¿Cuándo es el cumpleaños?"),
        ("strasse", "Die Straße"),
        ("护照", "我的护照号码是E1234"),
        ("E1234", "我的护照号码是E1234"),
        ("err_4012", "it failed with ERR_4012."),
        ("4012", "it failed with ERR_4012."),
        ("painted", "She paints"),
        ("किताब", "मेरी किताब"),
    ],
)
def test_a_word_is_found_however_it_is_written(asked, written):
    assert set(terms(asked))
    assert set(terms(asked)) <= set(terms(written))


def test_an_identifier_is_more_than_its_parts():
    assert not set(terms("ERR_4012")) <= set(terms("err 4012"))


@given(st.text())
def test_no_word_can_be_read_as_a_search_operator(text):
    assert all(word and not set(word) & set("\"'\\:*&|!() \0") for word in words(text))


@given(st.text("ab .\n界😀", min_size=1, max_size=20), st.integers(1, 400))
def test_passages_cover_a_text_with_no_gap(piece, times):
    text = piece * times
    passages = [text[start:end] for start, end in spans(text)]
    assert "".join(passages) == text
    assert all(0 < len(passage.encode()) <= SIZE for passage in passages)


def test_passages_end_with_a_sentence():
    text = "The ferry leaves at nine, and is back by noon. " * 40
    assert all(text[start:end].endswith("noon. ") for start, end in spans(text))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what did I say on 2024-03-05?", date(2024, 3, 5), date(2024, 3, 5)),
        ("on March 5th, 2024", date(2024, 3, 5), date(2024, 3, 5)),
        ("le 1er août 2024", date(2024, 8, 1), date(2024, 8, 1)),
        ("el 3 de mayo de 2023", date(2023, 5, 3), date(2023, 5, 3)),
        ("2024年2月", date(2024, 2, 1), date(2024, 2, 29)),
        ("back in November", date(2024, 11, 1), date(2024, 11, 30)),
        ("on 25 June", date(2024, 6, 25), date(2024, 6, 25)),
        ("on 10 June", date(2025, 6, 10), date(2025, 6, 10)),
    ],
)
def test_a_question_may_name_a_date(text, first, last):
    assert questions.parse(text, None, TODAY).periods == ((first, last),)


@pytest.mark.parametrize("text", ["May I ask?", "on February 31", "ticket 0000-99"])
def test_what_only_looks_like_a_date_is_none(text):
    assert questions.parse(text, None, TODAY).periods == ()
