"""Fields that accept any text: PostgreSQL refuses NUL, and UTF-8 cannot hold a lone surrogate."""

from typing import Any

from django.db import models


def storable(value: Any) -> Any:
    match value:
        case str():
            return value.replace("\0", "").encode(errors="replace").decode()
        case list() | tuple():
            return [storable(item) for item in value]
        case dict():
            return {storable(key): storable(item) for key, item in value.items()}
    return value


class TextField(models.TextField[str, str]):
    def get_prep_value(self, value: Any) -> Any:
        return storable(super().get_prep_value(value))


class JSONField(models.JSONField[Any, Any]):
    def get_prep_value(self, value: Any) -> Any:
        return storable(super().get_prep_value(value))
