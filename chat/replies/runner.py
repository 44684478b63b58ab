"""Runs a reply in an asyncio task of its own, apart from any request or socket."""

import asyncio
import logging
from concurrent.futures import Future
from contextlib import aclosing, suppress
from dataclasses import replace

from django.core.exceptions import ObjectDoesNotExist
from django.db import OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from chat import connections, llm, tools
from chat.context import sizes, turns
from chat.llm.values import Finished, Reasoning, Text, WasReasoning
from chat.models import Message
from chat.replies import overflow, records, refusals
from chat.replies.live import Live, Stopped
from chat.replies.requests import Held, NotAdmitted, Prepared, Terms, prepare
from chat.replies.waiting import Waiting
from chat.runtime import loop
from chat.runtime.errors import Refusal
from chat.runtime.threads import Priority, in_database

Status, Wait = Message.Status, Message.Wait
POLL_SECONDS = 0.1
ENDING_SECONDS = 2.0

logger = logging.getLogger(__name__)

_running: dict[int, asyncio.Task[None]] = {}
_runners: set["Runner"] = set()


def start(reply: Message, terms: Terms) -> Future[None]:
    _runners.add(runner := Runner(reply, terms))
    future = loop.spawn(runner.run(translation.get_language()))
    future.add_done_callback(lambda _: _runners.discard(runner))
    return future


def alive() -> list[int]:
    """The replies of this process. Under load, one may be late with its lease."""
    return [runner.reply.pk for runner in _runners.copy()]


def cancel(reply_id: int) -> None:
    """Cancel a reply of this process. In another, its next save finds that it has ended."""
    if task := _running.get(reply_id):
        task.get_loop().call_soon_threadsafe(task.cancel)


def cancel_all() -> None:
    """Cancel this process's replies. Each keeps its text and offers Retry."""
    for reply_id in list(_running):
        cancel(reply_id)


class Runner:
    def __init__(self, reply: Message, terms: Terms) -> None:
        self.reply, self.terms = reply, terms
        self.live = Live(reply)
        self.waiting = Waiting(reply)
        self.sent: Prepared | None = None
        self.accounted: Prepared | None = None
        self.status, self.error = Status.FAILED, ""
        self.left_out: dict[str, str] = {}

    async def run(self, language: str) -> None:
        translation.activate(language)
        self.error = records.interrupted()
        work = _running[self.reply.pk] = asyncio.create_task(self.answer())
        saving = asyncio.create_task(self.live.keep_saving())
        aside = [*map(asyncio.create_task, (self.live.keep_pushing(), self.waiting.watch()))]
        try:
            await asyncio.wait([work, saving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            if _running.get(self.reply.pk) is work:
                del _running[self.reply.pk]
            await _end(work, *aside)
            try:
                with suppress(ObjectDoesNotExist):
                    await in_database(self.finish)
            finally:
                await _end(saving)  # It has kept the lease while `finish` waited in the queue.

    def finish(self) -> None:
        if self.sent and self.sent is not self.accounted:
            records.account(self.reply, self.sent, None)
        records.finish(self.reply, self.status, self.error, self.live.unsaved())

    async def answer(self) -> None:
        try:
            self.status = await self.converse()
            assert self.sent
            self.error = refusals.notice(self.sent.state.profile, self.left_out)
        except Held:
            self.status, self.error = Status.HELD, ""
        except NotAdmitted as refusal:
            self.error = str(refusal)
            await in_database(records.return_to_draft, self.reply, self.error)
        except (llm.ModelError, Refusal) as error:
            self.error = str(error)
        except (Stopped, ObjectDoesNotExist):
            pass
        except OperationalError:
            logger.exception("Reply %s lost its database", self.reply.pk)
        except Exception:
            logger.exception("Reply %s failed", self.reply.pk)
            self.error = _("Something went wrong. Retry; the server's log has the details.")

    async def converse(self) -> Message.Status:
        for _round in range(tools.MAX_ROUNDS):
            sent, finished = await self.ask()
            await in_database(
                records.account, self.reply, sent, finished.usage, self.waiting.seconds
            )
            self.accounted = sent
            new = [name for name in finished.left_out if name not in self.left_out]
            self.left_out |= finished.left_out
            await refusals.learn(sent.state.profile, new)
            if finished.cut_off:
                return Status.CUT_OFF
            if not finished.calls:
                return Status.DONE
            said = await self.live.take_text()
            room = _room_for_results(sent)
            await tools.run_round(self.reply, said, finished.calls, finished.echo, room)
        raise Refusal(
            _("The model was still calling tools after %d rounds. Retry to let it go on.")
            % tools.MAX_ROUNDS
        )

    async def ask(self) -> tuple[Prepared, Finished]:
        """Send the next request. If the server refuses it as too long, shorten and resend."""
        refused: list[llm.TooLong] = []
        while True:
            sent = self.sent = await self.request()
            said = len(self.live.text)
            try:
                finished = await self.listen(sent)
            except llm.TooLong as error:
                if len(refused) == overflow.MOST_RESENDS or len(self.live.text) > said:
                    raise
                refused.append(error)
                if error.images:
                    await in_database(overflow.remove_images, self.reply.conversation, error)
                    continue
                limit = await in_database(overflow.tighter, self.reply.conversation, sent, error)
                self.terms = replace(self.terms, limit=limit)
            else:
                if finished.window:
                    await in_database(connections.learn_window, sent.state.profile, finished.window)
                if refused:
                    await in_database(overflow.accepted, sent, refused[-1])
                    self.terms = replace(self.terms, limit=None)
                return sent, finished

    async def request(self) -> Prepared:
        while True:
            ready = await in_database(
                prepare, self.reply, self.terms, self.sent, priority=Priority.FIRST_WORD
            )
            await self.waiting.tell("" if isinstance(ready, Prepared) else ready)
            if isinstance(ready, Prepared):
                return ready
            if ready == Wait.SUMMARY:
                self.terms = replace(self.terms, may_shorten=True)
            if ready == Wait.MODEL:
                profile = await in_database(connections.resolve, self.reply.conversation)
                await connections.prepare(profile)
            else:
                await asyncio.sleep(POLL_SECONDS)

    async def listen(self, sent: Prepared) -> Finished:
        self.waiting.ask(sent.state.budget.shown(sent.size))
        async with aclosing(llm.stream(sent.state.profile.endpoint, sent.request)) as stream:
            async for event in stream:
                await self.waiting.hear(event)
                match event:
                    case Text(text):
                        self.live.add("text", text)
                    case Reasoning(text):
                        self.live.add("reasoning", text)
                    case WasReasoning(text):
                        await self.live.move_to_reasoning(text)
                    case Finished():
                        finished = event
                if not isinstance(event, Finished):
                    await self.live.rest()
        return finished


async def _end(*tasks: asyncio.Task[None]) -> None:
    """Cancel `tasks` and wait for them. A library may swallow a cancellation, so it is repeated."""
    while unfinished := [task for task in tasks if task.cancel()]:
        await asyncio.wait(unfinished, timeout=ENDING_SECONDS)
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(outcome, Exception) and not isinstance(outcome, Stopped):
            logger.error("A part of a reply failed", exc_info=outcome)


def _room_for_results(sent: Prepared) -> int:
    """Half of what the question leaves, so that the round before this one can stay."""
    state = sent.state
    question = state.transcript.entries[turns.question_index(state.transcript)]
    return max(
        (state.question_room - sizes.entry_size(question, state.transcript.cutoffs)) // 2, 50
    )
