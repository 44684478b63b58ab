"""An import from the page: the upload waits in the database until a worker has read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _

from chat import recall
from chat.models import ImportJob, UploadChunk
from chat.runtime.background import task
from chat.runtime.errors import Refusal
from chat.transfer.importing import Import
from knowledge import leases
from knowledge.erasure import scrub

CHUNK = 4 * 2**20
# A file that kills its worker would otherwise do so for ever.
ATTEMPTS = 3

Status = ImportJob.Status


def start(user: User, upload: "File[bytes]", restores: bool = False) -> ImportJob:
    """Store an upload in chunks and enqueue its import, which replaces the user's last."""
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)
        if user.import_jobs.filter(status__in=ImportJob.UNFINISHED).exists():
            raise Refusal(_("An import is still running. Wait for it to end, or stop it."))
        user.import_jobs.all().delete()
        job = ImportJob.objects.create(
            owner=user,
            name=upload.name or "",
            restores=restores,
            language=translation.get_language(),
        )
        job.claim()
    while (data := upload.read(CHUNK)) and job.renew():
        UploadChunk.objects.create(job=job, data=data)
    if job.release(status=Status.RUNNING):
        run_import.delay_on_commit(job.pk)
    return job


def stop(user: User) -> None:
    """Stop the user's import after the chat that is being stored. Earlier chats stay."""
    for job in user.import_jobs.filter(status__in=ImportJob.UNFINISHED):
        running = ImportJob.objects.filter(pk=job.pk, status__in=ImportJob.UNFINISHED)
        running.update(status=Status.STOPPED, lease=None, lease_until=None)
        _erase_upload(job)


@task
def run_import(job_id: int) -> None:
    job = ImportJob.objects.filter(pk=job_id).first()
    if not (job and job.claim(status=Status.RUNNING)):
        return
    job.renew(attempts=F("attempts") + 1)
    with translation.override(job.language):
        try:
            if job.attempts >= ATTEMPTS:
                raise Refusal(_("The import broke off several times. The server's log says why."))
            with job.renewing(), _upload(job) as stream:
                _follow(job, Import(job.owner, stream, job.restores))
        except Refusal as refusal:
            ended = job.release(status=Status.FAILED, error=str(refusal))
        else:
            ended = job.release(status=Status.DONE)
    if ended:
        _erase_upload(job)


def resume() -> None:
    """Enqueue abandoned imports, and erase the uploads that nobody will read."""
    abandoned = ImportJob.objects.filter(leases.unheld())
    for pk in abandoned.filter(status=Status.RUNNING).values_list("pk", flat=True):
        run_import.delay_on_commit(pk)
    if (cut_short := abandoned.filter(status=Status.UPLOADING)).exists():
        cut_short.update(status=Status.STOPPED, lease=None, lease_until=None)
    ended = ImportJob.objects.exclude(status__in=ImportJob.UNFINISHED)
    for job in ended.filter(chunks__isnull=False).distinct():
        _erase_upload(job)


def _follow(job: ImportJob, run: Import) -> None:
    for conversation in run.chats():
        if conversation:
            recall.index(conversation, embeds=False)
        if conversation and run.embeds:
            recall.index_chat.delay_on_commit(str(conversation.pk))
        progress = {"percent": run.source.percent(), "report": asdict(run.report)}
        if not job.renew(**progress):
            ImportJob.objects.filter(pk=job.pk, status=Status.STOPPED).update(**progress)
            return


@contextmanager
def _upload(job: ImportJob) -> Iterator[IO[bytes]]:
    """Copy the upload to an unnamed temporary file, which cannot outlive this process."""
    with TemporaryFile() as stream:
        for pk in list(job.chunks.order_by("pk").values_list("pk", flat=True)):
            stream.writelines(job.chunks.filter(pk=pk).values_list("data", flat=True))
        yield stream


def _erase_upload(job: ImportJob) -> None:
    for pk in list(job.chunks.values_list("pk", flat=True)):
        UploadChunk.objects.filter(pk=pk).delete()
    scrub()
