from kombu.exceptions import OperationalError

from chat import tasks
from chat.actions import reading
from chat.compaction import summary_jobs
from chat.runtime.background import Backoff
from knowledge import erasure


def test_a_step_that_fails_stops_no_other(db, monkeypatch, caplog):
    def fail():
        raise RuntimeError

    scrubs = []
    monkeypatch.setattr(summary_jobs, "resume", fail)
    monkeypatch.setattr(erasure, "resume", lambda: scrubs.append("done"))
    tasks.sweep()
    assert scrubs == ["done"]
    assert "A step of the sweep failed" in caplog.text


def test_work_that_no_worker_takes_is_enqueued_less_and_less_often(chat, monkeypatch):
    def delay(file_id):
        if sweep < 5:
            raise OperationalError  # The broker is away, so these tries do not count.
        enqueued.append(sweep)

    chat.knowledge.files.create(name="notes.txt", size=1, sha256="0")
    monkeypatch.setattr(reading.read_file, "delay", delay)
    backoff, enqueued = Backoff(), []
    for sweep in range(40):  # noqa: B007
        with backoff.sweeping():
            tasks.sweep()
    assert enqueued == [5, 6, 8, 12, 20, 36]
