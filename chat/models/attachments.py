"""A file's place in a chat, and the one rule for whether it is sent."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from chat.context.values import AttachedFile, FileUse
from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.models.files import BULKY, File


def use_of(file: File, *, sees_images: bool, staged: bool = False) -> FileUse:
    """How `file` goes to a model. Sending a `staged` file will end its exclusion."""
    if file.status == File.Status.FAILED or (file.excluded and not staged):
        return FileUse.WITHHELD
    if file.status == File.Status.READING:
        return FileUse.READING
    if file.searched and not (staged and file.goes_whole):
        return FileUse.SEARCHED
    unseen = file.is_image and not (sees_images or file.recognized)
    return FileUse.UNSEEN if unseen else FileUse.WHOLE


class AttachmentQuerySet(models.QuerySet["Attachment"]):
    def with_outlines(self) -> "AttachmentQuerySet":
        """Select their files too, without the files' text."""
        return self.select_related("file").defer(*(f"file__{name}" for name in BULKY))

    def placed(self, *, sees_images: bool = True) -> list[AttachedFile]:
        """Those on the current branch, as the planner's values."""
        sent = self.with_outlines().filter(message__on_branch=True)
        return place(list(sent), sees_images=sees_images)


def place(attachments: Sequence["Attachment"], *, sees_images: bool) -> list[AttachedFile]:
    """The planner's values for `attachments`. A file goes whole at its last position only."""
    last = {each.file_id: each for each in attachments}
    files = []
    for each in attachments:
        file, use = each.file, use_of(each.file, sees_images=sees_images)
        if use is FileUse.WHOLE and each is not last[file.pk]:
            use = FileUse.MOVED
        cost = file.cost(sees_images=sees_images)
        placed = AttachedFile(file.pk, each.position or 0, file.name, "", cost, use)
        files.append(replace(placed, preface=file.preface, shows_image=sees_images))
    return files


class Attachment(models.Model):
    """A file's place in a chat. Without a message, it is staged to go with the next one."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="attachments"
    )
    message = models.ForeignKey(
        Message, models.CASCADE, verbose_name=_("message"), null=True, related_name="attachments"
    )
    file = models.ForeignKey(
        File, models.CASCADE, verbose_name=_("file"), related_name="attachments"
    )
    position = models.PositiveBigIntegerField(_("position"), null=True)

    objects = AttachmentQuerySet.as_manager()

    class Meta:
        verbose_name = _("attachment")
        verbose_name_plural = _("attachments")
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["file"], condition=Q(message=None), name="staged_once")
        ]
        indexes = [models.Index(fields=["conversation", "position"], name="attachment_order")]

    def __str__(self) -> str:
        return _("Attachment %s") % self.pk
