from django import template
from django.utils.translation import gettext as _

from chat import connections
from chat.actions.connections import heir
from chat.llm import builtin
from chat.llm.builtin.downloads import Downloads
from chat.llm.values import TOOL
from chat.models import Connection, LanguageModel
from chat.models.conversations import Effort

register = template.Library()


@register.simple_tag
def builtin_downloads() -> Downloads:
    return builtin.downloads


@register.simple_tag
def thinking_efforts() -> list[Effort]:
    return list(Effort)


@register.filter
def profile(model: LanguageModel) -> connections.ModelProfile:
    return connections.profile_of(model)


@register.filter
def heir_destination(record: Connection | LanguageModel) -> str:
    return heir(record).destination


@register.filter
def refused_names(model: LanguageModel) -> str:
    names = {"tools": _("tools"), "images": _("images")}
    return ", ".join(names.get(name, name.removeprefix(TOOL)) for name in model.refused)
