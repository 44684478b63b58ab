"""Which model a chat goes to, and what is known about it."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from chat.llm import ModelError, builtin, discovery, providers
from chat.llm.diagnosis import SMALLEST_WINDOW
from chat.llm.values import Endpoint
from chat.models import Connection, Conversation, LanguageModel
from chat.models.compiled import compiled
from chat.runtime import events, loop
from chat.runtime.threads import in_database

# Where a server does not say. Too large a guess is corrected by its first overflow error, and
# too small a one never would be. Ollama, though, allocates whatever it is asked for.
ASSUMED_WINDOW = 32_768
ASSUMED_SMALL_WINDOW = 4_096

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ModelProfile:
    model_id: int
    connection_id: int
    name: str
    destination: str
    endpoint: Endpoint
    window_source: str
    reply_allowance: int | None
    uses_tools: bool
    sees_images: bool
    writes_summaries: bool
    slots: int | None
    calibration: dict[str, Any]
    ready: bool
    summariser_id: int | None = None
    reading_speed: float | None = None

    @property
    def window(self) -> int:
        return self.endpoint.window

    @property
    def hosted(self) -> bool:
        return self.endpoint.hosted


def resolve(conversation: Conversation) -> ModelProfile:
    url, name = _startup()
    chosen = conversation.model_id and _chosen.first(conversation.model_id, url=url, name=name)
    profile = profile_of(chosen or startup_model())
    effort, temperature = conversation.thinking_effort, conversation.temperature
    endpoint = replace(profile.endpoint, effort=effort, temperature=temperature)
    return replace(profile, endpoint=endpoint)


@compiled
def _chosen(id: int, *, url: str, name: str) -> QuerySet[LanguageModel]:
    return _available(url, name).filter(pk=id)


def summariser(profile: ModelProfile) -> ModelProfile:
    """The model that writes `profile`'s summaries: on its connection, and local if it is local."""
    if profile.summariser_id in (None, profile.model_id):
        return profile
    chosen = available().filter(pk=profile.summariser_id, connection=profile.connection_id).first()
    other = profile_of(chosen) if chosen else profile
    return profile if other.hosted and not profile.hosted else other


def default_model() -> LanguageModel | None:
    """The model for new chats. None stands for the start-up model, as on a conversation."""
    return available().filter(is_default=True).first()


def choices() -> list[ModelProfile]:
    """The models that anyone may choose for a chat, with the start-up model first."""
    first = startup_model()
    others = available().exclude(pk=first.pk).order_by("connection__name", "name")
    return [profile_of(model) for model in (first, *others)]


def startup_model() -> LanguageModel:
    """The row for the model in this process's settings.

    Each address and name has its own, so a command that is run with other settings than the
    server's disturbs nothing that was learned or set.
    """
    url, name = _startup()
    if model := _started_with.first(url, name):
        return model
    provider = providers.recognise(url) if url else providers.BUILTIN
    connection, _ = Connection.objects.get_or_create(
        startup=True, url=url, defaults={"name": providers.host(url), "provider": provider}
    )
    return connection.language_models.get_or_create(name=name)[0]


@compiled
def _started_with(url: str, name: str) -> QuerySet[LanguageModel]:
    models = LanguageModel.objects.select_related("connection")
    return models.filter(connection__startup=True, connection__url=url, name=name)


def is_startup(model: LanguageModel) -> bool:
    return model.connection.startup and (model.connection.url, model.name) == _startup()


def available() -> QuerySet[LanguageModel]:
    """All models but those of other start-up settings, which must not be sent this one's key."""
    return _available(*_startup())


def _available(url: str, name: str) -> QuerySet[LanguageModel]:
    current = Q(connection__url=url) if url else Q(connection__url="", name=name)
    models = LanguageModel.objects.select_related("connection")
    return models.filter(Q(connection__startup=False) | current)


