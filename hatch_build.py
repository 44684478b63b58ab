"""Compiles the translations, so that no install needs gettext, and packs the pages' files."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Assets(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for catalogue in Path(self.root).glob("locale/*/LC_MESSAGES/*.po"):
            polib.pofile(catalogue).save_as_mofile(catalogue.with_suffix(".mo"))
        if version != "editable":
            for folder in ("templates", "static", "locale"):
                if Path(self.root, folder).is_dir():
                    build_data["force_include"][folder] = f"project/{folder}"
