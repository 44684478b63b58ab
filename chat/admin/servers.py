"""Fields are listed one by one, so that no key or secret can come to be shown."""

from django.contrib import admin

from chat.models import Connection, LanguageModel, ToolServer
from knowledge.inspection import Inspector


@admin.register(Connection)
class ConnectionAdmin(Inspector[Connection]):
    list_display = ["name", "provider", "destination"]
    fields = ["name", "provider", "destination", "startup", "summariser"]


@admin.register(LanguageModel)
class LanguageModelAdmin(Inspector[LanguageModel]):
    list_display = ["name", "connection", "is_default", "uses_tools", "sees_images"]
    fields = [
        *("name", "connection", "uses_tools", "sees_images", "reply_allowance"),
        *("window_override", "detected_window", "learned_window", "calibration"),
    ]


@admin.register(ToolServer)
class ToolServerAdmin(Inspector[ToolServer]):
    list_display = ["name", "owner", "shared", "timeout"]
    fields = ["name", "owner", "shared", "timeout", "tools"]
