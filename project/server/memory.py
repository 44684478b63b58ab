"""The embedded mode's channel layer."""

import time

from channels.layers import InMemoryChannelLayer

CLEANING_SECONDS = 60


class ChannelLayer(InMemoryChannelLayer):
    """The stock one looks through every open tab for each event."""

    _cleaned_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._cleaned_at > CLEANING_SECONDS:
            self._cleaned_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
