from pathlib import Path

import django_stubs_ext
import environ
import platformdirs

django_stubs_ext.monkeypatch()
env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent
HOME = Path(env.str("LONGTHREAD_HOME", platformdirs.user_data_dir("longthread")))
HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
SECRET_KEY = env.str("LONGTHREAD_SECRET_KEY", "")

MODEL_URL = env.str("LONGTHREAD_MODEL_URL", "")
MODEL = env.str("LONGTHREAD_MODEL", "")
API_KEY = env.str("LONGTHREAD_API_KEY", "")
WINDOW = env.int("LONGTHREAD_WINDOW", None)
MAX_UPLOAD_BYTES = env.int("LONGTHREAD_MAX_UPLOAD_MB", 50) * 1024**2

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "chat",
    "knowledge",
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "longthread.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
