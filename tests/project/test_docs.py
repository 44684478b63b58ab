import re

import pytest
from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.core.management.base import BaseCommand

from project import cli
from project.celery import QUEUES

DOCS = settings.ASSETS / "docs"
PAGE = (DOCS / "settings.md").read_text()
VARIABLE = r"LONGTHREAD_[A-Z_]+|DATABASE_URL|REDIS_URL"


def options(command):
    usage = command.create_parser("longthread", "").format_usage()
    return set(re.findall(r"--[a-z-]+", usage))


def test_the_settings_are_those_of_the_code():
    source = (settings.PACKAGE / "settings.py").read_text()
    read = set(re.findall(f'"({VARIABLE})"', source))
    assert set(re.findall(rf"^\| `({VARIABLE})`", PAGE, re.MULTILINE)) == read
    for page in [*DOCS.glob("*.md"), settings.ASSETS / "README.md"]:
        assert set(re.findall(VARIABLE, page.read_text())) <= read, page


def test_the_commands_are_those_of_the_code():
    ours = {name for name, app in get_commands().items() if app in ("project", "chat", "knowledge")}
    assert (
        set(re.findall(r"^\| `longthread (\w+)", PAGE, re.MULTILINE)) == ours == set(cli.COMMANDS)
    )


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_a_commands_options_are_those_of_the_code(name):
    command = load_command_class(get_commands()[name], name)
    documented = re.search(rf"^\| `longthread {name}\b(.*?)`", PAGE, re.MULTILINE)[1]
    assert set(re.findall(r"--[a-z-]+", documented)) == options(command) - options(BaseCommand())


def test_the_limits_are_those_of_the_code():
    for stated in (
        f"| {settings.MAX_MESSAGE_CHARS:,} characters",
        f"import | {settings.MAX_IMPORT_BYTES >> 30} GB",
        f"signed out | {settings.MAX_ANONYMOUS_BYTES >> 10} KB",
        f"signed out | {settings.MAX_ANONYMOUS_POSTS_A_MINUTE} a minute",
        f"passwords | {settings.AXES_FAILURE_LIMIT} for",
        f"UPLOAD_MB` | {settings.MAX_UPLOAD_BYTES >> 20} |",
        f"AT_ONCE` | {settings.MAX_REPLIES_AT_ONCE} |",
        f"A_MINUTE` | {settings.MAX_REQUESTS_A_MINUTE} |",
    ):
        assert stated in PAGE


def test_the_queues_are_those_of_the_code():
    rows = re.findall(
        r"^\| `(\w+)` \| (\d+) \|", (DOCS / "deployment.md").read_text(), re.MULTILINE
    )
    assert {queue: int(threads) for queue, threads in rows} == QUEUES