def profile_of(model: LanguageModel) -> ModelProfile:
    connection = model.connection
    configured = model.window_override or (settings.WINDOW if is_startup(model) else None)
    if connection.preset.builtin:
        own = builtin.downloads.current()
        detected: int | None = own.window
        capable = own.capable
        # A command downloads nothing just to learn a window: it goes by what is on disk.
        ready = own.path.exists() or not builtin.downloads.on_change
    else:
        detected, capable = model.detected_window, True
        # Ollama must be recognised before the first request, which it might otherwise cut.
        ready = bool(
            model.detected_at or (configured and not providers.may_be_ollama(connection.url))
        )
    window, source = _window(model, configured, detected)
    refused = frozenset(model.refused)
    endpoint = endpoint_of(connection, model.name)
    hosted = endpoint.hosted or bool(model.remote_host)
    thinks = model.detected_features.get("thinks") or (
        hosted and discovery.THINKS.search(model.name)
    )
    endpoint = replace(
        endpoint,
        window=window,
        hosted=hosted,
        thinks=bool(thinks),
        refused=refused,
        fixed_allowance=bool(model.reply_allowance),
    )
    return ModelProfile(
        model_id=model.pk,
        connection_id=connection.pk,
        name=model.name,
        destination=model.destination,
        endpoint=endpoint,
        window_source=source,
        reply_allowance=model.reply_allowance,
        uses_tools=capable and model.uses_tools and "tools" not in refused,
        sees_images=model.sees_images and "images" not in refused,
        writes_summaries=capable,
        slots=1 if connection.preset.builtin else model.slots,
        calibration=model.calibration,
        ready=ready,
        summariser_id=connection.summariser_id,
        reading_speed=model.reading_speed,
    )


def _window(model: LanguageModel, configured: int | None, detected: int | None) -> tuple[int, str]:
    known, learned = configured or detected, model.refused_above
    if learned and (not known or learned < known):
        return learned, "learned"
    if known:
        return known, "configured" if configured else "detected"
    small = model.connection.preset.takes_window and not model.remote_host
    return ASSUMED_SMALL_WINDOW if small else ASSUMED_WINDOW, "assumed"


def endpoint_of(connection: Connection, name: str = "") -> Endpoint:
    return Endpoint(
        connection.provider,
        connection.url,
        name,
        ASSUMED_WINDOW,
        key=connection.key,
        headers=tuple(connection.headers.items()),
        hosted=providers.is_hosted(connection.provider, connection.url),
        timeout=settings.MODEL_PATIENCE,
    )


async def prepare(profile: ModelProfile) -> None:
    """Download the model or detect its window, unless it is ready. May raise `ModelError`."""
    if profile.ready:
        return
    if profile.endpoint.preset.builtin:
        await builtin.downloads.wait()
    else:
        await detect(profile)


async def detect(profile: ModelProfile) -> None:
    facts = await discovery.describe(profile.endpoint)
    await in_database(_record, profile, facts)


def learn_window(profile: ModelProfile, limit: int) -> None:
    """Store the window that an overflow error named. For a day it overrides a configured one."""
    if SMALLEST_WINDOW <= limit < profile.window:
        LanguageModel.objects.filter(pk=profile.model_id).update(
            learned_window=limit, learned_at=timezone.now()
        )
        events.models_changed()


def warm_up() -> None:
    """Get the model for new chats ready in the background. A web server calls this as it starts."""
    builtin.downloads.on_change = events.models_changed
    loop.spawn(_warm_up())


async def _warm_up() -> None:
    def default() -> ModelProfile:
        return profile_of(default_model() or startup_model())

    profile = await in_database(default)
    try:
        if profile.endpoint.preset.builtin:
            await prepare(profile)
            await builtin.running((await in_database(default)).endpoint)
        else:
            await detect(profile)
    except ModelError as error:
        logger.warning("%s", error)


@transaction.atomic
def _record(profile: ModelProfile, facts: discovery.Facts) -> None:
    model = LanguageModel.objects.filter(pk=profile.model_id)
    if facts.provider != profile.endpoint.provider:
        Connection.objects.filter(pk=profile.connection_id).update(provider=facts.provider)
    switches = {"uses_tools": facts.uses_tools is not False, "sees_images": bool(facts.sees_images)}
    for stored in model.filter(Q(detected_window=None) | ~Q(detected_features={})):
        # The owner may have set these since, so each follows only a change in what is detected.
        before = {"uses_tools": True, "sees_images": False} | stored.detected_features
        model.update(**{name: on for name, on in switches.items() if on != before[name]})
    features = switches | {"thinks": facts.thinks, "remote_host": facts.remote_host}
    if facts.window:
        model.exclude(detected_window=facts.window).update(
            detected_window=facts.window, learned_at=None
        )
    model.update(detected_at=timezone.now(), detected_features=features, slots=facts.slots)
    events.models_changed()


def _startup() -> tuple[str, str]:
    url = settings.MODEL_URL.rstrip("/")
    return url, settings.MODEL if url else builtin.downloads.current().name
