"""Each kind of error, in several wordings and envelopes, gets the response that can cure it."""

import json

import pytest

from chat.llm import ModelError, TooLong
from chat.llm.values import Backoff, Call, ChatMessage, Image, ToolSchema
from tests.scripted import Error, Reply

TOOLS = (ToolSchema("look", "Looks.", {"type": "object"}),)
LLAMA = {"type": "exceed_context_size_error", "n_prompt_tokens": 3500, "n_ctx": 3072}


@pytest.mark.parametrize(
    ("body", "limit", "used"),
    [
        (
            "Maximum context length is 16,385 tokens. Your messages resulted in 17,002.",
            16385,
            17002,
        ),
        ("The input of 300000 tokens exceeds the configured limit of 272000 tokens", 272000, None),
        ("Prompt too long: 70001 tokens > 65536 maximum", 65536, 70001),
        ("input and max_tokens exceed context limit: 99500 + 1024 > 100000", 100000, 99500),
        ("Context length is only 8192; the prompt contains at least 7169 tokens", 8192, None),
        (
            "Maximum context length is 9000: 8000 of text input, 700 of tool input",
            9000,
            8700,
        ),
        ("Prompt has 40000 tokens: too many for a 32768 maximum context length", 32768, 40000),
        ("Input length (5000 tokens) exceeds the maximum allowed length (4096)", 4096, 5000),
        ("Input length 5000 exceeds the context size (4096 tokens)", 4096, None),
        ("Please reduce the length. Current length is 9000 while limit is 8192", 8192, 9000),
        ("Keeping the first 5100 tokens, but with a context length of only 4096", 4096, 5100),
        ("Your input exceeds the context window of this model", None, None),
        ("Input is too long for the requested model", None, None),
        ("The request is too long for this model", None, None),
        ("Token limit exceeded", None, None),
        ("The total number of tokens exceeds the model's limit", None, None),
        ("Request exceeds the maximum number of tokens", None, None),
        ("Your request has 5000 tokens, which exceeds the limit of 4096", None, 5000),
        ("This model supports at most 4096 tokens", None, None),
        ("Range of input length should be [1, 30720]", None, None),
        ("The context window is full", None, None),
        ("输入长度超过模型的最大长度", None, None),
        ({"error": {"message": "No.", "code": "context_length_exceeded"}}, None, None),
        ({"error": "Cannot truncate: n_keep (6000) >= n_ctx (4096)"}, 4096, 6000),
        ({"error": json.dumps({"error": LLAMA})}, 3072, 3500),
        ({"error": {"message": "Upstream", "metadata": {"raw": json.dumps(LLAMA)}}}, 3072, 3500),
        ([{"error": {"message": "Input token count exceeds the tokens allowed 9000"}}], 9000, None),
    ],
)
def test_an_overflow_asks_for_a_shorter_request(model, ask, body, limit, used):
    model.script(Error(400, body))
    with pytest.raises(TooLong) as error:
        ask()
    assert (error.value.limit, error.value.used, error.value.is_window) == (limit, used, True)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "body",
    [
        "Output token limit exceeded",
        "Your token has expired: its lifetime is exceeded",
        "tools[0].function.description is too long",
        "The request timed out: deadline exceeded",
    ],
)
def test_other_excesses_ask_for_no_shorter_request(model, ask, body):
    model.script(Error(400, body))
    with pytest.raises(ModelError) as error:
        ask()
    assert not isinstance(error.value, TooLong)


def test_ollamas_window_is_the_one_it_was_given(model, ask):
    model.script(Error(400, {"error": "the input length exceeds the context length"}))
    with pytest.raises(TooLong) as error:
        ask(provider="ollama")
    assert error.value.limit == 4096


