"""Each Celery task is defined beside its work. This registers them all, and has the sweep."""

from chat import recall
from chat.actions import files, summaries
from chat.background import task
from chat.replies import records, runner
from chat.transfer import jobs
from knowledge import erasure


@task
def sweep() -> None:
    """Pick up work whose process died, or whose task was lost."""
    records.fail_abandoned(runner.alive())
    summaries.resume()
    files.resume()
    recall.resume()
    jobs.resume()
    erasure.resume()
