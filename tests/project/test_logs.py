import logging

from project.logs import Discreet


def logged(error, message="It failed", details=False):
    try:
        raise error from ValueError("the cause quotes " + "a diary")
    except Exception as raised:
        failure = (type(raised), raised, raised.__traceback__)
    record = logging.makeLogRecord({"msg": message, "exc_info": failure})
    return Discreet(details).format(record)


def test_an_error_is_logged_by_kind_and_place_without_its_words():
    log = logged(KeyError("my diagnosis"))
    assert "KeyError" in log
    assert "test_logs.py" in log
    assert "diagnosis" not in log
    assert "quotes a diary" not in log


def test_a_fault_of_the_machine_keeps_its_words():
    assert "No space left" in logged(OSError(28, "No space left on device"))


def test_details_can_be_asked_for():
    assert "diagnosis" in logged(KeyError("my diagnosis"), details=True)


def test_links_lose_their_tokens():
    assert "abc" not in logged(KeyError(), "Internal Server Error: /accounts/reset/Mg/abc-def/")
