"""Writes a job's pieces: each original once, and a merge when they outgrow their share."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import F

from chat.compaction import pieces, sources
from chat.compaction.pieces import Span
from chat.compaction.sources import Portion
from chat.compaction.summariser import LeaseLost, Spent, Summariser
from chat.context.summaries import Statement, Topic, digest, layout, notes
from chat.context.summaries.notes import Flaw, Unsound, Utterance
from chat.llm import ModelError, TooLong
from chat.models import Piece, SummaryJob
from chat.models.locking import changing
from chat.runtime import events
from chat.state import transcripts

# With the prompt and the merges, this keeps all that is ever read under 1.3 times the chat.
COMPRESSION = 12
# No model can be blamed for failing to shorten so little.
TINY_PORTION = 200


class Writer:
    def __init__(self, job: SummaryJob, summariser: Summariser) -> None:
        self.job, self.summariser, self.conversation = job, summariser, job.conversation
        self.merges = True
        self.start = job.start  # and then the end of the last stretch that failed
        self.failure: Unsound | ModelError | None = None

    @property
    def share(self) -> int:
        """What a summary's statements may take: labels aside, and little enough to be merged."""
        share = transcripts.budget(self.conversation, self.summariser.chat_profile).summary
        return max(min(share - layout.SMALLEST_SUMMARY, self.summariser.room // 2), 20)

    def write_next(self, ends: Sequence[int]) -> bool:
        """Write or merge one piece. False once there is nothing left to do."""
        spans = pieces.spans(self.conversation)
        for end in ends:
            chain = pieces.chain(spans, self.start, end)
            gap = next(pieces.gaps(chain, self.start, end), None)
            unbroken = [span for span in chain if gap is None or span.end <= gap.start]
            if self.merges and sum(span.tokens for span in unbroken) > self.share:
                self._merge(unbroken)
                return True
            if gap and (
                portion := sources.next_portion(self.conversation, gap, self.summariser.room)
            ):
                try:
                    self._write(portion, alone=not chain and portion.last.depth + 1 == end)
                except (Unsound, ModelError) as failure:
                    self._pass_over(portion, failure)
                return True
        if self.failure:
            raise self.failure
        return False

    def _pass_over(self, portion: Portion, failure: Unsound | ModelError) -> None:
        """A model may refuse one stretch for good. If it fails at the next too, it is at fault."""
        if self.failure and portion.start == self.start:
            raise failure
        self.failure, self.start = failure, portion.last.depth + 1

    def _write(self, portion: Portion, *, alone: bool) -> None:
        """`alone` says that this piece will be the whole summary."""
        wanted = max(portion.tokens // COMPRESSION, min(portion.tokens // 3, 300))
        wanted = min(wanted, self.share if alone else self.share // 2)
        statements: list[Statement] = []
        for batch in portion.batches:
            size = sum(source.tokens for source in batch)
            try:
                share = wanted * size // portion.tokens
                statements += self.summariser.ask(batch, share, merging=False)
            except TooLong as error:
                if self.summariser.read_less(error, than=size):
                    return
                raise
            except Unsound as unsound:
                scrap = size <= TINY_PORTION and not (alone and size == portion.tokens)
                if not scrap or unsound.flaw not in (Flaw.EMPTY, Flaw.NO_SMALLER):
                    raise
                statements += _within(_quotes(batch), size // 2)
        piece = Piece(start=portion.start, end=portion.last.depth + 1, last=portion.last)
        self._store(piece, statements, portion.tokens)

    def _merge(self, chain: Sequence[Span]) -> None:
        """Standing instructions pass through untouched, so no number of merges can bend them."""
        parts = pieces.load(chain)
        if len(parts) < len(chain):
            raise LeaseLost
        share, room = self.share, self.summariser.room
        statements = layout.join([piece.statements for piece in parts])
        rules = [s for s in statements if s.section is Topic.INSTRUCTIONS]
        rest = layout.squeeze([s for s in statements if s not in rules], room * 2 // 3)
        try:
            merged = (
                self.summariser.ask(_as_sources(rest), share // 3, merging=True) if rest else []
            )
        except TooLong as error:
            self.merges = self.summariser.read_less(error, than=room)
            return
        except Unsound:
            self.merges = False  # The pieces are sound, and can be squeezed into their share.
            return
        rules = _within(rules, share * 3 // 4)
        merged = _within(merged, share * 9 // 10 - sum(map(layout.size, rules)))
        whole = Piece(
            start=parts[0].start, end=parts[-1].end, last_id=parts[-1].last_id, merged=True
        )
        self._store(whole, rules + merged, read=0)

    def _store(self, piece: Piece, statements: Sequence[Statement], read: int) -> None:
        spent, self.summariser.spent = self.summariser.spent, Spent()
        for name, value in asdict(spent).items():
            setattr(piece, name, value)
        piece.conversation, piece.model_name = self.conversation, self.summariser.profile.name
        piece.hold(statements)
        with changing(self.conversation):
            if not self.job.renew(tokens_read=F("tokens_read") + read):
                raise LeaseLost
            piece.save()
            events.context_changed(self.conversation.pk)


def ends(job: SummaryJob) -> list[int]:
    """Pieces must end where the summary in force ends, as well as where the next one will."""
    in_force = transcripts.cutoffs(job.conversation).summary
    return sorted({in_force, job.asked or 0, job.end} - {0})


def left_to_read(job: SummaryJob) -> int:
    end = max(ends(job), default=0)
    chain = pieces.chain(pieces.spans(job.conversation), job.start, end)
    return sum(sources.size(job.conversation, gap) for gap in pieces.gaps(chain, job.start, end))


def _within(statements: Sequence[Statement], tokens: int) -> list[Statement]:
    """Like `squeeze`, for statements that are charged no labels."""
    labels = layout.render(statements).tokens - sum(map(layout.size, statements))
    kept = layout.squeeze(statements, tokens + labels)
    while kept and sum(map(layout.size, kept)) > tokens:
        kept.pop(0)
    return kept


def _as_sources(statements: Sequence[Statement]) -> list[Utterance]:
    return [
        Utterance(s.heading or layout.HEADINGS[s.section], s.text, layout.size(s), s.first, s.last)
        for s in sorted(statements, key=lambda statement: statement.first)
    ]


def _quotes(batch: Sequence[Utterance]) -> list[Statement]:
    said = (source for source in batch if source.speaker == notes.USER)
    return [quote for source in said for quote in digest.quotes(source.first, source.text)]
