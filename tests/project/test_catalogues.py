import re
import shutil
from collections import Counter

import polib
import pytest
from django.conf import settings
from django.core.management import call_command

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[.\d]*[sdf]|%|\{\w+[^}]*\}|</?\w+>")


def catalogue(root, language):
    return polib.pofile(root / f"locale/{language}/LC_MESSAGES/django.po")


def key(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


@pytest.mark.skipif(not shutil.which("xgettext"), reason="Needs GNU gettext.")
def test_every_string_in_the_source_is_translated(tmp_path, monkeypatch, settings):
    for folder in "chat", "knowledge", "project", "templates":
        only_source = shutil.ignore_patterns("__pycache__", "vocabulary")
        shutil.copytree(settings.ASSETS / folder, tmp_path / folder, ignore=only_source)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["en"], verbosity=0)
    source = set(map(key, catalogue(tmp_path, "en")))

    assert (None, "Chat shortened to continue", "") in source
    for language in LANGUAGES:
        translated = set(map(key, catalogue(settings.ASSETS, language).translated_entries()))
        assert not source - translated, f"Run `make messages`, and translate these to {language}."


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_keep_their_placeholders_and_markup(language):
    for entry in catalogue(settings.ASSETS, language).translated_entries():
        originals = filter(None, [entry.msgid, entry.msgid_plural])
        translations = entry.msgstr_plural.values() or [entry.msgstr]
        for original, translation in zip(originals, translations, strict=True):
            wanted = Counter(PLACEHOLDER.findall(original))
            assert Counter(PLACEHOLDER.findall(translation)) == wanted, translation
            # Templates trust a translation, also inside an attribute.
            assert not set('"<') & set(PLACEHOLDER.sub("", translation)), translation
