import pytest

from chat.llm import ModelError, builtin, quirks, remedies
from chat.llm.builtin import process
from chat.runtime import loop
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


@pytest.fixture
def starter(settings):
    """The real starter model as the start-up model. The first use downloads 270 MB."""
    if builtin.MAIN.path.exists():  # which would be preferred
        settings.MODEL_CACHE /= "tests"
    try:
        loop.run(builtin.downloads.wait())
    except ModelError:
        pytest.skip("The starter model could not be downloaded.")
    yield builtin.STARTER
    process.stop()
