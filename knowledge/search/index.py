"""A knowledge base's passages as arrays, which answer a question in a few milliseconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from knowledge.search.embedding import SCALE, Vector

Scores = NDArray[np.float32]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]

COLUMNS = ("id", "source", "file", "rank", "day", "start", "end", "tokens")
BLOCK = 4096

_STRIDE = 256  # Rows of vectors that stay in the processor's cache once they are floats.


@dataclass(frozen=True)
class Block:
    """Up to `BLOCK` passages. A new message rebuilds the last block and leaves the others."""

    table: NDArray[np.int64]  # a row for each of `COLUMNS`, and one for the number of terms
    postings: NDArray[np.uint64]  # term << 32 | passage, sorted; once for each occurrence
    vectors: Vector  # for its first passages: embedding follows indexing, in order

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """Each row has `COLUMNS`, then the packed terms."""
        *columns, terms = zip(*rows, strict=True)
        lengths = [len(packed) // 4 for packed in terms]
        hashes = np.frombuffer(b"".join(terms), "<u4").astype(np.uint64)
        passages = np.repeat(np.arange(len(rows), dtype=np.uint64), lengths)
        table = np.array([*columns, lengths], np.int64)
        return cls(table, np.sort(hashes << 32 | passages), np.empty((0, 0), np.int8))

    def __len__(self) -> int:
        return int(self.table.shape[1])

    def joined(self, later: Self) -> Self:
        postings = np.concatenate([self.postings, later.postings + np.uint64(len(self))])
        postings.sort(kind="stable")
        return replace(self, table=np.hstack([self.table, later.table]), postings=postings)

    def with_vectors(self, ids: NDArray[np.int64], vectors: Vector) -> Self:
        here = np.isin(ids, self.table[0])
        if not here.any():
            return self
        rows = np.searchsorted(self.table[0], ids[here])
        grown = np.zeros((rows[-1] + 1, vectors.shape[1]), np.int8)
        if len(self.vectors):
            grown[: len(self.vectors)] = self.vectors
        grown[rows] = vectors[here]
        return replace(self, vectors=grown)


@dataclass(frozen=True)
class Index:
    """It never changes, so threads share it freely. A passage is known by its position."""

    blocks: tuple[Block, ...] = ()
    # The last answer of `similarity`, which several parts of one turn ask for.
    _cosines: dict[tuple[bytes, int], Scores] = field(default_factory=dict, compare=False)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def __getitem__(self, column: str) -> NDArray[np.int64]:
        values: NDArray[np.int64] = self._table[(*COLUMNS, "length").index(column)]
        return values

    @cached_property
    def _table(self) -> NDArray[np.int64]:
        empty = np.empty((len(COLUMNS) + 1, 0), np.int64)
        return np.hstack([empty, *(block.table for block in self.blocks)])

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(2 * b.table.nbytes + b.postings.nbytes + b.vectors.nbytes for b in self.blocks)

    def extended(self, rows: Sequence[Sequence[Any]]) -> Self:
        blocks = list(self.blocks)
        free = -len(self) % BLOCK
        if rows[:free]:
            blocks[-1] = blocks[-1].joined(Block.of(rows[:free]))
        blocks += (Block.of(rows[at : at + BLOCK]) for at in range(free, len(rows), BLOCK))
        return type(self)(tuple(blocks))

    def with_vectors(self, rows: Sequence[tuple[int, Any]]) -> Self:
        ids, packed = zip(*rows, strict=True)
        vectors = np.frombuffer(b"".join(packed), np.int8).reshape(len(rows), -1)
        keys = np.array(ids)
        return type(self)(
            tuple(
                block.with_vectors(keys, vectors) if block.table[0, -1] >= ids[0] else block
                for block in self.blocks
            )
        )

    def occurrences(self, terms: Sequence[int]) -> list[Positions]:
        """For each term, the passages that have it, in order and as often as they do."""
        lowest = np.array(terms, np.uint64) << 32
        found: list[list[Positions]] = [[] for _ in terms]
        for start, block in self._placed():
            bounds = np.searchsorted(block.postings, [lowest, lowest + np.uint64(BLOCK)])
            for parts, (first, last) in zip(found, bounds.T.tolist(), strict=True):
                if last > first:
                    rows = block.postings[first:last].astype(np.uint32).astype(np.intp)
                    parts.append(rows + start)
        return [np.concatenate(parts) if parts else np.empty(0, np.intp) for parts in found]

    def similarity(self, vector: Vector, start: int = 0) -> Scores:
        """Each passage's cosine with `vector`; NaN before `start`, or if it is not embedded."""
        key = vector.tobytes(), start
        if (known := self._cosines.get(key)) is not None:
            return known
        cosines = np.full(len(self), np.nan, np.float32)
        scaled = vector.astype(np.float32) / SCALE**2
        for first, block in self._placed():
            for at in range(max(start - first, 0), len(block.vectors), _STRIDE):
                # Not `@`, which wakes BLAS's threads and then waits for them on a busy machine.
                part = np.vecdot(block.vectors[at : at + _STRIDE].astype(np.float32), scaled)
                cosines[first + at :][: len(part)] = part
        cosines.flags.writeable = False
        self._cosines.clear()
        self._cosines[key] = cosines
        return cosines

    def describe(self, position: int) -> tuple[list[int], Vector | None]:
        """The terms of the passage at `position`, and its vector if it has one."""
        start, block = next((s, b) for s, b in self._placed() if position < s + len(b))
        row = position - start
        terms = block.postings[block.postings.astype(np.uint32) == row] >> 32
        return terms.tolist(), block.vectors[row] if row < len(block.vectors) else None

    def _placed(self) -> Iterator[tuple[int, Block]]:
        """Each block, with the position of its first passage."""
        return zip(accumulate(map(len, self.blocks), initial=0), self.blocks, strict=False)
