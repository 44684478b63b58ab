"""Every setting. Those read from the environment are described in docs/settings.md."""

import os
from collections.abc import Callable
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import django_stubs_ext
import environ
import platformdirs
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key
from filelock import FileLock

T = TypeVar("T")
V = TypeVar("V")

django_stubs_ext.monkeypatch()


def read(name: str, default: T, parse: Callable[[str], V], expected: str) -> T | V:
    """Parse an environment variable. An error never quotes it, as it may hold a password."""
    value = os.environ.get(name, "").strip()
    try:
        return parse(value) if value else default
    except (ValueError, LookupError):
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def text(name: str, default: str = "") -> str:
    return read(name, default, str, "text")


def number(name: str, default: T, least: int = 1) -> int | T:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError
        return int(value)

    return read(name, default, parse, f"a whole number of at least {least}")


def address(name: str, example: str, *schemes: str) -> str:
    def parse(value: str) -> str:
        parts = urlsplit(value)
        if parts.scheme not in schemes or not parts.netloc or parts.port == 0:
            raise ValueError
        return value

    return read(name, "", parse, f"an address such as {example}")


def open_data_folder(folder: Path) -> str:
    """Make the folder and the database in it private, and return the secret key kept there."""
    key = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            folder.chmod(0o700)
        with FileLock(folder / "secret-key.lock", mode=0o600):
            for private in (key, folder / "longthread.sqlite3"):
                private.touch(mode=0o600)
            if not key.read_text():
                key.write_text(get_random_secret_key())
            return key.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder} ({error.strerror}). "
            "Set LONGTHREAD_HOME to a folder that you can write to."
        ) from None


# The model that new chats start with

MODEL_URL = address("LONGTHREAD_MODEL_URL", "http://localhost:11434/v1", "http", "https")
MODEL = text("LONGTHREAD_MODEL")
API_KEY = text("LONGTHREAD_API_KEY")
WINDOW = number("LONGTHREAD_WINDOW", None, least=512)
MODEL_PATIENCE = number("LONGTHREAD_MODEL_PATIENCE", None, least=1)
MODEL_HOST = text("LONGTHREAD_MODEL_HOST", "localhost")
MODEL_CACHE = Path(
    text("LONGTHREAD_MODEL_CACHE") or platformdirs.user_cache_dir("longthread")
).expanduser()
EMBEDDING_MODEL = text("LONGTHREAD_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
if EMBEDDING_MODEL.lower() == "off":
    EMBEDDING_MODEL = ""

# Limits

MAX_MESSAGE_CHARS = 1_000_000
MAX_UPLOAD_BYTES = number("LONGTHREAD_MAX_UPLOAD_MB", 50) * 2**20
MAX_IMPORT_BYTES = 2 * 2**30
MAX_ANONYMOUS_BYTES = 16 * 2**10
MAX_ANONYMOUS_POSTS_A_MINUTE = 60
MAX_REPLIES_AT_ONCE = number("LONGTHREAD_REPLIES_AT_ONCE", 8)
MAX_REQUESTS_A_MINUTE = number("LONGTHREAD_REQUESTS_A_MINUTE", 6_000)
# A character takes up to 12 bytes in a form.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * MAX_MESSAGE_CHARS

# Storage and background work

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates/, static/ and locale/ inside this package.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = Path(text("LONGTHREAD_HOME", platformdirs.user_data_dir("longthread"))).expanduser()
DATABASE_URL = address("DATABASE_URL", "postgres://user:pw@host/name", "postgres", "postgresql")
REDIS_URL = address("REDIS_URL", "redis://host:6379/0", "redis", "rediss")
SCALED = bool(REDIS_URL)
if SCALED and not DATABASE_URL:
    raise ImproperlyConfigured("REDIS_URL needs DATABASE_URL too. Set both, or unset REDIS_URL.")
if (DATABASE_URL and not find_spec("psycopg")) or (SCALED and not find_spec("channels_redis")):
    raise ImproperlyConfigured(
        "DATABASE_URL and REDIS_URL need the drivers of the 'scaled' extra. "
        "Start with `make run`, or install again from the checkout as '.[scaled]'."
    )

DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL)}
    DATABASES["default"]["ENGINE"] = "project.server.postgresql"
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": number("LONGTHREAD_DATABASE_POOL", 24, least=4),
        "timeout": 10,
        "reconnect_timeout": 3,  # Or the pauses between tries would grow to minutes.
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "longthread.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # FULL keeps every commit through a power cut. On macOS that takes fullfsync too.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
                "PRAGMA fullfsync=ON;"
                "PRAGMA secure_delete=ON; PRAGMA journal_size_limit=16777216",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "channels.layers.InMemoryChannelLayer",
        # Past these, the layer drops events and sockets without a word.
        "CONFIG": {"capacity": 100_000, "expiry": 600, "group_expiry": 365 * 86_400},
    }
}
if SCALED:
    CHANNEL_LAYERS["default"] = {"BACKEND": "project.server.redis.ChannelLayer"}

# Security

SECRET_KEY = text("LONGTHREAD_SECRET_KEY", open_data_folder(HOME))
if len(SECRET_KEY) < 32:
    raise ImproperlyConfigured("LONGTHREAD_SECRET_KEY must be at least 32 random characters.")

URL = address("LONGTHREAD_URL", "https://chat.example.com", "http", "https").rstrip("/")
if urlsplit(URL).path:
    raise ImproperlyConfigured("LONGTHREAD_URL must have no path: Longthread needs its own host.")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if URL:
    ALLOWED_HOSTS.append(urlsplit(URL).netloc.removesuffix(f":{urlsplit(URL).port}"))
    CSRF_TRUSTED_ORIGINS = [URL]
if URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
PASSWORD_RESET_TIMEOUT = 86_400
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
SESAME_MAX_AGE = timedelta(days=1)
SESAME_ONE_TIME = True
SESAME_TOKENS = ["sesame.tokens_v2"]
# Cookies are shared by all the ports of a host, so Django's default name is often taken.
SESSION_COOKIE_NAME = "longthread_session"
SESSION_ENGINE = "project.accounts.sessions"
SESSION_COOKIE_AGE = 90 * 86_400
ACCESS_ENDED_FILE = HOME / "access-ended"

# Django

INSTALLED_APPS = [
    "project",
    "project.accounts",
    "chat",
    "knowledge",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "project.server.middleware.CompressPages",
    "project.server.middleware.NeverCache",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "project.server.limits.LimitRequests",
    "axes.middleware.AxesMiddleware",
    "project.accounts.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "chat.web.middleware.TimeZoneMiddleware",
    "chat.web.middleware.RefusalMiddleware",
]
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}
ROOT_URLCONF = "project.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "project.server.static.VersionedStorage"},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français"), ("es", "Español")]
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": "project.logs.Discreet",
            "details": bool(number("LONGTHREAD_LOG_DETAILS", 0, least=0)),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # These quote what was typed, or an error's words.
        "axes": {"level": "ERROR"},
        "celery.app.trace": {"level": "CRITICAL"},
        # It logs each try of each connection.
        "psycopg.pool": {"level": "ERROR"},
    },
}
