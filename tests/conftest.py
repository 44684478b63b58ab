import os

import hypothesis
import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.db.models.signals import post_migrate
from django.utils import translation

from chat.actions import conversations
from chat.models import Message
from chat.replies import runner
from chat.runtime import loop

pytest_plugins = ["tests.scripted.plugin"]

# Shrinking a long chat takes minutes. For a minimal failing case, use --hypothesis-profile=default.
PHASES = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, phases=PHASES
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def django_db_modify_db_settings_xdist_suffix():
    """Keep the database's name, by which servers find it. Each worker has its own already."""


@pytest.fixture(scope="session", autouse=True)
def quick_flush():
    """Django would write all permissions again after each test. Only superusers have any."""
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


@pytest.fixture(autouse=True)
def default_language():
    """A request in another language leaves that active in the test's thread."""
    yield
    translation.deactivate()


@pytest.fixture
def db(transactional_db):
    """Every test commits for real, since events, tasks and replies start only on commit."""
    yield
    if Message.objects.exclude(lease=None).exists():
        runner.cancel_all()
    loop.settle(seconds=5)  # Or a reply's tasks could write while the tables are emptied.


@pytest.fixture
def owner(db, django_user_model):
    return django_user_model.objects.create_superuser("owner")


@pytest.fixture
def member(db, django_user_model):
    return django_user_model.objects.create_user("member")


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def chat(owner):
    return conversations.start(owner)
