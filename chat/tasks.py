"""Each Celery task is defined beside its work. This registers them all, and has the sweep."""

from chat import recall
from chat.actions import files
from chat.compaction import summary_jobs
from chat.replies import records, runner
from chat.runtime.background import task
from chat.transfer import jobs
from knowledge import erasure


@task
def sweep() -> None:
    """Pick up work whose process died, or whose task was lost."""
    records.fail_abandoned(runner.alive())
    summary_jobs.resume()
    files.resume()
    recall.resume()
    jobs.resume()
    erasure.resume()
