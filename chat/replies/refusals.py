"""What to remember, and tell the user, when a server refused tools or images."""

import io
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from PIL import Image as Pillow

from chat import llm
from chat.connections import ModelProfile
from chat.llm.values import TOOL, ChatMessage, Image, Request, ToolSchema
from chat.models import LanguageModel
from chat.runtime import events
from chat.runtime.threads import in_database

PROBE_TOKENS = 16
CLOCK = ToolSchema("clock", "Tells the time.", {"type": "object", "properties": {}})


async def learn(profile: ModelProfile, left_out: Iterable[str]) -> None:
    """Store those of a request's refusals that hold for the model, and so for all its chats."""
    if general := [name for name in left_out if await _is_general(profile, name)]:
        await in_database(_store, profile.model_id, general)


def notice(profile: ModelProfile, left_out: Mapping[str, str]) -> str:
    """Tell the user what a request went without."""
    sentences = []
    for name in left_out:
        if name == "images":
            sentence = _("%(model)s refused the images, so it answered without them.")
        elif name == "tools":
            sentence = _("%(model)s refused the tools, so it answered without them.")
        else:
            sentence = _("%(model)s refused the tool %(tool)s, which is left out.")
        sentences.append(sentence % {"model": profile.name, "tool": name.removeprefix(TOOL)})
    return " ".join([*sentences, *dict.fromkeys(left_out.values())]).strip()


async def _is_general(profile: ModelProfile, name: str) -> bool:
    """Whether the simplest request of its kind is refused too. One odd file proves nothing."""
    if name.startswith(TOOL):
        return True
    images = (_blank_image(),) if name == "images" else ()
    messages, tools = (ChatMessage("user", "Hi", images),), () if images else (CLOCK,)
    request = Request(messages, PROBE_TOKENS, tools, background=True)
    try:
        return name in (await llm.probe(profile.endpoint, request)).left_out
    except llm.ModelError:
        return False


def _blank_image() -> Image:
    Pillow.new("RGB", (64, 64)).save(data := io.BytesIO(), "PNG")
    return Image("image/png", data.getvalue())


@transaction.atomic
def _store(model_id: int, names: list[str]) -> None:
    for model in LanguageModel.objects.select_for_update().filter(pk=model_id):
        recent = {name: model.refusals[name] for name in model.refused}
        model.refusals = recent | dict.fromkeys(names, timezone.now().isoformat())
        model.save(update_fields=["refusals"])
        events.models_changed()
