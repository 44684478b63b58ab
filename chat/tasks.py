"""Each Celery task is defined beside its work. This registers them all, and has the sweep."""

import logging
from collections.abc import Callable

from chat import recall
from chat.actions import reading
from chat.compaction import summary_jobs
from chat.replies import records, runner
from chat.runtime.background import task
from chat.transfer import jobs
from knowledge import erasure

logger = logging.getLogger(__name__)


@task
def sweep() -> None:
    """Pick up work whose process died, or whose task was lost."""
    steps: tuple[Callable[[], None], ...] = (
        lambda: records.fail_abandoned(runner.alive()),
        summary_jobs.resume,
        reading.resume,
        recall.resume,
        jobs.resume,
        erasure.resume,
    )
    for step in steps:
        try:
            step()
        except Exception:
            logger.exception("A step of the sweep failed. The next sweep tries it again.")
