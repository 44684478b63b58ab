from django import template

from chat.transfer import sample

register = template.Library()
register.simple_tag(sample.suggestions)
