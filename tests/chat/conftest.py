import pytest

from chat.actions import files
from knowledge.models import File


@pytest.fixture
def attach(chat):
    def attach(name, content):
        data = content.encode() if isinstance(content, str) else content
        return File.objects.get(pk=files.attach(chat, name, data).file_id)

    return attach
