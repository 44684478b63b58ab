import subprocess
import sys
import threading

from project.celery import QUEUES, ROUTES
from project.server.worker import PoolPerQueue

CALLBACKS = {"callback": lambda result: None, "accept_callback": None}


def test_a_full_queue_does_not_hold_up_another():
    pool, summarised = PoolPerQueue(), threading.Event()
    pool.start()
    waits = []

    def submit(queue, work):
        request = {"delivery_info": {"routing_key": queue}}
        return pool.apply_async(lambda *_: work(), ("name", "id", request), **CALLBACKS)

    imports = [
        submit("imports", lambda: waits.append(summarised.wait(5)))
        for _ in range(sum(QUEUES.values()))
    ]
    submit("summaries", summarised.set)
    for result in imports:
        result.result()
    assert waits == [True] * len(imports)


def test_each_route_leads_from_a_task_that_the_worker_knows_to_a_queue():
    code = (
        "import django; django.setup(); import celery, chat.tasks; print(*celery.current_app.tasks)"
    )
    known = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(ROUTES) <= set(known)
    assert set(ROUTES.values()) <= set(QUEUES)
