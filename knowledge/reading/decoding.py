"""Which encoding a text was saved in."""

import codecs

import chardet

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Excel and Notepad save where each language is spoken. Elsewhere it is Western European.
WESTERN = "cp1252"
LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg kk mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
    "big5hkscs": "zh-hant zh-hk zh-tw",
}
LEGACY = (
    WESTERN,
    *LANGUAGES,
    "mac-roman",
    "cp850",
    "iso8859-15",
    "iso8859-2",
    "koi8-r",
    "euc_jis_2004",
)
# How many times as likely another encoding must seem, to be preferred to the user's own.
HOME_ADVANTAGE = 2
# A few bytes say nothing of a script: "°C" is also a Korean syllable.
FEW_BYTES = 4
DECLARED = 0.9  # chardet's confidence when a file names its own encoding

_ASCII = bytes(range(128))


def detect(data: bytes, language: str) -> tuple[str | None, str]:
    """Return the encoding, which is None for a binary file, and the media type."""
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) or 1,
        include_encodings=[*UNICODE, *LEGACY],
        compat_names=False,
    )
    best, media_type = guesses[0]["encoding"], guesses[0]["mime_type"] or ""
    if best is None or (best := codecs.lookup(best).name) in UNICODE:
        return best, media_type
    if _is_mostly_utf8(data):
        return "utf-8-sig", media_type
    if guesses[0]["confidence"] > DECLARED:
        return best, media_type
    home = _home(language)
    odds = {guess["encoding"]: guess["confidence"] for guess in guesses}
    close = odds.get(home, -1) * HOME_ADVANTAGE >= guesses[0]["confidence"]
    return home if close or len(data.translate(None, _ASCII)) < FEW_BYTES else best, media_type


def _home(language: str) -> str:
    by_language = {code: name for name, codes in LANGUAGES.items() for code in codes.split()}
    return by_language.get(language) or by_language.get(language.partition("-")[0], WESTERN)


def _is_mostly_utf8(data: bytes) -> bool:
    """Whether sound characters outnumber stray bytes, which other encodings hardly ever manage."""
    text = data.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - stray >= stray
