"""What a reply's receipt says it drew on, and which matching files it went without."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from chat.context.values import Reference
from chat.models import Conversation, Message
from knowledge.models import File


@dataclass(frozen=True, slots=True)
class Sources:
    messages: int
    files: list[File]
    unsent_files: list[File]


def of(conversation: Conversation, replies: Collection[Message]) -> dict[int, Sources]:
    searched = {reply.pk: _ids(reply, "file_id") for reply in replies}
    unsent = {reply.pk: (reply.receipt or {}).get("unsent_files", []) for reply in replies}
    named = {pk for ids in [*searched.values(), *unsent.values()] for pk in ids}
    files = _files(conversation, named) if named else {}
    return {
        reply.pk: Sources(
            messages=len(_ids(reply, "message_id")),
            files=[files[pk] for pk in searched[reply.pk] if pk in files],
            unsent_files=[
                files[pk] for pk in unsent[reply.pk] if pk in files and not files[pk].excluded
            ],
        )
        for reply in replies
    }


def references(reply: Message) -> list[Reference]:
    return list((reply.receipt or {}).get("recalled", []))


def _files(conversation: Conversation, ids: set[int]) -> dict[int, File]:
    files = File.objects.filter(base=conversation.knowledge_id)
    return files.only("name", "excluded", "status", "kind").in_bulk(ids)


def _ids(reply: Message, key: Literal["message_id", "file_id"]) -> list[int]:
    snippets = (each for each in references(reply) if "version_id" not in each)
    return list(dict.fromkeys(pk for each in snippets if (pk := each[key])))
