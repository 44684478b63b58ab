import pytest

from chat.llm import quirks, remedies
from tests.scripted import ScriptedModel


@pytest.fixture
def model(settings, monkeypatch):
    """The scripted model as the start-up model. `tests.scripted` says how to use it."""
    monkeypatch.setattr(remedies, "FIRST_WAIT", 0.001)
    quirks.forget()
    with ScriptedModel() as model:

        def resize(window):
            model.window = settings.WINDOW = window

        model.resize = resize
        settings.MODEL_URL, settings.MODEL, settings.WINDOW = model.url, model.name, model.window
        yield model
    assert not model.violations
