import atexit
import os
import shutil
import tempfile

# Tests touch neither the developer's data nor their model.
for name in [name for name in os.environ if name.startswith(("LONGTHREAD_", "REDIS_URL"))]:
    del os.environ[name]
os.environ["LONGTHREAD_LOG_DETAILS"] = "1"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["LONGTHREAD_HOME"] = tempfile.mkdtemp(prefix="longthread-")
atexit.register(shutil.rmtree, os.environ["LONGTHREAD_HOME"], ignore_errors=True)

from project.settings import *  # noqa: E402, F403
from project.settings import DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:
    # A file, since replies use it from other threads, and browser tests from another process.
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

EMBEDDING_MODEL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
