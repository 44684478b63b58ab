"""Varied messages with no data set to fetch: a seeded walk through Python's own manual."""

import random
import re
import textwrap
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pydoc_data.topics import topics

from tests.support.samples import pdf

WORDS = 100
DIFFERENT = 5_000  # A longer chat repeats its messages.


@cache
def _followers():
    followers = defaultdict(list)
    for word, following in pairwise(re.findall(r"\b[a-z]{2,}\b", " ".join(topics.values()))):
        followers[word].append(following)
    return followers


def sentences(words, seed):
    chance, word, found = random.Random(seed), "the", []
    while words > 0:
        length = min(chance.randint(8, 20), words)
        walk = [word := chance.choice(_followers().get(word, ["the"])) for _ in range(length)]
        found.append(f"{' '.join(walk).capitalize()}.")
        words -= length
    return found


def prose(words, seed):
    return " ".join(sentences(words, seed))


def markdown(words, seed):
    """A paragraph, a list and a paragraph, as models like to write."""
    first, second, third, *rest = sentences(words, seed)
    return f"{first}\n\n- **{second}**\n- {third}\n\n{' '.join(rest)}"


def message(depth):
    write = markdown if depth % 2 else prose
    return write(WORDS, depth % DIFFERENT)


def report(pages):
    """A PDF with 300 words on each page."""
    return pdf(*(textwrap.fill(prose(300, page), 110) for page in range(pages)))
