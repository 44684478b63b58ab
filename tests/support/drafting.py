"""Documents of the tests' own making, and chats in which they are revised."""

from chat import recall
from chat.actions import compactions
from chat.documents.history import histories
from tests.support.histories import fill, history

LETTER = """Dear Mrs Okonedo,

The gutter above my kitchen window has been leaking since the storm in October, and the wall behind
the cooker is now wet to the touch. I reported it by telephone on two occasions. Please send a
roofer within fourteen days, or I shall have the work done myself and deduct its cost from the rent.
I can be at home on any weekday morning.

Yours sincerely,
Tobiah Wren"""

ROTA = """| Week | Watering | Compost | Mowing | Hens |
|---|---|---|---|---|
| 1 | Ansel | Briony | Caspar | Delphine |
| 2 | Briony | Caspar | Delphine | Ansel |
| 3 | Caspar | Delphine | Ansel | Briony |
| 4 | Delphine | Ansel | Briony | Caspar |
| 5 | Ansel | Caspar | Briony | Delphine |
| 6 | Briony | Delphine | Caspar | Ansel |
| 7 | Caspar | Ansel | Delphine | Briony |"""


def script(number, stations=0):
    """Version `number` of a program. Each of its `stations` makes it a line longer."""
    extra = "".join(f'STATION_{n} = "gauge number {n} on the estuary"\n' for n in range(stations))
    return f"""import csv
import sys

REVISION = {number}
{extra}

def read_tides(path):
    with open(path, newline="") as handle:
        return [(row["time"], float(row["height"])) for row in csv.DictReader(handle)]


def highest(tides):
    return max(tides, key=lambda tide: tide[1])


if __name__ == "__main__":
    print(highest(read_tides(sys.argv[1])))"""


def code(text, introduction="Here is `tides.py`:", language="python"):
    return f"{introduction}\n\n```{language}\n{text}\n```\n\nRun it on the harbour's export."


def write(chat, *texts):
    """Add these messages, the user's first, and find their documents."""
    said = fill(chat, texts)
    recall.index(chat)
    return said


def revise(chat, *numbers, stations=0):
    """Add a turn for each of these versions of the script. Returns the replies."""
    turns = [("Once more, please.", code(script(number, stations))) for number in numbers]
    return write(chat, *(text for turn in turns for text in turn))[1::2]


def bury(chat):
    """Talk of other things, and summarise all that came before."""
    history(chat, 30)
    recall.index(chat)
    compactions.compact_and_wait(chat)
    chat.refresh_from_db()


def found(chat):
    """The chat's documents, by name."""
    listed = histories(list(chat.documents.order_by("pk").values_list("pk", flat=True)))
    return {each.document.name: each for each in listed.values()}


def text_of(version):
    return version.message.text[version.start : version.end]
