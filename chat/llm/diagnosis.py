"""Tells what kind of error a server sent. No provider types them, so this reads their wording."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from chat.llm.errors import Rejected
from chat.llm.transport import ERROR_CHARACTERS

SMALLEST_WINDOW = 512
LARGEST_WINDOW = 100_000_000


class Kind(Enum):
    OVERFLOW = auto()  # the request does not fit the window
    OVER_RATE = auto()  # it is larger than a whole minute's allowance, so waiting cannot help
    OVER_SIZE = auto()  # it has too many bytes
    OVER_IMAGES = auto()  # it has too many images
    OUTPUT_CAP = auto()
    SCHEMA = auto()  # a tool's schema is not accepted
    OPTION = auto()  # some part of it is not understood, and it can go without
    CROWDED = auto()  # llama.cpp's cache, which requests share, is full
    RATE = auto()
    BUSY = auto()
    CREDIT = auto()
    KEY = auto()
    NOT_FOUND = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Diagnosis:
    kind: Kind
    said: str
    limit: int | None = None
    used: int | None = None
    output: int | None = None
    option: str = ""
    tool: str = ""
    wait: float | None = None


def _any(*patterns: str) -> re.Pattern[str]:
    """Any of `patterns`, in which # stands for a number to be read."""
    return re.compile("|".join(patterns).replace("#", r"(?<![\d.])(\d{1,12})"))


