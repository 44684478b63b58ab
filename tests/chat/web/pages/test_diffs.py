from hypothesis import given
from hypothesis import strategies as st

from chat.web.pages import diffs

texts = st.lists(st.sampled_from(["a b", "a c", "", " d", "é!"]), max_size=20)


@given(texts, texts)
def test_the_rows_account_for_every_line_of_both(old, new):
    old, new = [*old, "end"], [*new, "end"]
    rows = diffs.diff("\n".join(old), "\n".join(new))
    assert bool(rows) == (old != new)
    for lines, other in (old, "added"), (new, "removed"):
        rest = lines.copy()
        for row in rows:
            if row.kind == "gap":
                del rest[: row.skipped]
            elif row.kind != other:
                assert "".join(text for text, _ in row.runs) == rest.pop(0)
        assert not rest or not rows


def test_a_changed_word_is_marked_in_its_paragraph():
    removed, added = diffs.diff("The ferry leaves at nine.", "The ferry leaves at ten.")
    assert removed.runs == [("The ferry leaves at ", False), ("nine", True), (".", False)]
    assert added.runs == [("The ferry leaves at ", False), ("ten", True), (".", False)]
