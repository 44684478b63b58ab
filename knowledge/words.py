"""Text as words to match: without case or accents, and in scripts that use no spaces too."""

import re
import threading
import unicodedata
from itertools import pairwise

import regex
import Stemmer

LONGEST = 40

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUNS = regex.compile(rf"(?V1)([{UNSPACED}]+)|([[\p{{L}}\p{{N}}\p{{M}}_]--[{UNSPACED}]]+)")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_ACCENTS = regex.compile(r"[\u0300-\u036f\ufe00-\ufe0f]+")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})

# Rarity alone does not discount these: "when" and "did" are rare in statements.
_FUNCTION_WORDS = """
    a about also am an and any are as at be been being both but by can could d did do does doing
    for from had has have having he her hers him his how i if in into is it its just ll m me my of
    on or our re s she should so some such t than that the their them then there these they this
    those to us ve was we were what when where which while who whom whose why will with would you
    your ok okay please thank thanks yes
    ai au aux avec c ce ces cette combien comment dans de des du elle en est et etait il ils j je l
    la le les ma mes moi mon n ne nous ou pas pour pourquoi qu quand que quel quelle quelles quels
    qui quoi sont sur tu un une vous merci oui
    al como con cual cuales cuando cuanto cuantos del donde el es fue las lo los mi mis para por
    quien se su sus una y yo gracias si
    的 了 是 我 你 吗 呢 什 么 什么 在 和
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return unicodedata.normalize("NFC", bare).translate(_LIGATURES)


def words(text: str) -> list[str]:
    """Split into words: `ERR_4012` gives its parts too, and 北京市 each character and pair."""
    found: list[str] = []
    for unspaced, word in _RUNS.findall(fold(text)):
        if unspaced:
            found += unspaced
            found += map("".join, pairwise(unspaced))
        elif "_" in word:
            parts = [part[:LONGEST] for part in word.split("_") if part]
            found += [*parts, "_".join(parts)[:LONGEST]] if len(parts) > 1 else parts
        else:
            found.append(word[:LONGEST])
    return found


def spelled(text: str) -> list[str]:
    """The words of `text` in their order. Where a script has no spaces, each character is one."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    runs = _RUNS.findall(fold(text))
    return [each for unspaced, word in runs for each in (unspaced or [word])]


def stem(word: str) -> str:
    """What the inflections of an English word share."""
    with _stemming:
        return str(_stemmer.stemWord(word))
