import json
from datetime import datetime, timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from chat.llm import providers
from chat.llm.diagnosis import LARGEST_WINDOW, SMALLEST_WINDOW
from chat.llm.remedies import SHORTEST_REPLY
from chat.models.sealing import seal, unseal
from knowledge.fields import JSONField

# A server can be restarted with a larger window or a new model, and no error would tell of that.
LESSONS_LAST = timedelta(days=1)


class Connection(models.Model):
    """A model server. One marked `startup` comes from the settings, as does its key."""

    name = models.CharField(_("name"), max_length=100)
    provider = models.CharField(_("provider"), max_length=20, default=providers.COMPATIBLE)
    url = models.CharField(max_length=500, blank=True)
    sealed_key = models.TextField(blank=True, editable=False)
    sealed_headers = models.TextField(blank=True, editable=False)
    startup = models.BooleanField(_("startup"), default=False, editable=False)
    summariser = models.ForeignKey(
        "LanguageModel",
        models.SET_NULL,
        verbose_name=_("summariser"),
        null=True,
        blank=True,
        related_name="+",
        help_text=_("Empty if each model writes its own summaries."),
    )

    class Meta:
        verbose_name = _("connection")
        verbose_name_plural = _("connections")
        constraints = [
            models.UniqueConstraint(
                "url", condition=models.Q(startup=True), name="one_startup_connection_per_url"
            )
        ]

    def __str__(self) -> str:
        return gettext("Built in") if self.preset.builtin else self.name

    @property
    def preset(self) -> providers.Preset:
        return providers.PRESETS[self.provider]

    @property
    def key(self) -> str:
        if self.startup:
            return str(settings.API_KEY) if self.url == settings.MODEL_URL.rstrip("/") else ""
        return unseal(self.sealed_key)

    @key.setter
    def key(self, key: str) -> None:
        self.sealed_key = seal(key)

    @property
    def headers(self) -> dict[str, str]:
        return dict(json.loads(unseal(self.sealed_headers) or "{}"))

    @headers.setter
    def headers(self, headers: dict[str, str]) -> None:
        self.sealed_headers = seal(json.dumps(headers) if headers else "")

    @property
    def destination(self) -> str:
        return gettext("this server") if self.preset.builtin else providers.host(self.url)


class LanguageModel(models.Model):
    connection = models.ForeignKey(
        Connection, models.CASCADE, verbose_name=_("connection"), related_name="language_models"
    )
    name = models.CharField(_("name"), max_length=200)
    is_default = models.BooleanField(_("is default"), default=False, editable=False)
    window_override = models.PositiveIntegerField(
        _("window override"),
        null=True,
        blank=True,
        validators=[MinValueValidator(SMALLEST_WINDOW), MaxValueValidator(LARGEST_WINDOW)],
    )
    reply_allowance = models.PositiveIntegerField(
        _("reply allowance"), null=True, blank=True, validators=[MinValueValidator(SHORTEST_REPLY)]
    )
    uses_tools = models.BooleanField(_("uses tools"), default=True)
    sees_images = models.BooleanField(_("sees images"), default=False)

    detected_at = models.DateTimeField(null=True, editable=False)
    detected_features = JSONField(default=dict, editable=False)
    detected_window = models.PositiveIntegerField(_("detected window"), null=True, editable=False)
    slots = models.PositiveIntegerField(null=True, editable=False)
    learned_at = models.DateTimeField(null=True, editable=False)
    learned_window = models.PositiveIntegerField(_("learned window"), null=True, editable=False)
    reading_speed = models.FloatField(
        null=True, editable=False, help_text="Tokens a second, of those that its cache lacks."
    )
    refusals = JSONField(
        default=dict, editable=False, help_text="When it last refused tools, images or one tool."
    )
    calibration = JSONField(_("calibration"), default=dict, editable=False)

    class Meta:
        verbose_name = _("language model")
        verbose_name_plural = _("language models")
        constraints = [
            models.UniqueConstraint("connection", "name", name="model_once_per_connection"),
            models.UniqueConstraint(
                "is_default", condition=models.Q(is_default=True), name="one_default_model"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def remote_host(self) -> str:
        """The host to which a local server passes this model's requests on, if it does."""
        by_name = self.connection.preset.cloud_host if self.name.endswith(providers.CLOUD) else ""
        return self.detected_features.get("remote_host") or by_name

    @property
    def destination(self) -> str:
        return self.remote_host or self.connection.destination

    @property
    def refused(self) -> list[str]:
        """What it has refused of late, named as in `Finished.left_out`."""
        since = timezone.now() - LESSONS_LAST
        return [name for name, at in self.refusals.items() if datetime.fromisoformat(at) > since]

    @property
    def refused_above(self) -> int | None:
        """The window that an overflow error gave, while that is recent."""
        recent = self.learned_at and timezone.now() - self.learned_at < LESSONS_LAST
        return self.learned_window if recent else None
