"""The owner's changes to connections and their models."""

from contextlib import suppress

from django.db import transaction

from chat import connections, llm
from chat.llm import builtin, discovery, providers, quirks
from chat.models import Connection, Conversation, LanguageModel
from chat.runtime import events, loop
from chat.runtime.errors import Refusal


def save_connection(connection: Connection) -> None:
    """Save a connection, and detect again what a new address or new credentials may change."""
    stored = Connection.objects.filter(pk=connection.pk).first()
    moved = stored and stored.url != connection.url
    rekeyed = stored and (stored.key, stored.headers) != (connection.key, connection.headers)
    recognise(connection)
    with transaction.atomic():
        connection.save()
        models = connection.language_models.order_by("-is_default", "pk")
        if moved:
            models.update(
                detected_window=None,
                detected_features={},
                uses_tools=True,
                sees_images=False,
                slots=None,
                learned_at=None,
                refusals={},
                calibration={},
                reading_speed=None,
            )
        unknown = models.filter(detected_window=None) if moved or rekeyed else models.none()
        unknown.update(detected_at=None)
        events.models_changed()
    # A local server would load each model. The others are detected before their first reply.
    for model in unknown[:1] if connection.preset.engine else unknown:
        _detect(model)


def recognise(connection: Connection) -> None:
    """If the connection to a local server now has another address, find out what is there."""
    moved = Connection.objects.filter(pk=connection.pk).exclude(url=connection.url).exists()
    if moved and (connection.preset.engine or connection.preset.probe == "unknown"):
        connection.provider = providers.recognise(connection.url)
        endpoint = connections.endpoint_of(connection)
        if providers.may_be_ollama(connection.url) or loop.run(discovery.is_ollama(endpoint)):
            connection.provider = providers.OLLAMA


@transaction.atomic
def remove(record: Connection | LanguageModel) -> None:
    """Delete a connection or a model. Its chats, and its place as the default, go to its heir."""
    gone, successor = _models_of(record), heir(record)
    inherits_default = any(model.is_default for model in gone)
    Conversation.objects.filter(model__in=gone).update(
        model=None if connections.is_startup(successor) else successor
    )
    record.delete()
    if inherits_default:
        make_default(successor)
    events.models_changed()


def heir(record: Connection | LanguageModel) -> LanguageModel:
    """The model that takes over from `record`: the start-up one, unless that is the built-in one.

    Then a connected model is better, but a chat that stayed local never goes to a hosted one.
    """
    startup, gone = connections.startup_model(), _models_of(record)
    if not startup.connection.preset.builtin:
        return startup
    hosted = all(connections.profile_of(model).hosted for model in gone)
    others = connections.available().exclude(pk__in=[model.pk for model in (startup, *gone)])
    fit = [model for model in others if hosted or not connections.profile_of(model).hosted]
    beside = {model.connection_id for model in gone}
    fit.sort(key=lambda model: (not model.is_default, model.connection_id not in beside, model.pk))
    return fit[0] if fit else startup


def add_model(connection: Connection, name: str) -> LanguageModel:
    """Add a model and detect its window.

    The first replaces the built-in one: as the default, and in the chats that it never answered.
    """
    model, created = connection.language_models.get_or_create(name=name)
    on_builtin = connections.startup_model().connection.preset.builtin
    if created and on_builtin and connections.available().count() == 2:
        with transaction.atomic():
            answered = {"messages__model_name__in": [builtin.MAIN.name, builtin.STARTER.name]}
            Conversation.objects.filter(model=None).exclude(**answered).update(model=model)
            make_default(model)
    _detect(model)
    return model


def save_model(model: LanguageModel, fields: list[str]) -> None:
    """Save a model's settings, and forget what was learned from its errors."""
    model.learned_at, model.refusals = None, {}
    model.save(update_fields=[*fields, "learned_at", "refusals"])
    quirks.forget()
    events.models_changed()


@transaction.atomic
def make_default(model: LanguageModel) -> None:
    LanguageModel.objects.filter(is_default=True).update(is_default=False)
    if not connections.is_startup(model):
        LanguageModel.objects.filter(pk=model.pk).update(is_default=True)
    events.models_changed()


def offered_models(connection: Connection) -> list[str]:
    try:
        return loop.run(discovery.model_names(connections.endpoint_of(connection)))
    except llm.ModelError as error:
        raise Refusal(str(error)) from None


def _detect(model: LanguageModel) -> None:
    with suppress(llm.ModelError):  # It is asked again before the first reply.
        loop.run(connections.detect(connections.profile_of(model)))


def _models_of(record: Connection | LanguageModel) -> list[LanguageModel]:
    return [record] if isinstance(record, LanguageModel) else list(record.language_models.all())
