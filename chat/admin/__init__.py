"""The admin shows everything about a chat, and changes it only through the product's actions."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from chat.admin import compactions, conversations, files, messages, servers

__all__ = ["compactions", "conversations", "files", "messages", "servers"]

admin.site.site_header = admin.site.site_title = _("Longthread admin")
admin.site.enable_nav_sidebar = False  # The lists need the width.
admin.site.index_title = _("Inspect chats")
