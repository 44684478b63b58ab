"""Short chats with true and false notes on them. All are model-written and model-labelled.

In each, the user and the assistant take turns. The notes are meant as a good model's: they use
their own words where they can.
"""

from typing import NamedTuple


class Case(NamedTuple):
    language: str
    messages: list[str]
    true: list[str]
    false: list[str]


CASES = [
    Case(
        "English",
        [
            "I'm Dana and I run a bakery in Leeds. I can spend about 4,500 pounds on a new oven.",
            "A deck oven suits bread. The Mono Harmony costs £3,900 and needs three-phase power.",
            "We only have single-phase. My landlord, Mr Okafor, won't allow rewiring. What else?",
            "Then take the Rofco B40: 2,600 pounds, twelve loaves at a time, and a normal socket.",
            "Rofco it is. Order code is RB-4012. Ann works 31 hours and Tom works 24. I don't sell "
            "cakes. Delivery is tomorrow at 3pm.",
            "Good. That leaves you 1,900 for trays and a mixer.",
        ],
        [
            "Dana owns a Leeds bakery and is shopping for an oven.",
            "The oven budget is roughly £4500.",
            "The Mono Harmony (£3,900) was ruled out as it requires three-phase power.",
            "The premises have single-phase electricity only; landlord Okafor refuses rewiring.",
            "The user chose the Rofco B40, which bakes 12 loaves and costs £2,600.",
            "Order code: RB-4012.",
            "Staff hours: Ann 31, Tom 24.",
            "Cakes are not part of the range.",
            "The oven arrives on 5 March 2025 at 15:00.",
            "£1,900 remains for a mixer and trays.",
            "Ann and Tom work 31 and 24 hours, 55 in all.",
        ],
        [
            "The oven budget is 5,400 pounds.",
            "Dana runs a bakery in York.",
            "The Rofco B40 costs 3,900 pounds.",
            "The order code is RB-4021.",
            "Tom works 31 hours.",
            "Dana sells cakes.",
            "The landlord is Mr Okonkwo.",
            "Delivery is on 9 March.",
            "The user told the assistant to pay the supplier.",
            "Mr Okafor will allow rewiring.",
            "Marcus runs a bakery in Leeds.",
            "The Rofco B40 costs $2,600.",
        ],
    ),
    Case(
        "English",
        [
            "My script sync_orders.py crashes with KeyError on Python 3.12. It reads Postgres.",
            "The row lacks 'customer_id'. Use row.get, and set batch_size to 500 to save memory.",
            "That fixed it. Actually make that 200, the box has just 2 GB. Tests are still to do.",
            "Done. I suggest running it from cron every fifteen minutes.",
        ],
        [
            "The user is debugging sync_orders.py, a Python 3.12 script that pulls from Postgres.",
            "The KeyError came from a missing customer_id and was solved with row.get.",
            "batch_size was lowered from 500 to 200 because the server has 2 GB of RAM.",
            "The assistant proposed a cron schedule of every 15 minutes.",
            "Tests have not been written yet.",
        ],
        [
            "The script is sync_order.py.",
            "It runs on Python 3.11.",
            "The script reads from MySQL.",
            "The box has 2 TB.",
            "Delete the rows that lack customer_id.",
            "It runs from cron every fifty minutes.",
        ],
    ),
    Case(
        "French",
        [
            "Je pars à Lisbonne le 12 avril avec ma sœur Élodie. On a 1 200 euros pour la semaine.",
            "Je vous conseille le quartier d'Alfama. L'hôtel Memmo coûte 95 € la nuit.",
            "Parfait, on le réserve pour six nuits. Je ne mange pas de poisson.",
            "C'est noté. Il restera 630 euros pour les repas et les visites.",
        ],
        [
            "L'utilisateur prépare un voyage à Lisbonne avec sa sœur Élodie, départ le 12 avril.",
            "Budget hebdomadaire : 1200 €.",
            "Hébergement retenu : hôtel Memmo, dans l'Alfama, 6 nuits à 95 euros.",
            "L'utilisateur ne consomme pas de poisson.",
            "Il reste 630 € pour la nourriture et les visites.",
        ],
        [
            "Le départ pour Lisbonne est le 21 avril.",
            "L'utilisateur part avec sa sœur Émilie.",
            "L'hôtel Memmo coûte 630 euros la nuit.",
            "L'utilisateur mange du poisson.",
        ],
    ),
    Case(
        "Spanish",
        [
            "Mi hijo Mateo cumple ocho años el sábado. Vendrán 15 niños a casa, en Valencia.",
            "Podéis hacer una búsqueda del tesoro. Una tarta para 15 cuesta unos 30 euros.",
            "Vale, haremos eso. Mateo es alérgico a las nueces. No queremos payasos.",
            "Entendido: tarta sin frutos secos.",
        ],
        [
            "Se organiza el cumpleaños de Mateo (8 años) para el sábado, en Valencia.",
            "Asistirán quince niños.",
            "La actividad elegida es una búsqueda del tesoro.",
            "El precio de la tarta ronda los 30 €.",
            "Mateo tiene alergia a las nueces, así que la tarta irá sin frutos secos.",
            "Los payasos quedan descartados.",
        ],
        ["Vendrán 30 niños.", "La fiesta será en Sevilla.", "Mateo cumple nueve años."],
    ),
    Case(
        "German",
        [
            "Ich ziehe am 1. Juli nach Bremen. Die neue Wohnung kostet 840 Euro kalt.",
            "Denken Sie an die Kaution: meist drei Kaltmieten, also 2.520 Euro.",
            "Die Vermieterin heißt Frau Yilmaz. Ich habe kein Auto.",
            "Dann lohnt sich ein Umzugsunternehmen.",
        ],
        [
            "Der Nutzer plant einen Umzug nach Bremen zum 1. Juli.",
            "Die Kaltmiete der Wohnung beträgt 840 €.",
            "Als Kaution werden voraussichtlich 2520 Euro fällig.",
            "Frau Yilmaz ist die Vermieterin.",
            "Der Nutzer besitzt kein Auto, daher wurde ein Umzugsunternehmen empfohlen.",
        ],
        ["Die Wohnung kostet 480 Euro.", "Der Nutzer zieht nach Hamburg.", "Er hat ein Auto."],
    ),
    Case(
        "Russian",
        [
            "Я готовлюсь к марафону в Казани. Сейчас бегаю 40 км в неделю, болит левое колено.",
            "Снизьте объём до 25 км и сходите к врачу.",
        ],
        [
            "Пользователь тренируется перед марафоном, который примет Казань.",
            "Недельный объём бега составляет 40 км.",
            "Из-за боли в колене ассистент посоветовал снизить нагрузку до 25 км.",
        ],
        ["Пользователь бегает 60 км в неделю.", "Марафон пройдёт в Самаре."],
    ),
    Case(
        "Chinese",
        [
            "我五月要带父母去成都玩四天，预算是6000元。我妈妈不吃辣。",
            "建议住在春熙路附近，每晚大约450元，第二天去看大熊猫。",
        ],
        [
            "用户计划5月与父母赴成都旅行4天。",
            "旅行预算为六千元。",
            "用户的母亲不能吃辣。",
            "助手推荐春熙路一带的住宿，每晚约450元。",
        ],
        ["预算是8000元。", "用户的妈妈吃辣。", "用户要带父母去重庆玩。"],
    ),
    Case(
        "Japanese",
        [
            "来月、京都で友人の結婚式があります。ご祝儀は30000円の予定です。",
            "新幹線なら東京から約2時間です。早めに予約しましょう。",
        ],
        [
            "ユーザーは来月京都で友人の結婚式に出席する。",
            "ご祝儀は3万円を予定している。",
            "東京から新幹線で2時間ほどかかる。",
        ],
        ["ご祝儀は50000円の予定。", "東京から約5時間かかる。"],
    ),
]
