import pytest

from chat.models import Message
from chat.state import transcripts
from chat.web.pages.files import groups
from knowledge.models import File
from tests.support import talking


@pytest.fixture(autouse=True)
def roomy(model):
    model.resize(8192)


@pytest.fixture
def ask(chat, model):
    """Sends a message, and returns the last request that it led to."""

    def ask(text, **options):
        assert talking.ask(chat, text, **options).status == Message.Status.DONE
        return model.requests[-1]

    return ask


@pytest.fixture
def panel(chat):
    """The names under each heading that has any."""

    def panel():
        found = groups(chat, transcripts.cutoffs(chat))
        return {
            group: [File.objects.get(pk=each.file_id).name for each in listed]
            for group in ("attached", "removed", "excluded")
            if (listed := getattr(found, group))
        }

    return panel
