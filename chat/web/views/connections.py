"""The owner's Models page, and a chat's choice of model."""

from contextlib import suppress
from difflib import get_close_matches
from itertools import groupby
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from chat import connections
from chat.actions import checks
from chat.actions import connections as actions
from chat.actions.conversations import switch_model
from chat.llm import builtin
from chat.llm.providers import PRESETS
from chat.models import Connection, LanguageModel
from chat.runtime.errors import Refusal
from chat.web.views.access import own_chat, owner_only
from chat.web.views.connection_forms import ConnectionForm, ModelForm, NewModelForm
from chat.web.views.forms import cleaned
from chat.web.views.responses import done, go_to, notice

OFFERED = {name: preset for name, preset in PRESETS.items() if not preset.builtin}


@owner_only
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    startup = connections.startup_model()
    models = connections.available().order_by("connection", "name")
    listed = {key: list(group) for key, group in groupby(models, lambda m: m.connection_id)}
    shown = [startup.connection, *Connection.objects.filter(startup=False).order_by("pk")]
    context = {
        "connections": [(connection, listed.get(connection.pk, [])) for connection in shown],
        "default": connections.default_model() or startup,
        "presets": OFFERED,
    }
    return render(request, "chat/models/overview.html", context)


@owner_only
@require_http_methods(["GET", "POST"])
def edit_connection(request: HttpRequest, id: int = 0, provider: str = "") -> HttpResponse:
    if provider in OFFERED:
        preset = OFFERED[provider]
        url = preset.url.replace("//localhost:", f"//{settings.MODEL_HOST}:")
        connection = Connection(provider=provider, name=preset.label, url=url)
    else:
        connection = get_object_or_404(Connection, pk=id, startup=False)
    form = ConnectionForm(request.POST or None, instance=connection)
    if "test" in request.POST:
        cleaned(form)
        return _tested(request, connection)
    if form.is_valid():
        actions.save_connection(connection)
        return redirect("models") if id else redirect("add-model", connection.pk)
    return render(request, "chat/models/connection.html", {"form": form})


@owner_only
@require_POST
def test_connection(request: HttpRequest, id: int) -> HttpResponse:
    connection = _connection(id)
    models = connections.available().filter(connection=connection)
    if model := models.order_by("-is_default", "pk").first():
        return _report(request, model, reverse("models"))
    return _tested(request, connection)


def _tested(request: HttpRequest, connection: Connection) -> HttpResponse:
    finding = checks.check_address(connection)
    return notice(request, finding.text, messages.DEFAULT_TAGS[finding.level])


def _report(request: HttpRequest, model: LanguageModel, url: str) -> HttpResponse:
    """Test a model, and show the findings on the page at `url`."""
    findings = list(checks.check_model(model))
    worst = max(finding.level for finding in findings)
    messages.add_message(request, worst, " ".join(finding.text for finding in findings))
    return go_to(request, url)


@owner_only
@require_POST
def choose_summariser(request: HttpRequest, id: int) -> HttpResponse:
    connection = _connection(id)
    chosen = request.POST.get("summariser", "")
    models = {str(model.pk): model for model in connection.language_models.all()}
    connection.summariser = models.get(chosen)
    actions.save_connection(connection)
    return notice(request, _("Saved."))


@owner_only
@require_POST
def remove_connection(request: HttpRequest, id: int) -> HttpResponse:
    actions.remove(get_object_or_404(Connection, pk=id, startup=False))
    return HttpResponseClientRefresh()


@owner_only
@require_http_methods(["GET", "POST"])
def add_model(request: HttpRequest, id: int) -> HttpResponse:
    connection = _connection(id)
    if not connection.url:
        raise Http404
    form = NewModelForm(request.POST or None)
    context: dict[str, object] = {"connection": connection, "form": form}
    if form.is_valid():
        name, listed = form.cleaned_data["name"], []
        with suppress(Refusal):  # Then there is no list to hold the name against.
            listed = actions.offered_models(connection)
        if not listed or {name, f"{name}:latest"} & {*listed, form.cleaned_data["confirmed"]}:
            actions.add_model(connection, name)
            return redirect("models")
        context |= {"unlisted": name, "similar": get_close_matches(name, listed, 1)}
    return render(request, "chat/models/add.html", context)