@pytest.mark.parametrize(
    "stream",
    [
        f"data: {json.dumps({'error': LLAMA})}\n\n",
        f": working\n\nerror: {json.dumps(LLAMA)}\n\ndata: [DONE]\n\n",
        json.dumps({"error": LLAMA}),
        json.dumps({"message": "No room.", **LLAMA}),
        json.dumps([{"error": LLAMA}], indent=2),
        f"data: {json.dumps({'x_groq': {'error': json.dumps(LLAMA)}})}\r\n\r\n",
        f"data: {json.dumps({'error_type': 'bad', 'error_message': json.dumps(LLAMA)})}\n\n",
    ],
)
def test_an_error_inside_a_200_is_still_an_error(model, ask, stream):
    model.script(Error(200, stream.encode()))
    with pytest.raises(TooLong) as error:
        ask()
    assert error.value.limit == 3072


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (429, "Too large on tokens per min (TPM): Limit 6000, Requested 9000. Reduce the length."),
        (413, "Over the tokens per minute: Limit 6,000, Requested 9,000"),
        (413, b"<html><h1>413 Request Entity Too Large</h1></html>"),
    ],
)
def test_other_limits_never_pass_for_the_window(model, ask, status, body):
    model.script(Error(status, body))
    with pytest.raises(TooLong) as error:
        ask()
    assert not error.value.is_window


@pytest.mark.parametrize(
    ("status", "body", "lowered"),
    [
        (400, "max_tokens is too large. This model allows at most 500 completion tokens.", 500),
        (400, "`max_tokens` must be less than or equal to `600`, less than `context_window`", 600),
        (400, "The valid range of max_tokens is [1, 700]", 700),
        (400, "max_tokens is too high", 1024),
        (400, "Maximum context length is 2048 (9 in the messages, 2048 in the completion)", 512),
        (400, "Maximum context length is 12 tokens, and your request has 30 input tokens", 1024),
        (413, "Tokens per minute (TPM): Limit 6000, Requested 6048", 2000),
        (429, "Too large on output tokens per minute (OTPM): Limit 300, Requested 2048", 300),
        (402, "This needs more credits, or fewer max_tokens. You can only afford 919.", 919),
    ],
)
def test_the_reply_allowance_is_lowered_when_it_is_the_cause(model, ask, status, body, lowered):
    model.script(Error(status, body))
    ask(max_tokens=2048)
    assert [request.max_tokens for request in model.requests] == [2048, lowered]


def test_a_window_smaller_than_the_allowance_is_reported_with_the_reply(model, ask):
    assert ask(max_tokens=8192)[-1].window == 4096


def test_a_stated_output_cap_is_remembered(model, ask):
    model.script(Error(400, "This model gives at most 500 output tokens"))
    ask()
    ask()
    assert [request.max_tokens for request in model.requests] == [1024, 500, 500]


@pytest.mark.parametrize(
    ("error", "tries"),
    [
        (Error(400, "max_tokens is too high"), 4),
        (Error(429, "Slow down"), 5),
        (Error(400, "Unknown field: stream_options"), 2),
    ],
)
def test_tries_are_bounded(model, ask, error, tries):
    model.answer = error
    with pytest.raises(ModelError, match=error.body):
        ask()
    assert len(model.requests) == tries


@pytest.mark.parametrize(
    "error",
    [
        Error(429, "Rate limit of 30,000 input tokens a minute. Reduce the length of the prompt."),
        Error(429, "TPM: Limit 6000, Used 5900, Requested 200. Try again in 0.01s."),
        Error(429, "Wait.", retry_after=0.01),
        Error(529, "Overloaded"),
        Error(502, b"<html>Bad gateway</html>"),
        Error(500, "The context size has been exceeded"),
        Error(500, "context deadline exceeded"),
        Error(200, b'data: {"error": {"code": 503, "message": "Not now"}}\n\n'),
    ],
)
def test_a_busy_server_is_asked_again(model, ask, error):
    model.script(error)
    assert isinstance(ask()[0], Backoff)
    assert model.requests[0].body == model.requests[1].body


