"""The sample's words: planning a rainwater tank for a shared garden."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from chat.tools.builtin import PAGE_TOKENS, READ_FILE
from chat.tools.results import page
from chat.transfer.formats.merge_steps import attached
from chat.transfer.sample import weather
from chat.transfer.values import Call, ExportedFile

GAUGE = "rain-gauge.csv"


@dataclass
class Exchange:
    question: str
    reply: str
    files: list[ExportedFile] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    letter: str = ""  # the version of the letter that the reply ends with


def opening(readings: int, result_room: int) -> list[Exchange]:
    log, rain = weather.gauge(date(2022, 10, 1), readings)
    gauge = attached(GAUGE, log.encode())
    quote = attached(
        "old-quote.txt",
        _(
            "Quote, valid for 30 days\n"
            "Underground tank, 3,000 litres: €1,450\n"
            "Electric pump and cable: €380\n"
            "Digging: €600\n"
        ).encode(),
    )
    quote.excluded = True
    return [
        Exchange(
            _(
                "Our shared garden has no tap, and we are tired of carrying cans from the street. "
                "I want to collect rain from the shed roof. We have €400 to spend. Never suggest "
                "a pump. The gate is only 110 cm wide."
            ),
            _(
                "A tank on a stand, emptied by gravity, fits all three limits. Its size depends on "
                "two things: how much the roof catches, and how long your dry spells last.\n\n"
                "Each millimetre of rain on a square metre is one litre. How large is the roof, "
                "and does anyone keep a rain record?"
            ),
        ),
        Exchange(
            _("The roof is 6 by 4 metres. Here is the log from our rain gauge."),
            _(
                "The log adds up to **%(rain)d mm**. Your 24 m² give about 20 litres for each "
                "millimetre once splashes are allowed for, so the roof would have caught about "
                "**%(litres)d litres** in that time.\n\n"
                "Rain comes in bursts, though, and the beds are thirstiest when none falls. "
                "The tank has to carry you from one shower to the next, so the dry weeks decide "
                "its size, not the total."
            )
            % {"rain": rain, "litres": int(rain) * weather.LITRES_PER_MM},
            [gauge],
            [_reading(gauge, _("I’ll check the readings first."), result_room)],
        ),
        Exchange(
            _("We were given this quote last year. Is any of it useful?"),
            _(
                "Not much. It needs a pump and costs six times what you have. A used "
                "1,000-litre cube tank is a better match: it is 100 cm wide on its short side, "
                "and two people can carry it empty.\n\n"
                "Ask what it held before, and take only one that held food. Cover it too, or "
                "sunlight will turn the water green by midsummer."
            ),
            [quote],
        ),
        Exchange(
            _(
                "Then we have decided on one used cube tank, behind the shed. I have excluded the "
                "old quote. How high should the stand be? A watering can is 35 cm tall."
            ),
            _(
                "Put the tap 45 cm above the ground, so that a can slides under it.\n\n"
                "A full tank weighs a tonne, which is too much for pallets. Lay paving slabs on "
                "firm, level ground and build on them with concrete blocks, under the corners "
                "and the middle. Lead the overflow well away from both the stand and the shed."
            ),
        ),
        _drafting(
            _("Write a short letter that asks the town hall for permission."), _("Here is a draft:")
        ),
        Exchange(
            _("Correction: the gate is 120 cm wide, not 110."),
            _("Then the tank will pass with 10 cm to spare on each side."),
        ),
        Exchange(
            _("Forget the rule about a pump. A neighbour has offered us a solar one."),
            _("Good: it can feed a hose to the far beds. Keep the stand for cloudy days."),
        ),
        _drafting(
            _("Add the solar pump to the letter, and say that we can start in April."),
            _("Here is the revised letter:"),
            _("A small solar pump will feed a hose. We can start in April."),
        ),
        Exchange(
            _("What about winter? It freezes here most years, and nobody visits in January."),
            _(
                "Ice splits taps and full tanks. Before the first frost, turn the diverter back "
                "to the drain, empty the tank and leave its tap open.\n\n"
                "Reconnect it when the frosts are over, and clear the gutter on the same day. "
                "Fifty millimetres of spring rain will fill it again. Keep the water for the "
                "soil: what runs off a roof is not fit to drink."
            ),
        ),
    ]


def notebook() -> Iterator[Exchange]:
    """As many months of records as it takes to fill a window."""
    for month, lowest, last in weather.months(date(2001, 6, 1)):
        rows = [f"| {d.date.day} | {d.rain} | {d.high} | {d.drawn} |" for d in month]
        facts = {
            "month": date_format(month[0].date, "YEAR_MONTH_FORMAT"),
            "caught": sum(round(day.rain * weather.LITRES_PER_MM) for day in month),
            "drawn": sum(day.drawn for day in month),
            "lowest": lowest,
            "last": last,
        }
        question = _("Here is %(month)s from the garden’s notebook. Would the tank have lasted?")
        heading = _("| Day | Rain, mm | High, °C | Litres used |")
        if lowest:
            verdict = _("Yes. It would never have fallen below **%(lowest)d litres**.")
        else:
            verdict = _("Not quite: it would have **run dry**, and you would have carried cans.")
        sums = _(
            "In %(month)s the roof would have caught %(caught)d litres and the beds took "
            "%(drawn)d, leaving %(last)d in the tank."
        )
        yield Exchange(
            "\n".join([question % facts, "", heading, "|--:|--:|--:|--:|", *rows]),
            f"{verdict} {sums}" % facts,
        )


def ending() -> list[Exchange]:
    shopping = attached(
        "shopping-list.md",
        _(
            "- Used cube tank: €90\n"
            "- Gutter and diverter: €85\n"
            "- Slabs and blocks: €110\n"
            "- Tap and cover: €45\n"
        ).encode(),
    )
    return [
        Exchange(
            _("Here is our shopping list. Are we within budget?"),
            _(
                "Yes: it comes to **€330**, which leaves €70.\n\n"
                "*This chat is a sample: its words and weather are made up. The shortening is "
                "real. Open “Chat shortened to continue” to see what the model is no longer sent, "
                "then try a question.*"
            ),
            [shopping],
            [_reading(shopping, "", PAGE_TOKENS)],
        )
    ]


def questions() -> list[str]:
    """Questions that bring back the corrected fact, the revoked rule and the document."""
    return [
        _("How wide is the gate?"),
        _("Is there still a rule against a pump?"),
        _("Show me the latest letter to the town hall."),
    ]


def _drafting(request: str, introduction: str, addition: str = "") -> Exchange:
    text = _(
        "Dear Sir or Madam,\n\n"
        "Our shared garden has no tap. We ask your permission to set a 1,000-litre tank behind "
        "the shed, to collect the rain from its roof. It will stand on blocks, under a cover, and "
        "cannot be seen from the street. We will pay for it ourselves and empty it each winter."
    )
    letter = "\n\n".join(filter(None, [text, addition, _("With thanks, the gardeners")]))
    return Exchange(request, f"{introduction}\n\n{letter}", letter=letter)


def _reading(file: ExportedFile, said: str, room: int) -> Call:
    return Call(
        f"call_{file.key[:8]}",
        READ_FILE.name,
        json.dumps({"name": file.name}),
        said=said,
        status="done",
        result=page(bytes(file.data).decode(), file.name, 0, min(room, PAGE_TOKENS)),
        quoted_files=[file.key],
    )
