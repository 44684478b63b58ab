"""Gets the built-in model from the model hub, or else the starter."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext as _

from chat.llm.builtin import libraries
from chat.llm.builtin.catalogue import MAIN, STARTER, Model
from chat.llm.errors import ModelError

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    model: Model
    done: int = 0
    total: int = 0

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total if self.total else 0


class Downloads:
    """The process's one download. Only a server, which sets `on_change`, tries the large model."""

    def __init__(self) -> None:
        self.on_change: Callable[[], None] | None = None
        self.progress: Progress | None = None
        self.failed = False
        self.load_error = ""
        self._lock = threading.Lock()
        self._job: Future[None] = Future()

    @property
    def obstacle(self) -> str:
        """Why the last download was not even tried. Empty if it was."""
        return self.load_error and libraries.explain(self.load_error)

    def current(self) -> Model:
        """The best model on disk, else the one that is coming."""
        for model in (MAIN, STARTER):
            if model.path.exists():
                return model
        if progress := self.progress:
            return progress.model
        return MAIN if self.on_change else STARTER

    def begin(self) -> Future[None]:
        with self._lock:
            if not self.progress:
                models = [MAIN, STARTER] if self.on_change else [STARTER]
                self.progress, self.failed, self._job = Progress(models[0]), False, Future()
                self._job.set_running_or_notify_cancel()  # so that no waiter can cancel it
                # A daemon, since Ctrl+C must not wait for gigabytes.
                threading.Thread(target=self._run, args=(models, self._job), daemon=True).start()
            return self._job

    async def wait(self) -> None:
        """Return once a model is on disk, starting the download if need be."""
        if not self.current().path.exists():
            await asyncio.wrap_future(self.begin())
        if not self.current().path.exists():
            raise ModelError(
                self.obstacle
                or _(
                    "The built-in model could not be downloaded. Check the network and the free "
                    "disk space and try again, or connect another model."
                )
            )

    def _run(self, models: list[Model], job: Future[None]) -> None:
        self.load_error = libraries.load_error()
        if failed := bool(self.load_error):
            logger.warning("%s", self.obstacle)
        for model in () if self.load_error else models:
            self._report(Progress(model))
            try:
                if not model.path.exists():
                    self._fetch(model)
                break
            except Exception as error:  # the hub's client raises many kinds; all mean "not here"
                logger.warning("%s could not be downloaded (%s)", model.name, type(error).__name__)
                failed = True
        self.failed = failed
        self._report(None)
        job.set_result(None)

    def _fetch(self, model: Model) -> None:
        model.path.parent.mkdir(parents=True, exist_ok=True)
        if model is MAIN:
            self._download(model, model.file, local_dir=model.path.parent)
            return
        from chat.llm.builtin import conversion

        sources = [self._download(model, name) for name in conversion.SOURCES]
        conversion.convert(sources[0].parent, model.path)

    def _download(self, model: Model, name: str, local_dir: Path | None = None) -> Path:
        from chat.llm.builtin import hub

        def report(done: int, total: int) -> None:
            if name.endswith((".gguf", ".safetensors")):  # the others are tiny
                self._report(Progress(model, done, total))

        return hub.download(model.repository, name, local_dir, report)

    def _report(self, progress: Progress | None) -> None:
        self.progress = progress
        if self.on_change:
            self.on_change()


downloads = Downloads()
