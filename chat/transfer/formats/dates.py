import re
import warnings
from datetime import UTC, datetime

from dateutil import parser
from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal

_UNIX = re.compile(r"(\d{9,10}|\d{13})(\.\d+)?")
_DEFAULTS = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC)


def moment(value: object) -> datetime | None:
    """Parse a date from text or Unix time. One without a time zone is in UTC."""
    if not value:
        return None
    try:
        text = str(value).strip()
        is_unix = type(value) in (int, float) or _UNIX.fullmatch(text)
        at = _unix(float(text)) if is_unix else _written(text)
        return at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning):
        raise Refusal(
            _("“%(value).40s” is not a date, or is ambiguous. Write it as 2024-03-15T10:00:00Z.")
            % {"value": value}
        ) from None


def _unix(number: float) -> datetime:
    while 10**11 < number < 10**20:  # milli-, micro- or nanoseconds
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _written(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if len(text) > 100:
            raise
    # Two readings agree only if the text gives the whole date and leaves no doubt about its order.
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        one = parser.parse(text, default=_DEFAULTS[0])
        other = parser.parse(text, default=_DEFAULTS[1], dayfirst=not text[:4].isdigit())
    if one != other:
        raise ValueError(text)
    return one
