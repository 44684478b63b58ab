from chat import tasks
from chat.compaction import summary_jobs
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
