import os
import re
import shutil
import subprocess
import zipfile

import pytest
from django.conf import settings

from tests.support.processes import Server, eventually, new_chat, send, signed_in


def test_the_wheel_chats_without_the_checkout(tmp_path, model):
    uv = shutil.which("uv", path=f"{settings.ASSETS}/.uv/bin{os.pathsep}{os.environ['PATH']}")
    if not uv:
        pytest.skip("Building the wheel needs uv on PATH.")
    subprocess.run([uv, "build", "-q", "--wheel", "-o", tmp_path, settings.ASSETS], check=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    for catalogue in settings.ASSETS.glob("locale/*/LC_MESSAGES/*.po"):
        compiled = catalogue.relative_to(settings.ASSETS).with_suffix(".mo")
        assert (installed / "project" / compiled).exists()
    assert max(path.stat().st_size for path in installed.glob("knowledge/vocabulary/*")) > 10**6

    with Server(tmp_path / "data", model, PYTHONPATH=str(installed), PYTHONSAFEPATH="1") as server:
        assert server.python("from project.settings import ASSETS; print(ASSETS)") == str(
            installed / "project"
        )
        web = signed_in(server.first_link)
        chat = new_chat(web)
        send(web, chat, "Hello")
        eventually(lambda: "Noted." in web.get(chat).text)
        files = re.findall(r'"(/static/[^"]+)"', web.get(chat).text)
        assert {web.get(address).status_code for address in files} == {200}
