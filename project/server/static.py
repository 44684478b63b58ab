"""Static files, served from where they lie: compressed, cached for good, with no build step."""

import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.storage import FileSystemStorage
from servestatic import ServeStaticASGI
from starlette.middleware.gzip import GZipMiddleware


class VersionedStorage(FileSystemStorage):
    def __init__(self) -> None:
        super().__init__(base_url=prefix())


@cache
def prefix() -> str:
    """Return the URL prefix: one version for all files, so that relative imports work."""
    version = 0
    for path in sorted(path for folder in _folders() for path in folder.rglob("*.*")):
        version = zlib.crc32(path.read_bytes(), version)
    return f"{settings.STATIC_URL}{version:08x}/"


def application() -> Any:
    files = ServeStaticASGI(None, allow_all_origins=False, immutable_file_test=".")
    for folder in _folders():
        files.add_files(folder, prefix())
    return GZipMiddleware(files, compresslevel=6)


def _folders() -> Iterator[Path]:
    for finder in finders.get_finders():
        for storage in finder.storages.values():  # type: ignore[attr-defined]
            yield Path(storage.location)