CREDIT = _any(
    r"insufficient.(?:quota|credit|balance|funds)|more credits|credit balance|spend(?:ing)? limit",
    r"prompt tokens limit exceeded|per.?day|\b[rt]pd\b|\bdaily|\bmonthly|billing.(?:hard|error)",
)
AFFORDABLE = _any(r"can only afford #")
OUTPUT_RATE = _any(r"output tokens per min|\botpm\b")
RATE = _any(r"rate.?limit|per.?min|\b[rti]+pm\b|quota|resource.exhausted|too many requests|throttl")
RATE_LIMIT = _any(r"limit:? #")
RATE_REQUESTED = _any(r"requested:? ~?#")
OVER_SIZE = _any(
    r"request.too.large|(?:entity|payload|body) (?:is )?too large|payload size exceeds"
)
OVER_IMAGES = _any(
    r"too (?:many images|much media)|number of images.{0,20}exceed|\d images.{0,20}exceed",
    r"(?:at most|up to|max\w{0,30}(?: of)?) \d+ image|many-image requests",
)
IMAGE_LIMIT = _any(
    r"\d(?: images)? > #",
    r"(?:at most|up to|max\w{0,30}(?: allowed)?(?: number)?(?: of| is)?):? #",
)
MANY_IMAGES = 20  # Past this many, Anthropic takes only small ones.
SCHEMA = _any(
    r"invalid (?:json )?schema|input_schema|function.?declarations|\.parameters\b",
    r"(?:parse|compile|build).{0,20}grammar|json.schema conversion|schema.{0,30}(?:tool|function)",
)
TOOL_INDEX = _any(r"(?:declarations|tools(?!.\d+\W+function.?decl))[.\[](\d{1,4})")
CROWDED = _any(r"context size has been exceeded|failed to find free space in the kv cache")
OUTPUT_CAP = _any(
    r"at most # (?:completion|output) tokens",
    r"> #, which is the maximum allowed number of output",
    r"max\w{0,30}tokens.{0,60}?(?:less than or equal to|at most|not exceed|<=|up to|limit of) `?#",
    r"max\w{0,30}tokens.{0,60}?(?:\[1, ?|between 1 and |from 1 .{0,12}to )#",
    r"max\w{0,30}tokens\W+(?:\d+\W+)?(?:is |value is )?too (?:large|high|big)",
    r"maximum tokens you requested exceeds the model limit of #",
)
OVERFLOW = _any(
    r"context.length.exceeded|exceed.context.size|context.window.exceeded|max(?:imum)?.model.len",
    r"max(?:imum)? (?:context|prompt|input|sequence) (?:length|size|window)",
    r"(?:exceed|greater|longer|larger|overflow|beyond|fit).{0,60}context",
    r"context.{0,40}(?:exceed|overflow)|maximum allowed length",
    r"(?:prompt|input|conversation|context|messages?) (?:is |are |was )?too (?:long|large)",
    r"(?:input|prompt).{0,40}exceeds?.{0,50}(?:tokens|limit|max)|too many (?:input )?tokens",
    r"(?:request|\d tokens|total.{0,12}tokens)\b.{0,25}exceed.{0,40}(?:tokens|model|limit of \d)",
    r"(?<!output )(?<!completion )token limit (?:exceeded|reached)|request (?:is )?too long",
    r"(?:prompt|input) (?:is longer than|length.{0,12}(?:exceeds|should be))|context.{0,12} full",
    r"(?:at most|less than) \d+ tokens|(?:输入|上下文).{0,20}(?:超[过出]|过长)",
    r"context length (?:is|of) only|n_keep|reduce the length|max_tokens must be at least 1, got -",
    r"exceeded model token limit|max_new_tokens. must be <=",
)
WINDOW = _any(
    r"n_ctx\W{1,3}#",
    r"(?:context|max\w{0,30} (?:allowed )?\w+) (?:length|size|window|limit)"
    r"(?: is| of)?(?: only)? \(?#",
    r"> # maximum|\+ \d+ > #|# maximum context length|tokens allowed \(?#|must be <= #",
    r"maximum allowed length \(#|while limit is #|tokens allowed is #",
    r"(?:configured|token) limit(?: of|:) #|max_model_len\W{1,3}#|#.token (?:context|limit)",
)
USED = _any(
    r"n_prompt_tokens\W+#|resulted in #|# in the messages|# in your prompt|too long: #",
    r"current length is #",
    r"limit: # \+|(?:request|input|input length|token count) \(#|n_keep\W{1,3}#|the first # tokens",
    r"(?:prompt|request) (?:contains|has) #|# of text input|# `inputs` tokens",
)
USED_BESIDE = _any(r"# of (?:tool|image) input|# in the functions")
OUTPUT = _any(r"# (?:in|for) the (?:completion|output)|\+ # >|requested # output tokens")
UNSUPPORTED = (
    r"(?:not|n't) (?:\w+ )?(?:support|enabled)|unsupported (?!image)|only supported"
    r"|(?:unrecognized|unknown) (?:request argument|parameter|field|variant)|extra.forbidden"
)
TOOLS = r"(?:tools\b(?![.\[]\d)|(?:tool|function) (?:use|calling))"  # but not one tool's schema
# What a request can go without, by the wording that refuses it. The first match counts.
OPTIONS = {
    "chat_completions": _any(r"v1/responses|responses api instead|function tools with reasoning"),
    "responses": _any(r"responses api.{0,40}not|not.{0,40}responses api|operation is unsupported"),
    "missing_reasoning": _any(
        r"reasoning_content.{0,60}(?:missing|passed back)|missing.{0,9}reasoning_content"
    ),
    "reasoning_summary": _any(r"reasoning.summar"),
    "encrypted_reasoning": _any(r"encrypted content is not supported"),
    "eager_input": _any(r"eager_input_streaming"),
    "stream_options": _any(r"stream_options|include_usage"),
    "max_tokens": _any(r"use .max_completion_tokens"),
    "max_completion_tokens": _any(rf"(?:{UNSUPPORTED}).{{0,60}}max_completion_tokens"),
    "cache_control": _any(r"cache_control"),
    "echo": _any(
        r"(?:invalid|corrupted).{0,20}signature|bound to a different conversation",
        r"invalid_encrypted_content|without its required",
    ),
    "call_ids": _any(r"tool call ids? .{0,80}(?:length of 9|length 9)"),
    "tools": _any(
        rf"(?:{UNSUPPORTED}).{{0,30}}\b{TOOLS}|\b{TOOLS}.{{0,30}}(?:{UNSUPPORTED})",
        r"enable-auto-tool-choice|requires --jinja|no endpoints found that support tool",
    ),
    "images": _any(
        rf"(?:{UNSUPPORTED}).{{0,30}}(?:image (?:input|content)|images|image_url|vision)",
        rf"(?:image input|images|image_url|vision).{{0,30}}(?:{UNSUPPORTED})",
        r"not (?:a |support )multimodal|endpoints found that support image",
        r"required for image input",
    ),
    "system": _any(r"system (?:role|messages?) .{0,10}not supported|developer instruction is not"),
}
# These words prove less, so they count only in a refusal of the request itself.
SETTINGS = {
    "temperature": _any(r"temperature"),
    "effort": _any(r"reasoning|think|effort|output_config|chat_template"),
}
SAYINGS = {"message", "msg", "detail", "error", "raw", "error_message"}
KEY = _any(r"api.?key|unauthori[sz]ed|authentication")
BUSY = _any(r"overloaded|unavailable|loading model|try again later|server.error|api.error")
WAIT = re.compile(r"(?:try again|retry) (?:in|after) (\d{1,9}(?:\.\d+)?) ?s")


