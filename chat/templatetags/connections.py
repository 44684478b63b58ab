from django import template

from chat import connections
from chat.llm import builtin
from chat.llm.builtin.downloads import Downloads
from chat.models import LanguageModel

register = template.Library()


@register.simple_tag
def builtin_downloads() -> Downloads:
    return builtin.downloads


@register.filter
def profile(model: LanguageModel) -> connections.ModelProfile:
    return connections.profile_of(model)
