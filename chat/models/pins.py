from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import TextField


class PinQuerySet(models.QuerySet["Pin"]):
    def holding(self) -> "PinQuerySet":
        """Those that are sent. One from a message holds on the branches that have the message."""
        elsewhere = ~Q(source__conversation=F("conversation"))  # in the chat that this continues
        return self.filter(Q(source=None) | Q(source__on_branch=True) | elsewhere, active=True)


class Pin(models.Model):
    """Words that every request carries. An unpinned row stays, for receipts to refer to."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="pins"
    )
    active = models.BooleanField(_("active"), default=True)
    source = models.ForeignKey(
        Message,
        models.CASCADE,
        verbose_name=_("source"),
        null=True,
        blank=True,
        related_name="pins",
        help_text=_("The message it was taken from, or the last of several."),
    )
    since = models.PositiveIntegerField(
        _("since"),
        null=True,
        blank=True,
        help_text=_("The depth of the first message it was taken from."),
    )
    text = TextField(_("text"))

    objects = PinQuerySet.as_manager()

    class Meta:
        verbose_name = _("pin")
        verbose_name_plural = _("pins")
        ordering = ["pk"]

    def __str__(self) -> str:
        return _("Pin %s") % self.pk
