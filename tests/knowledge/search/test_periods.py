from datetime import date

import pytest

from knowledge.search import questions

WEDNESDAY = date(2025, 3, 19)


def days(text):
    return [
        (first.day, last.day) for first, last in questions.parse(text, None, WEDNESDAY).days_ago
    ]


@pytest.mark.parametrize(
    ("texts", "period"),
    [
        (["yesterday", "qu'ai-je dit hier ?", "ayer", "Was war gestern?", "last night"], (18, 18)),
        (["the day before yesterday", "avant-hier", "anteayer", "vorgestern"], (17, 17)),
        (["three days ago", "il y a 3 jours", "hace tres días", "vor drei Tagen"], (16, 16)),
        (["last week", "la semaine dernière", "la semana pasada", "letzte Woche"], (9, 16)),
        (["on Friday", "vendredi dernier", "el viernes", "am Freitag"], (14, 14)),
        (["last Wednesday"], (12, 12)),
        (["a few days ago", "il y a quelques jours", "vor ein paar Tagen"], (14, 17)),
        (["two weeks ago", "hace dos semanas"], (1, 9)),
        (["last month", "le mois dernier", "el mes pasado", "letzten Monat"], (1, 28)),
        (["last weekend", "el fin de semana pasado"], (15, 16)),
    ],
)
def test_a_question_may_count_back_from_today(texts, period):
    assert [days(text) for text in texts] == [[period]] * len(texts)


@pytest.mark.parametrize("text", ["Was ist hier falsch?", "It lasts a week", "in three days"])
def test_what_only_looks_like_a_past_day_is_none(text):
    assert days(text) == []
