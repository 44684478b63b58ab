import subprocess
import sys

from project.celery import QUEUES, ROUTES
from tests.support.processes import Site

WITH_A_REAL_WORKER = """
import os, queue, threading
from project.celery import ROUTES, app
from project.server import worker

summarised, waits = threading.Event(), queue.Queue()
ROUTES.update(importing="imports", summarising="summaries")
@app.task(name="importing")
def importing(): waits.put(summarised.wait(60))
@app.task(name="summarising")
def summarising(): summarised.set()
@app.task(name="failing")
def failing(): 1 / 0
app.conf.task_always_eager = False
worker.start()
failing.apply_async(queue="quick")
for _ in range(30):
    importing.apply_async(queue="imports")
summarising.apply_async(queue="summaries")
print(sum(waits.get() for _ in range(30)), flush=True)
os._exit(0)
"""


def test_a_full_queue_or_a_failed_task_does_not_hold_up_another(tmp_path):
    assert Site(tmp_path).python(WITH_A_REAL_WORKER) == "30"


def test_each_route_leads_from_a_task_that_the_worker_knows_to_a_queue():
    code = (
        "import django; django.setup(); import celery, chat.tasks; print(*celery.current_app.tasks)"
    )
    known = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(ROUTES) <= set(known)
    assert set(ROUTES.values()) <= set(QUEUES)
