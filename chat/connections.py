"""Which model a chat goes to, and what is known about it."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from chat import events, loop
from chat.llm import ModelError, builtin, discovery, providers, quirks
from chat.llm.diagnosis import LARGEST_WINDOW, SMALLEST_WINDOW
from chat.llm.values import Endpoint
from chat.models import Connection, Conversation, LanguageModel

# Where a server does not say. Too large a guess is corrected by its first overflow error, and
# too small a one never would be. Ollama, though, allocates whatever it is asked for.
ASSUMED_WINDOW = 32_768
ASSUMED_OLLAMA_WINDOW = 4_096

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Target:
    model_id: int
    connection_id: int
    name: str
    destination: str
    endpoint: Endpoint
    reply_allowance: int | None
    uses_tools: bool
    sees_images: bool
    writes_summaries: bool
    slots: int | None
    calibration: dict[str, Any]
    ready: bool
    summariser_id: int | None = None

    @property
    def window(self) -> int:
        return self.endpoint.window

    @property
    def hosted(self) -> bool:
        return self.endpoint.hosted


def resolve(conversation: Conversation) -> Target:
    return target_of(_model(conversation.model_id))


def summariser(target: Target) -> Target:
    """Always on the same connection, so that a local chat never leaves for a hosted model."""
    if target.summariser_id in (None, target.model_id):
        return target
    chosen = _models().filter(pk=target.summariser_id, connection=target.connection_id).first()
    other = target_of(chosen) if chosen else target
    return target if other.hosted and not target.hosted else other


def default_model() -> LanguageModel | None:
    """What new chats use. None stands for the start-up model, as on a conversation."""
    return _models().filter(is_default=True, connection__startup=False).first()


def choices(user: User) -> list[Target]:
    """Everyone may use every model that the owner has added. The start-up model comes first."""
    added = _models().filter(connection__startup=False).order_by("connection__name", "name")
    return [target_of(model) for model in (startup_model(), *added)]


def startup_model() -> LanguageModel:
    """The one row that stands for the model in this process's settings."""
    url = settings.MODEL_URL.rstrip("/")
    name = settings.MODEL if url else builtin.downloads.current().name
    model = _models().filter(connection__startup=True).first()
    if model and (model.connection.url, model.name) == (url, name):
        return model
    with transaction.atomic():
        connection, _ = Connection.objects.update_or_create(
            startup=True,
            defaults={
                "name": providers.host(url) or "Longthread",
                "provider": providers.recognise(url) if url else providers.BUILTIN,
                "url": url,
            },
        )
        pk = connection.language_models.values_list("pk", flat=True).first()
        model = LanguageModel(pk=pk, connection=connection, name=name)
        model.save()
    return model


def target_of(model: LanguageModel) -> Target:
    connection = model.connection
    configured = model.window_override or (settings.WINDOW if connection.startup else None)
    if connection.provider == providers.BUILTIN:
        own = builtin.downloads.current()
        known, capable, slots = configured or own.window, own.capable, 1
        # A command downloads nothing just to learn a window: it goes by what is on disk.
        ready = own.path.exists() or not builtin.downloads.on_change
    else:
        known, capable, slots = configured or model.detected_window, True, model.slots
        ready = bool(configured or model.detected_at)
    assumed = ASSUMED_OLLAMA_WINDOW if connection.provider == "ollama" else ASSUMED_WINDOW
    window = min(filter(None, [known, model.refused_above]), default=assumed)
    endpoint = replace(endpoint_of(connection, model.name), window=window)
    refused = quirks.of(endpoint).refused
    return Target(
        model_id=model.pk,
        connection_id=connection.pk,
        name=model.name,
        destination=connection.destination,
        endpoint=endpoint,
        reply_allowance=model.reply_allowance and min(model.reply_allowance, window // 2),
        uses_tools=capable and model.uses_tools and "tools" not in refused,
        sees_images=model.sees_images and "images" not in refused,
        writes_summaries=capable,
        slots=slots,
        calibration=model.calibration,
        ready=ready,
        summariser_id=connection.summariser_id,
    )


def endpoint_of(connection: Connection, name: str = "") -> Endpoint:
    return Endpoint(
        connection.provider,
        connection.url,
        name,
        ASSUMED_WINDOW,
        key=connection.key,
        hosted=providers.is_hosted(connection.provider, connection.url, name),
        patience=settings.MODEL_PATIENCE,
    )


async def prepare(target: Target) -> None:
    """Do what is needed for `resolve` to give a ready target, or raise `ModelError`."""
    if target.ready:
        return
    if target.endpoint.provider == providers.BUILTIN:
        await builtin.downloads.wait()
    else:
        await detect(target)


async def detect(target: Target) -> None:
    facts = await discovery.describe(target.endpoint)
    await database_sync_to_async(_record)(target, facts)


def learn_window(target: Target, limit: int) -> None:
    """Believe an overflow error for a while, even against a configured window."""
    if SMALLEST_WINDOW <= limit < min(target.window, LARGEST_WINDOW):
        LanguageModel.objects.filter(pk=target.model_id).update(
            learned_window=limit, learned_at=timezone.now()
        )
        events.models_changed()


def warm_up() -> None:
    """Get the model for new chats ready in the background. A web server calls this as it starts."""
    builtin.downloads.on_change = events.models_changed
    loop.spawn(_warm_up())


async def _warm_up() -> None:
    def default() -> Target:
        return target_of(default_model() or startup_model())

    target = await database_sync_to_async(default)()
    try:
        if target.endpoint.provider == providers.BUILTIN:
            await prepare(target)
            await builtin.running((await database_sync_to_async(default)()).endpoint)
        else:
            await detect(target)
    except ModelError as error:
        logger.warning("%s", error)


@transaction.atomic
def _record(target: Target, facts: discovery.Facts) -> None:
    model = LanguageModel.objects.filter(pk=target.model_id, name=target.name)
    if facts.provider != target.endpoint.provider:
        Connection.objects.filter(pk=target.connection_id).update(provider=facts.provider)
    # Only the first time, since after that these are the owner's to set.
    model.filter(detected_at=None).update(
        uses_tools=facts.uses_tools is not False, sees_images=bool(facts.sees_images)
    )
    if facts.window:
        model.exclude(detected_window=facts.window).update(
            detected_window=facts.window, learned_at=None
        )
    model.update(detected_at=timezone.now(), slots=facts.slots)
    events.models_changed()


def _model(pk: int | None) -> LanguageModel:
    model = _models().filter(pk=pk, connection__startup=False).first() if pk else None
    return model or startup_model()


def _models() -> QuerySet[LanguageModel]:
    return LanguageModel.objects.select_related("connection")
