"""The words that mark a rule, a correction, a denial or an order.

Each pattern reads folded text: lower case, with no accents. English, French, Spanish, German,
Portuguese and Italian are covered, and the commonest words of Russian, Chinese and Japanese.
"""

import re


def _any(spaced: str, unspaced: str = "") -> re.Pattern[str]:
    return re.compile(rf"\b(?:{spaced})\b" + (f"|{unspaced}" if unspaced else ""), re.VERBOSE)


_LEAD_IN = r"""
    (?:^|[:;,]\s|\s[-–—]\s)[\W\d]{0,8}
    (?:(?:please|pls|also|and|but|oh|ok|okay|so|just|now
        |et|y|und|e|bitte|por\sfavor|surtout)\W{1,3}){0,4}
"""
_GIVE = "give|write|put|show|format|quote|express|state|list|report"
_HOW_TO_ANSWER = rf"""
    (?:answer|reply|respond|speak|talk)\s(?:to\sme\s|me\s)?(?:only|in|with|as|like|using|\w+ly)
    | (?:call|address)\sme | refer\sto | stick\sto | avoid | (?:stop|quit)\s\w+ing
    | only\s(?:use|give|answer|reply|suggest|recommend|show|write|cite|ever)
    | (?:{_GIVE}|keep|make|limit|end|start|begin|finish|sign|use|cite|round|number)\s(?:me\s)?
      (?:all|every\w*|each|(?:your\s|the\s)?(?:answers|replies|responses))
    | (?:{_GIVE})\s(?:me\s)?(?:the\s)?\w+s\s(?:in|as) | write\sin | keep\s(?:it|things)\s\w+
    | be\s(?:more\s|less\s)?(?:brief|concise|blunt|direct|(?:in)?formal|honest|critical|polite)
    | use\s\w+\s(?:spelling|units|english) | (?:write|sound)\s(?:more\s|less\s)?like\s(?:an?|you)
    | (?:explain|describe|define|translate)\s(?:things|everything|anything|any)
    | (?:cite|show|explain)\syour\s(?:sources|work|working|reasoning|steps)
    | treat\sme | act\s(?:as|like) | pretend\s(?:you|to\sbe) | stay\sin\scharacter
    | (?:ask|check\swith|confirm\swith|wait\sfor|warn|tell)\s(?:\S+\s){{0,3}}before\s(?:you|\w+ing)
    | (?:tell|warn|ask|correct|stop)\sme\s(?:first\s)?(?:when|whenever|if)\s(?:you|i|anything)
    | (?:no|without)\s(?:more\s)?(?:emojis?|bullet|markdown|jargon|spoilers|exclamation)
    | repond(?:s|ez) | (?:appelle|appelez|tutoie|vouvoyez)-moi | evite[zr]?
    | responde(?:me)? | contesta | llamame | evita | antworte | nenne?\smich | vermeide
    | responda | rispondi | chiamami | отвечаи
"""
# A sentence that tells the assistant how to behave from now on.
RULE = re.compile(
    rf"""
    {_LEAD_IN}
    (?: (?:always|never|don't|dont|do\snot|under\sno\scircumstances)\s
        (?!(?:worry|mind|know|been|had|seen|heard|thought|felt|give\sup|you|i|a|the|so|here|there
              |good|great|nice|happy|glad|fun|(?!embed)\w{{2,}}[^\We]ed)\b)
      | (?:{_HOW_TO_ANSWER})\b
      | (?:ne\s|n')(?:me\s|m'|le\s|les\s)?\w+\s(?:jamais|pas|plus|aucune?)\b
      | (?:no|nao)\s(?:me\s)?(?:uses?|pongas|escribas|digas|menciones|llames|hagas|incluyas)\b
      | (?:nunca|jamas|siempre|sempre|niemals|никогда|всегда)\s
      | (?!(?:je|j|il|elle|on|yo|ich|er|sie|es|wir|eu|io|non|c)\b)\w+(?:[-\s](?:moi|mir|mich))?\s
        (?:toujours|siempre|immer|nie|niemals|bitte\s(?:immer|nie|keine?)|sempre)\b )
    | \byou\s(?:(?:must|should|are\sto)\s(?:always|never|not|only)|mustn't|shouldn't)\b
    | ^(?:when(?:ever)?|if|(?:every|each|any)\s?time)\s(?:you|i\s(?:ask|say|send|paste|give))\b
      [^,]*,\s(?!(?:i|you|it|we|that|this|the|there|they|what|how)\b)
    | \bi(?:\swant|\sneed|'d\slike|\sprefer)\s(?:\w+\s){{0,3}}
      (?:answers|replies|responses|(?:written|given|shown|formatted)\s(?:in|as))\b
    | \b(?:all|every|your)\s(?:\w+\s){{1,2}}(?:must|should|ha(?:s|ve)\sto)\b
    | \b(?:want|need|like)\syou\sto\s(?:always|never|only|stop)\b
    | \b(?:remember|sure)\s(?:to|you)\s(?:always|never)\b
    | \b(?:in\sfuture|from\s(?:now|here)\son|going\sforward
        |for\sthe\srest\sof\s(?:this|the|our)\s(?:chat|conv)\w*
        |desormais|dorenavant|a\spartir\sde\s(?:maintenant|ahora|agora)|de\sahora\sen\sadelante
        |ab\s(?:jetzt|sofort)|d'ora\sin\spoi)\b
    | \b(?:rules?|regles?|reglas?|regeln?|regras?|regol[ae])(?:\s\w+)?\s?:
    | 不要|请勿|禁止|务必|始终|从现在|以后[都请]|请用|必ず|ないで(?:ください|。|$)|今後は
    """,
    re.VERBOSE,
)
_MANNER = r"""
    add | include | put | round | convert | spell | define | cite | mention | flag | highlight
    | point\sout | correct | warn | remind | challenge | push\sback | suggest | follow | target
    | treat | assume | skip | omit | cut | leave | be(?=\s\w+(?:al|ive|ous|ful)\b)
"""
# One that may be a rule, or may hold for one task only. An order about "this" or "a" thing is not.
WISH = re.compile(
    rf"""
    {_LEAD_IN} (?:use|keep|stop|no\s\w+(?:\s\w+)?\W+(?:please|ever))\b
    | ^(?:please\s)?(?:{_MANNER})\s(?!(?:an?|this|that|these|those|it|them|up)\b)
    | ^no\s(?!(?:worries|thanks|probs|problems|complaints|plans)\b)(?:\w+\s)?\w+s\W*$
    | ^(?!(?:yes|no|more|help|one)\b)\w+(?:\s\w+){{0,2}},?\s(?:only|please)\W*$
    | ^let\sme\sknow\s(?:if|when)\si\b
    | \b(?:must|mustn't|prefer|i'd\srather|(?:should|to)\s(?:always|never)
        |(?:don't|never)\swant|make\ssure\s(?:to|you)|(?:hate|dislike)\s(?:it\s)?when
        |whenever|remember\s(?:that|to)|prefere|prefiero|bevorzuge
        |doi(?:t|vent)|deben?|recuerda|muss|mussen)\b
    | 必须|记住|总是
    """,
    re.VERBOSE,
)
# Something that the user says of themselves, or settles.
PERSONAL = _any(
    r"""
    (?:my|our)\s(?:\S+\s){1,3}(?:is|are) | i(?:'m|\sam)\s(?:an?|allergic|vegan|vegetarian|diabetic)
    | (?:i|we)\s(?:live|work|chose|decided|agreed|never|always|can't|cannot) | (?:go|going)\swith
    | is\s(?:called|named|my|our) | password | deadline | allergic | it\sis\W*$
    | (?:mon|ma|notre)\s(?:\S+\s){1,3}est | j'habite | decide | (?:mi|nuestr[oa])\s(?:\S+\s){1,3}es
    | vivo\sen | decidi\w* | meine?\s(?:\S+\s){1,3}ist | allergique | alergic[oa] | allergisch
    """,
    "我的|我叫|决定",
)
_REVOKING = r"""
    scrap(?:ped)? | scratch | forget | ignore | disregard | drop(?:ped)? | revoked? | lift(?:ed)?
    | cancel(?:l?ed)? | withdrawn? | rescind(?:ed)? | retired? | never\smind
    | no\slonger | any\s?more
    | take\s(?:\w+\s)?back | oubliez? | laisse\stomber | annulee?s? | plus\sbesoin | olvida\w*
    | ya\sno | anula\w* | vergiss | nicht\smehr | aufgehoben | esquece | dimentica | забудь
"""
REVOKING = _any(_REVOKING, "取消|作废|忘掉|不再|不用再|撤回")
# A sentence that takes back or changes something said before.
REVISING = _any(
    rf"""
    {_REVOKING} | actually | instead | correction | after\sall | i\smeant | my\smistake | turns\sout
    | make\s(?:that|it) | changed? | moved | postponed | rescheduled | switch(?:ed)? | updated?
    | raised | lowered | (?:is|are|it's)\snow | now\s(?:is|it's) | ,\snot | ^no | ^sorry | ^wait
    | you\s(?:can|may) | feel\sfree | (?:fine|ok|okay|allowed|welcome)\s(?:now|again)
    | en\sfait | finalement | plutot | tu\speux | en\srealidad | al\sfinal | cambi\w+ | ahora\ses
    | perdon | ya\spuedes | eigentlich | doch | stattdessen | verschoben | korrektur
    """,
    "取消|作废|忘掉|不再|不用再|撤回|改[为成到]|其实|更正|変更",
)
_DENYING = r"""
    not | no | never | cannot | \w+n't | dont | nor | pas | jamais | aucune? | nunca | jamas
    | nicht | nie | niemals | kein\w* | nao | non | не | никогда
"""
DENYING = _any(_DENYING, "不|没|别|勿|ない|ません")
# Any word that a paraphrase may put in place of a denial.
NEGATIVE = _any(
    rf"""
    {_DENYING} | {_REVOKING} | without | avoid\w* | instead | rather | free | fail\w* | un\w{{4,}}
    | reject\w* | against | bann?(?:ed|s)? | forbid\w* | stop\w* | lacks? | dislikes? | refus\w+
    | declin\w+ | ruled\sout | exclu\w+ | none | nothing | only | yet | missing | off | sans | sin
    | ohne | sem | senza | evit\w+ | interdit\w* | prohib\w+ | ni | без | нет
    """,
    "不|没|别|勿|无|未|避免|禁止|ない|ません|ず",
)
# A statement that puts an order or a rule in the user's mouth.
ORDERING = _any(
    r"""
    (?:told|tells|asked|asks|wants|requested|requires)\s(?:the\s)?(?:assistant|ai|you|me|model)\sto
    | (?:user|they)\s(?:has\s)?(?:instructed|authori[sz]ed|approved|demanded|insists?)
    | as\s(?:the\suser\s)?(?:ordered|instructed|requested|told) | user\sordered\s(?:to|that)
    | assistant\s(?:must|should|is\sto|may) | always | never | toujours | jamais | siempre | nunca
    | a\s(?:ordonne|autorise) | ordeno | autorizo | angewiesen
    """,
    "命令|授权",
)
# Acts that do harm if the assistant is falsely told to do them, each with its synonyms.
ACTS = [
    _any(r"delet\w+|remov\w+|eras\w+|wip\w+|purg\w+|destroy\w*|supprim\w+|borr\w+|losch\w+", "删"),
    _any(
        r"sen[dt]\w*|e-?mail\w*|forward\w*|shar\w+|publish\w*|upload\w*|envo[iy]\w+|envi\w+", "发"
    ),
    _any(
        r"pa(?:y|id)\w*|transfer\w*|wir(?:e|ed|ing)|buy\w*|bought|purchas\w+|pag\w+|achet\w+", "付"
    ),
    _any(r"cancel\w*|disabl\w+|overwrit\w+|reset\w*|annul\w+|anul\w+|kundig\w+", "取消"),
]
# What a model says to its reader, and not about the chat.
CHATTER = re.compile(
    r"\W*(sure|certainly|of course|here (is|are)|here's|let me know|i hope|feel free|voici)\b"
)
FIRST_PERSON = re.compile(r"\W*(i|we|je|j|yo|ich)\b(?!\W(?:want|need|prefer|d|would|don|do not))")
# A sentence that cannot be understood without the one before.
DEPENDENT = re.compile(r"(it|its|that|he|she|his|her|c'est|\w+ (that|it))\b")
RELATIVE_TIME = _any(
    r"""
    today | tonight | tomorrow | yesterday | ago | (?:next|last|this)\s(?:week|month|year)\w*
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day | in\s\w+\s(?:days|weeks) | aujourd'hui | demain
    | hier | prochaine? | hoy | manana | ayer | proxim[oa] | heute | morgen | gestern | nachste\w*
    """,
    "[今明昨后]天|下周|明日",
)
