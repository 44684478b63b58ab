from django.utils.translation import gettext as _


class ModelError(Exception):
    """The model gave no reply. The message, for the user, names the cause and the remedy."""


class TooLong(ModelError):
    """Only a smaller request will help.

    `limit` and `used` are in the model's tokens, where the server gave them. Unless `is_window`,
    the limit is another one, such as tokens a minute, and says nothing about the window.
    `images` is the most images that it may have, if their number was the cause.
    """

    def __init__(
        self,
        limit: int | None = None,
        used: int | None = None,
        is_window: bool = True,
        images: int | None = None,
    ) -> None:
        super().__init__(limit, used, is_window)
        self.limit = limit
        self.used = used
        self.is_window = is_window
        self.images = images
        self.said = ""  # a sentence that quotes the server

    def __str__(self) -> str:
        return f"{self._advice()} {self.said}".rstrip()

    def _advice(self) -> str:
        if self.images:
            return _("The request has more images than the model takes at once. Send fewer.")
        if self.is_window:
            return _(
                "The request is too long for the model’s window. Send a shorter message, "
                "or choose a model with a larger window."
            )
        return _(
            "The request is larger than the provider accepts at once. Send less, "
            "or raise the limit with the provider."
        )


class Rejected(Exception):
    """An error as the server sent it, with any status: some come inside a 200."""

    def __init__(self, status: int, body: object, retry_after: float | None = None) -> None:
        super().__init__(status)
        self.status = status
        self.body = body
        self.retry_after = retry_after
