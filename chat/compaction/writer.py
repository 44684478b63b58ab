"""Writes a job's pieces: each original once, and a merge when they outgrow their share."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.db.models import F

from chat.compaction import composing, pieces, sources
from chat.compaction.sources import Portion
from chat.compaction.summariser import LeaseLost, Spent, Summariser
from chat.context.summaries import choosing, digest, layout, merging, strikes
from chat.context.summaries.gists import Gists
from chat.context.summaries.notes import Flaw, Notes, Unsound
from chat.context.summaries.prompts import Task
from chat.context.summaries.statements import Statement, Topic
from chat.llm import ModelError, TooLong
from chat.models import Piece, SummaryJob
from chat.models.locking import changing
from chat.runtime import events
from chat.state import transcripts

# With the prompt and the merges, this keeps all that is ever read under 1.3 times the chat.
COMPRESSION = 12
# No model can be blamed for failing to shorten so little.
TINY_PORTION = 200
# Pieces are merged once their statements, or their quotations, would fill this many summaries.
MERGE_AT = 1.75


class Writer:
    def __init__(self, job: SummaryJob, summariser: Summariser) -> None:
        self.job, self.summariser, self.conversation = job, summariser, job.conversation
        self.start = job.start  # and then the end of the last stretch that failed
        self.failure: Unsound | ModelError | None = None

    @property
    def share(self) -> int:
        """The tokens that a summary of this chat may take."""
        share = transcripts.budget(self.conversation, self.summariser.chat_profile).summary
        return max(share, 2 * layout.SMALLEST_SUMMARY)

    def write_next(self, ends: Sequence[int]) -> bool:
        """Write or merge one piece. False once there is nothing left to do."""
        spans, summariser = pieces.spans(self.conversation), self.summariser
        for end in ends:
            chain = pieces.chain(spans, self.start, end)
            gap = next(pieces.gaps(chain, self.start, end), None)
            if self._merge([span for span in chain if gap is None or span.end <= gap.start]):
                return True
            if not gap:
                continue
            before = pieces.load(pieces.chain(spans, 0, gap.start))
            earlier = composing.joined(self.conversation, before, Gists()).statements
            standing = _standing(earlier, summariser.room // 5)
            room = summariser.room - _size(standing)
            if portion := sources.next_portion(self.conversation, gap, room, summariser.small):
                alone = not chain and portion.last.depth + 1 == end
                try:
                    self._write(portion, earlier, standing, alone=alone)
                except (Unsound, ModelError) as failure:
                    self._pass_over(portion, failure)
                return True
        if self.failure:
            raise self.failure
        return False

    def _pass_over(self, portion: Portion, failure: Unsound | ModelError) -> None:
        """Go on after a stretch that failed. If the one before failed too, give up."""
        if not self.job.renew():
            raise LeaseLost
        if self.failure and portion.start == self.start:
            raise failure
        self.failure, self.start = failure, portion.last.depth + 1

    def _write(
        self, portion: Portion, earlier: list[Statement], standing: list[Statement], *, alone: bool
    ) -> None:
        """Have notes written on `portion`. `alone` says that they will be the whole summary."""
        share = self.share - layout.SMALLEST_SUMMARY
        wanted = max(portion.tokens // COMPRESSION, min(portion.tokens // 3, 300))
        wanted = min(wanted, share if alone else share * 3 // 4)
        notes = Notes()
        for batch in portion.batches:
            size = sum(source.tokens for source in batch)
            try:
                task = Task(batch, wanted * size // portion.tokens, standing)
                notes.extend(self.summariser.ask(task))
            except TooLong as error:
                if self.summariser.read_less(error, than=size):
                    return
                raise
            except Unsound as unsound:
                scrap = size <= TINY_PORTION and not (alone and size == portion.tokens)
                if not scrap or unsound.flaw not in (Flaw.EMPTY, Flaw.NO_SMALLER):
                    raise
        gists = Gists()
        if portion.last.carries_summary:
            notes.statements = composing.carried(self.conversation)
        else:
            lines = [*notes.statements, *digest.quotes(portion.sources, gists)]
            notes.statements = choosing.hold(lines, self.share, gists, earlier)
        piece = Piece(start=portion.start, end=portion.last.depth + 1, last=portion.last)
        self._store(piece, notes, portion.tokens)

    def _merge(self, chain: Sequence[pieces.Span]) -> bool:
        """Make one piece of `chain` if it has outgrown its share. Returns whether it had.

        The model sees only the written statements, so no number of merges can bend a quotation.
        """
        share, gists = self.share, Gists()
        if len(chain) < 2 or sum(span.tokens for span in chain) <= MERGE_AT * share:
            return False
        if len(parts := pieces.load(chain)) < len(chain):
            raise LeaseLost
        notes = composing.joined(self.conversation, parts, gists)
        written = [line for line in notes.statements if not line.quoted]
        quotes = [line for line in notes.statements if line.quoted]
        if _size(written) > MERGE_AT * share:
            lines = [*self._condense(written, gists), *quotes]
            notes.statements = choosing.hold(lines, share, gists)
        elif _size(quotes) > MERGE_AT * share:
            notes.statements = [*written, *choosing.hold(quotes, share, gists)]
        else:
            return False
        start, last = parts[0].start, parts[-1]
        self._store(Piece(start=start, end=last.end, last_id=last.last_id, merged=True), notes, 0)
        return True

    def _condense(self, written: list[Statement], gists: Gists) -> list[Statement]:
        """The model's merge of `written`, with whatever of them it left out."""
        room = self.summariser.room
        if not (said := merging.as_sources(written, room)):
            return written
        try:
            task = Task(said, self.share - layout.SMALLEST_SUMMARY, merging=True)
            return merging.combine(written, self.summariser.ask(task).statements, gists)
        except TooLong as error:
            self.summariser.read_less(error, than=room)
        except Unsound:
            pass  # The statements are sound as they are, and the best of them will do.
        return written

    def _store(self, piece: Piece, notes: Notes, read: int) -> None:
        spent, self.summariser.spent = self.summariser.spent, Spent()
        for name, value in asdict(spent).items():
            setattr(piece, name, value)
        piece.conversation, piece.model_name = self.conversation, self.summariser.profile.name
        piece.retired, piece.dropped = sorted(notes.retired), dict(notes.dropped)
        with changing(self.conversation):
            if not self.job.renew(tokens_read=F("tokens_read") + read):
                raise LeaseLost
            lines = [line for line in notes.statements if line.key not in notes.retired]
            piece.hold(strikes.spare(lines, self.conversation.strikes.in_force()))
            piece.save()
            events.context_changed(self.conversation.pk)


def ends(job: SummaryJob) -> list[int]:
    """The depths at which pieces must end: that of the summary in force, and of the next one."""
    in_force = transcripts.cutoffs(job.conversation).summary
    return sorted({in_force, job.asked or 0, job.end} - {0})


def left_to_read(job: SummaryJob) -> int:
    end = max(ends(job), default=0)
    chain = pieces.chain(pieces.spans(job.conversation), job.start, end)
    return sum(sources.size(job.conversation, gap) for gap in pieces.gaps(chain, job.start, end))


def _standing(earlier: Sequence[Statement], tokens: int) -> list[Statement]:
    """The rules and open questions in force, as far as `tokens` allow."""
    page = layout.Page(tokens, layout.Sizes())
    for section in Topic.INSTRUCTIONS, Topic.QUESTIONS:
        for line in earlier:
            if line.section is section:
                page.add([line])
    return list(page.lines)


def _size(lines: Iterable[Statement]) -> int:
    return sum(map(layout.size, lines))
