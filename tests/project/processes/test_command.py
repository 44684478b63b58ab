import signal
import socket
import stat
import subprocess
import sys

import httpx
import pytest

from tests.support.processes import Server, Site, eventually, free_port, new_chat, send, signed_in


def only_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_framework(option):
    command = [sys.executable, "-X", "importtime", "-m", "project", option]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "longthread" in result.stdout
    assert "django" not in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LONGTHREAD_WINDOW", "large"),
        ("LONGTHREAD_WINDOW", "-1"),
        ("LONGTHREAD_MODEL_URL", "localhost:11434"),
        ("LONGTHREAD_URL", "https://example.com/chat"),
        ("LONGTHREAD_SECRET_KEY", "hunter2"),
        ("DATABASE_URL", "mysql://ada:hunter2@127.0.0.1/chat"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port"),
    ],
)
def test_a_bad_setting_is_named_but_not_quoted(tmp_path, name, value):
    line = only_line(Site(tmp_path, **{name: value}).run("link", check=False))
    assert line.startswith(f"longthread: {name} must")
    assert "hunter2" not in line


def test_an_unwritable_data_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    line = only_line(Site(tmp_path / "file" / "data").run(check=False))
    assert f"Cannot write to the data folder {tmp_path}/file/data" in line


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "longthread.sqlite3").write_text("Not a database. " * 100)
    assert "Cannot use the database in" in only_line(Site(tmp_path).run("link", check=False))


def test_an_unreachable_postgresql_is_named(tmp_path):
    site = Site(tmp_path, DATABASE_URL=f"postgres://ada:hunter2@127.0.0.1:{free_port()}/chat")
    line = only_line(site.run("link", check=False))
    assert "DATABASE_URL" in line
    assert "hunter2" not in line


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        line = only_line(Site(tmp_path).run("--port", port, check=False))
    assert f"port {port} (Address already in use)" in line


def test_a_first_start_is_private_quiet_and_alone_on_its_folder(tmp_path, model):
    with Server(tmp_path / "data", model) as server:
        assert new_chat(signed_in(server.first_link)).startswith("/chat/")
        assert new_chat(signed_in(server.link())).startswith("/chat/")
        assert "already running" in only_line(server.run("--port", 0, check=False))
        assert server.stop(signal.SIGINT) == 0

    assert len(server.log) == 2
    for name in ("", "longthread.sqlite3", "secret-key"):
        assert stat.S_IMODE((server.home / name).stat().st_mode) & 0o077 == 0


def test_sqlite_syncs_each_commit_to_disk(tmp_path):
    code = "print(connection.cursor().execute('PRAGMA synchronous').fetchone()[0])"
    assert Site(tmp_path).python(f"from django.db import connection; {code}") == "2"  # FULL


def test_behind_a_tls_proxy_the_checks_are_clean_and_the_log_has_no_link(tmp_path, model):
    with Server(tmp_path, model, LONGTHREAD_URL="https://chat.example.com") as server:
        server.python(
            "from django.core.management import call_command as run;"
            "run('check', deploy=True, fail_level='WARNING')"
        )
        link = server.link()
        assert link.startswith("https://chat.example.com/")
        proxied = {"Host": "chat.example.com", "X-Forwarded-Proto": "https"}
        response = httpx.get(link.replace("https://chat.example.com", server.url), headers=proxied)
        assert all("Secure" in cookie for cookie in response.headers.get_list("set-cookie"))
        assert "longthread_session" in response.headers["set-cookie"]
        assert httpx.get(f"{server.url}/health/").json() == {"database": "ok"}
    assert "sesame" not in "".join(server.log)


def test_only_scaled_mode_needs_its_drivers(tmp_path, model):
    hide = "import sys; sys.modules.update(psycopg=None, redis=None, channels_redis=None)"
    (tmp_path / "sitecustomize.py").write_text(hide)
    with Server(tmp_path / "data", model, PYTHONPATH=str(tmp_path)) as server:
        web = signed_in(server.first_link)
        send(web, chat := new_chat(web), "Hello")
        eventually(lambda: "Noted." in web.get(chat).text)
    site = Site(tmp_path / "data", PYTHONPATH=str(tmp_path), DATABASE_URL="postgres://db/chat")
    assert "'.[scaled]'" in only_line(site.run("link", check=False))
