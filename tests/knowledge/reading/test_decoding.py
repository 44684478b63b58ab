import pytest

from knowledge.models.files import ENCODINGS
from knowledge.reading import decoding, formats
from knowledge.reading.values import Hints


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [
        ("Name;Betrag\nJäger;12,50 €\nGroß;3,00 €\n", "cp1252", "de"),
        ("item,cost\nJam,£1.20\nBun,£0.80\nPie,£3.00\nAle,£4.10\n", "cp1252", "en-gb"),
        ("nom;prix\nZoë;3 €\ncrème;4 €\n", "cp1252", "fr"),
        ("t;dose\n20 °C;5 µg\n", "cp1252", "en"),
        ("imię;miasto\nŁukasz;Łódź\nMałgorzata;Gdańsk\n", "cp1250", "en"),
        ("kod;znak\nA1;Ł\n", "cp1250", "pl"),
        ("ad;şehir\nAyşe;İstanbul\nÇağrı;Muğla\n", "cp1254", "tr-tr"),
        ("nom;prix\nHélène;3\ncrème brûlée;4\n", "mac-roman", "fr"),
        ("имя;сумма\nИван;12\n", "cp1251", "en"),
        ("שם,סכום\nדוד,3\n", "cp1255", "he"),
        ("名前,金額\n田中,100\n", "cp932", "en"),
    ],
)
def test_a_small_table_is_read_as_it_was_saved_and_names_its_encoding(text, encoding, language):
    reading = formats.read(".csv", text.encode(encoding), Hints(language))
    assert (reading.text, reading.encoding) == (text, encoding)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_names_no_encoding(encoding):
    reading = formats.read(".txt", "plain words".encode(encoding))
    assert (reading.text, reading.encoding) == ("plain words", "")


def test_one_stray_byte_spoils_one_character_and_is_reported():
    reading = formats.read(".txt", "Noël déjà\n".encode() * 300 + b"caf\xe9\n")
    assert reading.text == "Noël déjà\n" * 300 + "caf\ufffd\n"
    assert reading.caveats == {"bad_characters": 1}


def test_a_page_that_names_its_encoding_is_believed():
    page = '<meta charset="iso-8859-15"><p>5 €'.encode("iso8859-15")
    assert formats.read(".html", page).text == "5 €"


def test_the_users_choice_outranks_the_guess():
    assert formats.read(".txt", b"\xa32", Hints("en", "cp1250")).text == "Ł2"


def test_each_encoding_that_can_be_guessed_can_be_chosen():
    assert set(decoding.LEGACY) < set(ENCODINGS)