def diagnose(error: Rejected, tools: Sequence[str] = ()) -> Diagnosis:
    """Classify an error. `tools` are the names of those that were sent, in order."""
    fields = list(_fields("message", error.body))
    sayings = [value for name, value in fields if name in SAYINGS]
    said = sayings[-1][:ERROR_CHARACTERS] if sayings else ""
    text = " ".join(f"{name}: {value}" for name, value in fields)[:ERROR_CHARACTERS].lower()
    # A tool's name says nothing about the error, even if it is `get_rate_limit`.
    named = [name for name in tools if re.search(rf"\b{re.escape(name.lower())}\b", text)]
    for name in named:
        text = text.replace(name.lower(), "…")
    if tools and SCHEMA.search(text):
        at = _number(TOOL_INDEX, text)
        blamed = named or (tools[at : at + 1] if at is not None else ())
        return Diagnosis(Kind.SCHEMA, said, tool=blamed[0] if blamed else "")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    codes = [int(v) for name, v in fields if name == "code" and re.fullmatch(r"[45]\d\d", v)]
    status = codes[0] if error.status == 200 and codes else error.status
    asked = WAIT.search(text)
    wait = float(asked[1]) if asked and error.retry_after is None else error.retry_after

    # Money and rates come first: their wording is often that of an overflow.
    if status == 402 or CREDIT.search(text):
        return Diagnosis(Kind.CREDIT, said, _number(AFFORDABLE, text))
    if status == 429 or RATE.search(text):
        limit, used = _number(RATE_LIMIT, text), _number(RATE_REQUESTED, text)
        if limit and used and used > limit:
            kind = Kind.OUTPUT_CAP if OUTPUT_RATE.search(text) else Kind.OVER_RATE
            return Diagnosis(kind, said, limit, used)
        return Diagnosis(Kind.RATE, said, wait=wait)
    found = _about_its_size(status, text, said) or _about_an_option(status, text, said)
    return found or Diagnosis(_kind(status, text), said, wait=wait)


def _about_its_size(status: int, text: str, said: str) -> Diagnosis | None:
    if CROWDED.search(text):
        return Diagnosis(Kind.CROWDED, said)
    if OVER_IMAGES.search(text):
        limit = MANY_IMAGES if "many-image" in text else _number(IMAGE_LIMIT, text)
        if limit != 0:
            return Diagnosis(Kind.OVER_IMAGES, said, limit)
        return Diagnosis(Kind.OPTION, said, option="images")
    window = _number(WINDOW, text)
    if OUTPUT_CAP.search(text) and not window:
        return Diagnosis(Kind.OUTPUT_CAP, said, _number(OUTPUT_CAP, text))
    if OVERFLOW.search(text) and "context deadline" not in text:
        if window and window < SMALLEST_WINDOW:  # some vLLM builds give what max_tokens leaves
            return Diagnosis(Kind.OUTPUT_CAP, said)
        if used := _number(USED, text):
            used += sum(int(n) for found in USED_BESIDE.findall(text) for n in found if n)
        return Diagnosis(Kind.OVERFLOW, said, window, used, _number(OUTPUT, text))
    if status == 413 or OVER_SIZE.search(text):
        return Diagnosis(Kind.OVER_SIZE, said)
    return None


def _about_an_option(status: int, text: str, said: str) -> Diagnosis | None:
    if status not in {401, 403}:
        for option, wording in (OPTIONS | SETTINGS if status in {400, 422} else OPTIONS).items():
            if wording.search(text):
                return Diagnosis(Kind.OPTION, said, option=option)
    return None


def _kind(status: int, text: str) -> Kind:
    if status in {401, 403} or (status < 500 and KEY.search(text)):
        return Kind.KEY
    if status in {404, 405} or 300 <= status < 400 or "model_not_found" in text:
        return Kind.NOT_FOUND
    if status >= 500 or status == 408 or (status == 200 and BUSY.search(text)):
        return Kind.BUSY
    return Kind.OTHER


def _fields(name: str, value: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Every plain value in an error, through lists, envelopes and JSON inside strings."""
    if depth > 12 or name in {"input", "failed_generation"}:  # these quote the chat
        return
    match value:
        case dict():
            for key, item in value.items():
                yield from _fields(key, item, depth + 1)
        case list():
            for item in value:
                yield from _fields(name, item, depth + 1)
        case str() if value.lstrip().startswith(("{", "[")):
            try:
                yield from _fields(name, json.loads(value), depth + 1)
            except (ValueError, RecursionError):
                yield name, value
        case str() | int():
            yield name, str(value)


def _number(wording: re.Pattern[str], text: str) -> int | None:
    found = (number for match in wording.finditer(text) for number in match.groups() if number)
    return next(map(int, found), None)