@owner_only
@require_safe
def offered_models(request: HttpRequest, id: int) -> HttpResponse:
    connection = _connection(id)
    added = set(connection.language_models.values_list("name", flat=True))
    try:
        names = [name for name in actions.offered_models(connection) if name not in added]
    except Refusal as refusal:
        return render(request, "chat/models/offered.html", {"problem": refusal})
    return render(request, "chat/models/offered.html", {"names": names})


@owner_only
@require_http_methods(["GET", "POST"])
def edit_model(request: HttpRequest, id: int) -> HttpResponse:
    form = ModelForm(request.POST if request.method == "POST" else None, instance=_model(id))
    if form.is_valid():
        actions.save_model(form.instance, list(form.fields))
        return redirect("models")
    model = _model(id)  # as stored, since a form changes its instance even when it is invalid
    context = {"form": form, "model": model, "startup": connections.startup_model()}
    return render(request, "chat/models/model.html", context)


@owner_only
@require_POST
def test_model(request: HttpRequest, id: int) -> HttpResponse:
    """Save what is in the model's form, and test the model with that."""
    form = ModelForm(request.POST, instance=_model(id))
    cleaned(form)
    actions.save_model(form.instance, list(form.fields))
    return _report(request, form.instance, reverse("model", args=[id]))


@owner_only
@require_POST
def make_default(request: HttpRequest, id: int) -> HttpResponse:
    actions.make_default(_model(id))
    return HttpResponseClientRefresh()


@owner_only
@require_POST
def remove_model(request: HttpRequest, id: int) -> HttpResponse:
    if connections.is_startup(model := _model(id)):
        raise Http404
    actions.remove(model)
    return go_to(request, reverse("models"))


@owner_only
@require_http_methods(["GET", "POST"])
def download(request: HttpRequest) -> HttpResponse:
    """Starts the built-in model's download. The Models page, having no socket, also polls it."""
    if request.method == "POST":
        builtin.downloads.begin()
    return render(request, "chat/models/download.html")


@require_http_methods(["GET", "POST"])
def pick(request: HttpRequest, id: UUID) -> HttpResponse:
    conversation = own_chat(request, id)
    if request.method == "GET":
        context = {
            "conversation": conversation,
            "current": connections.resolve(conversation),
            "choices": connections.choices(),
        }
        return render(request, "chat/models/choices.html", context)
    models = {str(model.pk): model for model in connections.available()}
    if not (model := models.get(request.POST.get("model", ""))):
        raise Refusal(_("That model has been removed. Choose another."))
    switch_model(conversation, None if connections.is_startup(model) else model)
    return done()


def _connection(id: int) -> Connection:
    startup = connections.startup_model().connection
    return startup if id == startup.pk else get_object_or_404(Connection, pk=id, startup=False)


def _model(id: int) -> LanguageModel:
    return get_object_or_404(connections.available(), pk=id)


urlpatterns = [
    path("settings/models/", overview, name="models"),
    path("settings/models/download/", download, name="download-model"),
    path("settings/models/<int:id>/", edit_model, name="model"),
    path("settings/models/<int:id>/test/", test_model, name="test-model"),
    path("settings/models/<int:id>/default/", make_default, name="make-default"),
    path("settings/models/<int:id>/remove/", remove_model, name="remove-model"),
    path("settings/connections/new/<slug:provider>/", edit_connection, name="new-connection"),
    path("settings/connections/<int:id>/", edit_connection, name="connection"),
    path("settings/connections/<int:id>/test/", test_connection, name="test-connection"),
    path("settings/connections/<int:id>/summariser/", choose_summariser, name="summariser"),
    path("settings/connections/<int:id>/remove/", remove_connection, name="remove-connection"),
    path("settings/connections/<int:id>/add/", add_model, name="add-model"),
    path("settings/connections/<int:id>/offered/", offered_models, name="offered-models"),
    path("chat/<uuid:id>/model/", pick, name="pick-model"),
]
