from django import template

from chat.pages import markdown

register = template.Library()
register.filter("markdown", markdown.render)
