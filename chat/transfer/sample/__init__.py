"""A made-up chat, just too long for the model's window, put through the real planner."""

from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from chat import connections, recall
from chat.compaction.shortening import shorten
from chat.context.budget import Budget
from chat.documents.naming import Source
from chat.models import Compaction, Conversation, Ledger, Message, Version
from chat.state import transcripts
from chat.transfer.importing import read_files
from chat.transfer.sample import story
from chat.transfer.sample.story import Exchange
from chat.transfer.storing import ChatImport
from chat.transfer.values import Chat, ExportedDocument, ExportedVersion, Node
from knowledge.tokens import count

# Talk has to pass the planner's target by itself for all three steps to run. Past this, a reply in
# the sample would be slow and dear, so a file fills the window instead and step 1 is enough.
MOST_TALK = 150_000
TOKENS_PER_READING = 13
SUGGESTING_TURNS = 5
DAYS = 4  # that the chat seems to have taken


def create(user: User) -> Conversation:
    blank = Conversation(owner=user, model=connections.default_model())
    budget = transcripts.budget(blank, connections.resolve(blank))
    chat_import = ChatImport(_chat(_sized(budget)), Ledger(owner=user))
    chat_import.store()
    conversation = chat_import.conversation
    read_files(conversation)
    shorten(conversation, Compaction.Trigger.THRESHOLD)
    recall.index_chat.delay_on_commit(str(conversation.pk))
    return conversation


def suggestions(conversation: Conversation) -> list[str]:
    """The questions that a sample chat suggests, less those asked, for its first few turns."""
    if not conversation.sample:
        return []
    own = conversation.branch().filter(role=Message.Role.USER).reverse()[:SUGGESTING_TURNS]
    rows = list(own.values_list("text", "send_id"))
    if all(send_id for _text, send_id in rows):  # The sample's own questions were never sent.
        return []
    asked = {text for text, _send_id in rows}
    return [each for each in story.questions() if each not in asked]


def _sized(budget: Budget) -> list[Exchange]:
    wanted = int(budget.target * 1.15)
    months: list[Exchange] = []
    talk = sum(map(_words, story.opening(readings=1, result_room=0) + story.ending()))
    for month in story.notebook():
        if talk >= wanted or wanted > MOST_TALK:
            break
        months.append(month)
        talk += _words(month)
    result = min(budget.total // 12, 1_000)
    readings = (budget.total - talk - result) // TOKENS_PER_READING
    first, *middle, last = story.opening(max(14, readings), result)
    return [first, *middle, *months, last, *story.ending()]


def _words(exchange: Exchange) -> int:
    return count(exchange.question) + count(exchange.reply)


def _chat(exchanges: list[Exchange]) -> Chat:
    title = _("Sample: a rainwater tank for the garden")
    chat = Chat(f"sample:{uuid4()}", title, sample=True, title_generated=False)
    # Any name but the user's is drawn from the messages anew for the summary.
    letter = ExportedDocument(_("Letter to the town hall"), Source.USER, [])
    now = timezone.now()
    for number, exchange in enumerate(exchanges):
        at = now - timedelta(days=DAYS - 1 - DAYS * number // len(exchanges))
        question = Node(f"q{number}", chat.current, "user", exchange.question, at)
        question.files = [file.key for file in exchange.files]
        reply = Node(
            f"r{number}", question.key, "assistant", exchange.reply, at, calls=exchange.calls
        )
        chat.nodes += [question, reply]
        chat.files += exchange.files
        chat.current = reply.key
        if exchange.letter:
            span = reply.text.index(exchange.letter), len(reply.text)
            letter.versions.append(ExportedVersion(reply.key, reply.key, *span, Version.Kind.DRAFT))
    # Left to the scan, each month of the notebook would be listed as a table.
    chat.documents, chat.documents_found_through = [letter], chat.current
    return chat
