"""Ways to count tokens, none of them the product's."""

PER_REQUEST = 3
PER_MESSAGE = 5
PER_CALL = 8
PER_TOOL = 12
PER_IMAGE = 256


def count_by_script(text):
    """About four ASCII characters a token, and a token for each accented or Chinese one."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


def count_by_words(text):
    """A small vocabulary: a token for every four bytes of a word, and at least one a word."""
    return sum((len(word) + 3) // 4 for word in text.encode().split())