def test_a_shared_cache_that_stays_full_shortens_a_large_request(model, ask):
    model.answer = Error(500, "The context size has been exceeded")
    with pytest.raises(TooLong) as error:
        ask(ChatMessage("user", "word " * 2000))
    assert not error.value.is_window


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (Error(402, "More credits are needed, or fewer max_tokens"), "credit or quota"),
        (Error(429, {"error": {"code": "insufficient_quota"}}), "credit or quota"),
        (Error(429, "Too many tokens per day: Limit 100, Requested 900"), "credit or quota"),
        (Error(429, "Wait.", retry_after=86400), "rate limit"),
        (Error(400, "The API key is not valid"), "did not accept the API key"),
        (Error(404, "No model by that name"), "no such model"),
        (Error(200, b"<!doctype html>\n<p>Welcome</p>"), "ends in /v1"),
        (Error(200, b'data: {"choices": [7]}\n\n'), "unknown format"),
        (Error(200, b'data: {"choices": [{"delta": {"reasoning": [7]}}]}\n\n'), "unknown format"),
        (Error(200, b'data: {"choices": [{"delta": {"content": "Ha"}}]}\n\n'), "broke before"),
        (Error(402, "Fewer max_tokens: you can only afford 9"), "credit or quota"),
        (Error(401, "Incorrect key: sk-sec***cret. See your account."), "key: … See your account"),
        (Error(403, b"<style>p {}</style><h1>Blocked</h1>by R&amp;D"), "“Blocked by R&D”"),
        (Error(400, "tools.0.parameters: 'oneOf' is not supported"), "oneOf"),
        (Error(400, "Roles must alternate, sk-secret"), "It said: “Roles must alternate, …”"),
    ],
)
def test_what_no_retry_can_cure_is_told_at_once(model, ask, error, message):
    model.script(error)
    with pytest.raises(ModelError, match=message) as raised:
        ask(key="sk-secret")
    assert not isinstance(raised.value, TooLong)
    assert len(model.requests) == 1


def test_a_refused_option_is_left_out_from_then_on(model, ask):
    detail = {"detail": [{"loc": ["body", "stream_options"], "msg": "Not permitted"}]}
    model.script(Error(422, {"message": detail}), Error(400, "Use 'max_completion_tokens'."))
    ask()
    ask()
    assert len(model.requests) == 4
    assert set(model.requests[3].body) == {"model", "messages", "max_completion_tokens", "stream"}


def test_a_model_without_tools_is_told_of_earlier_calls_in_words(model, ask):
    call = Call("a", "look", "{}")
    model.takes_tools = False
    ask(
        ChatMessage("user", "Look"),
        ChatMessage("assistant", "", calls=(call,)),
        ChatMessage("tool", "A gull", answers=call),
        tools=TOOLS,
    )
    assert not model.requests[1].tools
    assert [m["role"] for m in model.requests[1].messages] == ["user", "assistant", "user"]
    assert "A gull" in model.requests[1].question


def test_a_model_without_sight_is_told_that_an_image_is_missing(model, ask):
    model.script(Error(500, "image input is not supported"))
    ask(ChatMessage("user", "And this?", images=(Image("image/png", b"png"),)))
    assert model.requests[1].messages[0]["images"] == 0
    assert "cannot see images" in model.requests[1].question


def test_a_template_without_a_system_role_still_gets_the_instructions(model, ask):
    model.script(Error(400, "System role not supported"))
    ask(ChatMessage("system", "Be brief."), ChatMessage("user", "Hello"))
    assert model.requests[1].body["messages"] == [{"role": "user", "content": "Be brief.\n\nHello"}]


@pytest.mark.parametrize(
    ("said", "limit"),
    [
        ("Too many images provided. This model supports up to 5 images", 5),
        ("Total number of images exceeds the maximum allowed of 8.", 8),
        ("Too much media: 0 document pages + 30 images > 25", 25),
        ("too many images and documents: 30 + 0 > 25", 25),
        ("At most 4 image(s) may be provided in one request.", 4),
        ("Request contains 30 images, exceeding the maximum of 10 allowed per request", 10),
        ("An image exceeds max allowed size for many-image requests: 2000 pixels", 20),
        ("Too many images", 15),
    ],
)
def test_a_limit_on_images_asks_for_fewer(model, ask, said, limit):
    model.window = 16_384
    model.script(Error(400, said))
    with pytest.raises(TooLong) as error:
        ask(ChatMessage("user", "Look", images=(Image("image/png", b"png"),) * 30))
    assert (error.value.images, error.value.is_window) == (limit, False)
    assert said in str(error.value)


def test_nothing_is_learned_from_a_request_that_failed_anyway(model, ask):
    model.script(Error(400, "Unknown field: stream_options"), Error(400, "No."))
    with pytest.raises(ModelError):
        ask()
    ask()
    assert "stream_options" in model.requests[-1].body


def test_an_endless_error_in_a_stream_is_quoted_from_its_start(model, ask):
    model.script(Reply("One", then=Error(400, f"Out of order: {'max' * 100_000}")))
    with pytest.raises(ModelError, match="Out of order: maxmax"):
        ask()
