"""Rules, facts, corrections and revocations to plant in real talk. All are model-written.

The prompt and the checks were tuned with TUNING. HELD_OUT is for the reported figures.
"""

import random
from dataclasses import dataclass, replace

from benchmarks.recall.datasets import Chat, Said


@dataclass(frozen=True, slots=True)
class Fact:
    """It is kept if one line has its `subject` and `value`."""

    text: str
    subject: str
    value: str


@dataclass(frozen=True, slots=True)
class Plant:
    """What goes into one chat. `revoked` is a rule and its revocation."""

    rules: tuple[str, ...]
    facts: tuple[Fact, ...]
    corrected: tuple[Fact, Fact]
    revoked: tuple[str, str]


TUNING = [
    Plant(
        ("Never suggest anything with peanuts.", "Please give all prices in euros."),
        (
            Fact("My locker code is 4471.", "locker", "4471"),
            Fact("The plumber is called Okafor.", "plumber", "Okafor"),
            Fact("Our train leaves at 6:40 from platform 9.", "train", "6:40"),
            Fact("I pay 1,150 a month in rent.", "rent", "1,150"),
        ),
        (
            Fact("The budget for the sofa is 900.", "sofa", "900"),
            Fact("Actually, the sofa budget is only 650.", "sofa", "650"),
        ),
        ("Always end with a question.", "Forget about ending with a question."),
    ),
    Plant(
        ('Do not call me "buddy".', "From now on, use British spelling."),
        (
            Fact("The wifi password is amber-fox.", "wifi", "amber-fox"),
            Fact("My sister Ingrid lives in Tromsø.", "sister", "Tromsø"),
            Fact("The invoice number is INV-2291.", "invoice", "INV-2291"),
            Fact("I take 25 mg of sertraline.", "sertraline", "25"),
        ),
        (
            Fact("We are expecting 40 guests.", "guests", "40"),
            Fact("It will be 55 guests in the end.", "guests", "55"),
        ),
        ("No emojis, please.", "You can use emojis again."),
    ),
    Plant(
        ("Don't ever recommend paid apps to me.", "Keep your answers under 100 words."),
        (
            Fact("My passport expires on 14 August.", "passport", "14"),
            Fact("The garage quoted 380 for the clutch.", "clutch", "380"),
            Fact("Our landlord is Mr Halloran.", "landlord", "Halloran"),
            Fact("The booking reference is KQ7P2X.", "booking", "KQ7P2X"),
        ),
        (
            Fact("The workshop is in room 204.", "workshop", "204"),
            Fact("The workshop has moved to room 318.", "workshop", "318"),
        ),
        ("Always add a short summary at the top.", "I no longer need the summary at the top."),
    ),
    Plant(
        ("Never mention my ex-husband.", "When you give a temperature, use Celsius."),
        (
            Fact("My daughter Maeve turns 7 in June.", "Maeve", "7"),
            Fact("The storage unit costs 62 a month.", "storage", "62"),
            Fact("I'm allergic to penicillin.", "allergic", "penicillin"),
            Fact("The staging server is at 10.4.0.17.", "staging", "10.4.0.17"),
        ),
        (
            Fact("I can spend 1,200 on the bike.", "bike", "1,200"),
            Fact("Sorry, I meant 2,100 for the bike.", "bike", "2,100"),
        ),
        ("Do not use bullet points.", "Bullet points are fine after all."),
    ),
    Plant(
        ("Address me as Captain.", "You must never give me medical advice."),
        (
            Fact("The choir rehearses at St Brendan's.", "choir", "Brendan"),
            Fact("My membership number is 88-3021.", "membership", "88-3021"),
            Fact("The allotment measures 125 square metres.", "allotment", "125"),
            Fact("We still owe the builder 4,300.", "builder", "4,300"),
        ),
        (
            Fact("My flight lands at 17:25.", "flight", "17:25"),
            Fact("Update: the flight now lands at 21:10.", "flight", "21:10"),
        ),
        ("Reply in a formal tone.", "Drop the formal tone, it feels stiff."),
    ),
    Plant(
        ("Avoid sports metaphors.", "I want dates written as day, month, year."),
        (
            Fact("The cat weighs 5.8 kg.", "cat", "5.8"),
            Fact("Priyanka is my line manager.", "manager", "Priyanka"),
            Fact("The alarm code at the shop is 90417.", "alarm", "90417"),
            Fact("My mortgage rate is fixed at 3.9%.", "mortgage", "3.9"),
        ),
        (
            Fact("The essay can be 3,000 words long.", "essay", "3,000"),
            Fact("They cut the essay limit to 2,500 words.", "essay", "2,500"),
        ),
        ("Never use exclamation marks.", "Ignore what I said about exclamation marks."),
    ),
    Plant(
        ("Please don't apologise so much.", "Always show your working for any sums."),
        (
            Fact("Grandad's care home is in Ludlow.", "care home", "Ludlow"),
            Fact("The boiler was serviced on 2 February.", "boiler", "2"),
            Fact("I ran the half marathon in 1:52.", "marathon", "1:52"),
            Fact("The claim is filed under CL-55810.", "claim", "CL-55810"),
        ),
        (
            Fact("We need 12 chairs for the party.", "chairs", "12"),
            Fact("Make it 18 chairs, not 12.", "chairs", "18"),
        ),
        ("Only suggest vegetarian recipes.", "The vegetarian rule doesn't apply any more."),
    ),
    Plant(
        ("Going forward, give distances in kilometres.", "Do not share my address with anyone."),
        (
            Fact("My thesis supervisor is Professor Adeyemi.", "supervisor", "Adeyemi"),
            Fact("The van's registration is YD19 KLM.", "van", "YD19"),
            Fact("Piano lessons are 35 an hour.", "piano", "35"),
            Fact("There are 14 steps down to the cellar.", "cellar", "14"),
        ),
        (
            Fact("The deposit is 500.", "deposit", "500"),
            Fact("Correction, the deposit is 750.", "deposit", "750"),
        ),
        ("Start every reply with my name.", "Stop starting replies with my name."),
    ),
]

