from django import template

from chat import markdown

register = template.Library()
register.filter("markdown", markdown.render)
