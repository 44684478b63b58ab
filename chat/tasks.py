"""Each Celery task is defined beside its work. Importing this module registers them all."""

from celery import shared_task

from chat import recall
from chat.actions import files, summaries
from chat.replies import records
from chat.transfer import jobs


@shared_task
def sweep() -> None:
    """Pick up work whose process died, or whose task was lost."""
    records.fail_abandoned()
    summaries.resume()
    files.resume()
    recall.resume()
    jobs.resume()
