import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.search import index as module
from knowledge.search.embedding import SCALE
from knowledge.search.index import Index


@given(
    st.lists(st.lists(st.sampled_from([0, 1, 7, 2**32 - 1]), max_size=4), min_size=1, max_size=20),
    st.integers(1, 9),
    st.integers(0, 20),
)
def test_an_index_answers_the_same_however_it_grew(passages, step, embedded):
    rows = [
        (3 * n + 1, n, 0, n, 1, 0, 1, 1, np.array(terms, "<u4").tobytes())
        for n, terms in enumerate(passages)
    ]
    vectors = [(row[0], bytes([n, 0])) for n, row in enumerate(rows[:embedded])]
    index = Index()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "BLOCK", 4)
        for at in range(0, len(rows), step):
            index = index.extended(rows[at : at + step])
            if some := vectors[at : at + step]:
                index = index.with_vectors(some)
        found = index.occurrences([0, 2**32 - 1])
        cosines = index.similarity(np.array([1, 0], np.int8)) * SCALE**2

    for term, positions in zip([0, 2**32 - 1], found, strict=True):
        assert list(positions) == [
            n for n, terms in enumerate(passages) for t in terms if t == term
        ]
    assert np.allclose(cosines[: len(vectors)], range(len(vectors)))
    assert np.isnan(cosines[len(vectors) :]).all()
