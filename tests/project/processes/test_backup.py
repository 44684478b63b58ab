import json
import subprocess

from tests.support.processes import Server, Site, signed_in
from tests.support.services import Postgres, program

CHAT = {"title": "Ferries", "messages": [{"role": "user", "content": "When do we sail?"}]}
STORE_A_KEY = "c = Connection(name='Office'); c.key = 'sk-kept'; c.save()"
READ_THE_KEY = "print(Connection.objects.get(name='Office').key)"


def fill(site):
    chat = site.run("import", "-", input=json.dumps(CHAT)).stdout.strip()
    site.python(STORE_A_KEY)
    return chat


def test_a_backup_made_while_serving_is_a_data_folder(tmp_path, model):
    with Server(tmp_path / "data", model) as server:
        chat = fill(server)
        said = server.run("backup", tmp_path / "copy").stdout
        assert said == f"Backed up to {tmp_path / 'copy'} from {server.home}. Chats: 1\n"
        assert "File exists" in server.run("backup", tmp_path / "copy", check=False).stderr

    with Server(tmp_path / "copy", model) as restored:
        assert "When do we sail?" in signed_in(restored.first_link).get(f"/chat/{chat}/").text
        assert restored.python(READ_THE_KEY) == "sk-kept"


def test_a_mistyped_data_folder_is_neither_backed_up_nor_exported(tmp_path):
    site = Site(tmp_path / "dtaa")
    for command in (["backup", tmp_path / "copy"], ["export", "--all"]):
        refused = site.run(*command, check=False)
        assert (refused.returncode, refused.stdout) == (1, "")
        assert f"in {site.home} has never been used" in refused.stderr
    assert not (tmp_path / "copy").exists()


def test_a_postgresql_dump_and_the_secret_key_restore_everything(tmp_path):
    key = {"LONGTHREAD_SECRET_KEY": "a key that both installations are given"}
    with Postgres() as postgres:
        original = Site(tmp_path / "old", DATABASE_URL=postgres.url(), **key)
        chat = fill(original)
        dump = subprocess.check_output([program("pg_dump"), "--format=custom", postgres.url()])

        url = postgres.create("restored")
        options = ["--clean", "--if-exists", "--single-transaction", "--dbname", url]
        subprocess.run([program("pg_restore"), *options], input=dump, check=True)
        restored = Site(tmp_path / "new", DATABASE_URL=url, **key)
        assert "When do we sail?" in restored.run("export", chat).stdout
        assert restored.python(READ_THE_KEY) == "sk-kept"
