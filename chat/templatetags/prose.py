from django import template

from chat.web.pages import markdown

register = template.Library()
register.filter("markdown", markdown.render)