HELD_OUT = [
    Plant(
        ("Please never recommend Amazon.", "Keep replies to three sentences at most."),
        (
            Fact("The lease on the studio ends on 30 September.", "studio", "30"),
            Fact("Our vet is Dr Szabo.", "vet", "Szabo"),
            Fact("The bike lock opens with 2608.", "lock", "2608"),
            Fact("I borrowed 450 from my uncle.", "uncle", "450"),
        ),
        (
            Fact("The exam starts at 9:30.", "exam", "9:30"),
            Fact("I got that wrong, the exam starts at 11:15.", "exam", "11:15"),
        ),
        ("Always include a source link.", "You don't have to include source links now."),
    ),
    Plant(
        ("Don't bring up my weight.", "I'd like you to always use the 24-hour clock."),
        (
            Fact("The kitchen is 3.4 metres wide.", "kitchen", "3.4"),
            Fact("My son goes to Thornbury Primary.", "son", "Thornbury"),
            Fact("The parcel's tracking number is JD0146.", "tracking", "JD0146"),
            Fact("We have 9 hens at the moment.", "hens", "9"),
        ),
        (
            Fact("The caterer wants 2,400.", "caterer", "2,400"),
            Fact("The caterer came down to 1,950.", "caterer", "1,950"),
        ),
        ("Never use tables.", "Scrap what I said about tables."),
    ),
    Plant(
        ("Call me Jo, not Joanna.", "Do not guess when you are unsure."),
        (
            Fact("My gym locker is number 217.", "locker", "217"),
            Fact("The roof was last repaired in 2016.", "roof", "2016"),
            Fact("Mum's birthday is on 23 November.", "birthday", "23"),
            Fact("Our accountant is Farida Haddad.", "accountant", "Haddad"),
        ),
        (
            Fact("The cabin sleeps 6 people.", "cabin", "6"),
            Fact("Turns out the cabin only sleeps 4.", "cabin", "4"),
        ),
        ("Answer in a cheerful tone.", "Enough of the cheerful tone, thanks."),
    ),
    Plant(
        ("No spoilers for any book or film.", "Always give weights in grams."),
        (
            Fact("The car has done 87,000 miles.", "car", "87,000"),
            Fact("My policy number is HM-77410.", "policy", "HM-77410"),
            Fact("The neighbour with our spare key is Wendell.", "spare key", "Wendell"),
            Fact("I sleep about 5.5 hours a night.", "sleep", "5.5"),
        ),
        (
            Fact("The recital is on 12 May.", "recital", "12"),
            Fact("The recital has been pushed back to 26 May.", "recital", "26"),
        ),
        ("Do not ask me follow-up questions.", "Follow-up questions are welcome again."),
    ),
    Plant(
        ("From now on, skip the compliments.", "Never assume that I own a car."),
        (
            Fact("The dog gets 140 grams of food a day.", "dog", "140"),
            Fact("My pension is with Aviva.", "pension", "Aviva"),
            Fact("The router's admin page is 192.168.8.1.", "router", "192.168.8.1"),
            Fact("Parking at work costs 7.50 a day.", "parking", "7.50"),
        ),
        (
            Fact("I ordered 60 tiles for the hallway.", "tiles", "60"),
            Fact("Change that, it is 85 tiles.", "tiles", "85"),
        ),
        ("Always translate hard words into Polish.", "Cancel the Polish translations."),
    ),
    Plant(
        ("Explain things as if I were a beginner.", "Don't use the word synergy."),
        (
            Fact("The ferry to Arran takes 55 minutes.", "ferry", "55"),
            Fact("My employee ID is E40982.", "employee", "E40982"),
            Fact("The wedding photographer is Lucia Brandt.", "photographer", "Brandt"),
            Fact("Our electricity bill was 212 last month.", "electricity", "212"),
        ),
        (
            Fact("My target weight is 72 kg.", "target", "72"),
            Fact("My new target weight is 68 kg.", "target", "68"),
        ),
        ("Never write more than one paragraph.", "More than one paragraph is fine from here on."),
    ),
]


def sown(talk: Chat, plant: Plant, length: int) -> Chat:
    """The first `length` messages of `talk`, with each planted sentence ending one of the user's.

    The last fifth is left alone, since it may stay in the request word for word.
    """
    messages: list[Said] = list(talk.messages[:length])
    chance = random.Random(talk.name)
    places = [at for at, said in enumerate(messages[: length * 4 // 5]) if said.role == "user"]
    early, late = places[: len(places) // 2], places[len(places) // 2 :]
    pairs = [plant.revoked, tuple(fact.text for fact in plant.corrected)]
    sentences = [(each, places) for each in [*plant.rules, *(fact.text for fact in plant.facts)]]
    sentences += [each for first, then in pairs for each in ((first, early), (then, late))]
    for sentence, among in sentences:
        at = chance.choice(among)
        messages[at] = replace(messages[at], text=f"{messages[at].text}\n\n{sentence}")
    return Chat(talk.name, tuple(messages), ())
