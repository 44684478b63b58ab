"""A chat goes on when its model refuses tools or images, and the user is told."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from chat import connections
from chat.actions import tools
from chat.llm import quirks
from chat.models import Conversation, LanguageModel, ToolServer
from tests.scripted import Reply, habits
from tests.support import samples
from tests.support.talking import ask


@pytest.fixture
def show(chat, model, attach):
    """Sends a message with some images, to a model that is taken to see them."""
    model.resize(16_384)
    LanguageModel.objects.filter(pk=connections.startup_model().pk).update(sees_images=True)
    shades = iter(range(256))

    def show(count=1):
        for _ in range(count):
            shade = next(shades)
            attach(f"{shade}.png", samples.image(color=(shade, 0, 0)))
        return ask(chat, "And this?")

    return show


def test_a_model_that_sees_no_images_is_remembered_for_a_day(client, chat, model, show):
    model.habits.append(habits.sees_no_images)
    assert show().text == "Noted."
    assert (
        "answered without them. It said: “image input" in client.get(chat.get_absolute_url()).text
    )

    quirks.forget()  # as in another process
    assert not connections.resolve(chat).sees_images
    assert "refused them: images" in client.get(reverse("models")).text
    yesterday = timezone.now() - timedelta(hours=25)
    LanguageModel.objects.update(refusals={"images": yesterday.isoformat()})
    assert connections.resolve(chat).sees_images


def test_one_odd_image_does_not_blind_the_model_for_everyone(chat, model, show):
    odd = habits.refuses(
        "Images like this are not supported", lambda r: r.images and "And" in r.text
    )
    model.habits.append(odd)
    assert "refused the images" in show().error
    assert connections.resolve(chat).sees_images


def test_a_model_that_refused_tools_is_offered_none(chat, model):
    model.takes_tools = False
    assert "refused the tools" in ask(chat, "Hello").error
    asked = len(model.requests)
    assert ask(chat, "Again").error == ""
    assert len(model.requests) == asked + 1


def test_a_tool_whose_schema_is_refused_is_left_out_with_a_notice(client, chat, model):
    listing = [
        {"name": name, "description": "", "parameters": {"type": "object", "description": name}}
        for name in ("add", "odd")
    ]
    server = ToolServer.objects.create(owner=chat.owner, name="Shop", command="x", tools=listing)
    tools.switch_on(chat, server)
    model.habits.append(habits.refuses_schemas_with("odd"))
    reply = ask(chat, "Hello")
    assert (reply.status, reply.text) == ("done", "Noted.")
    page = client.get(chat.get_absolute_url()).text
    assert "refused the tool shop__odd" in page
    assert "refused them: odd" in page

    asked = len(model.requests)
    ask(chat, "Again")
    (request,) = model.requests[asked:]
    assert "shop__add" in str(request.tools)


def test_reasoning_that_only_a_closing_tag_marks_is_not_the_answer(chat, model):
    model.script(Reply("Two and two.\n</think>\n\nIt is 4."))
    reply = ask(chat, "2 + 2?")
    assert (reply.reasoning, reply.text) == ("Two and two.\n", "It is 4.")
    ask(chat, "Thanks")
    assert "Two and two" not in model.requests[-1].text


def test_a_limit_on_images_removes_the_oldest_and_keeps_the_words(chat, model, show):
    model.habits.append(habits.takes_images(5))
    assert [show(2).status for _ in range(3)] == ["done"] * 3
    sent = model.requests[-1]
    assert [m["images"] for m in sent.messages if m["role"] == "user"] == [0, 1, 2]
    assert sent.text.count("And this?") == 3
    assert len(chat.markers().get().removed_files) == 3

    asked = len(model.requests)
    assert ask(chat, "Thanks").status == "done"
    assert len(model.requests) == asked + 1


def test_a_message_with_too_many_images_of_its_own_shortens_nothing(chat, model, show):
    model.habits.append(habits.takes_images(2))
    show()
    assert "supports up to 2 images" in show(3).error
    assert not chat.markers()
    assert ask(chat, "Never mind").status == "done"


def test_with_automatic_shortening_off_no_image_is_removed(chat, model, show):
    model.habits.append(habits.takes_images(1))
    Conversation.objects.update(shortens_itself=False)
    show()
    assert "Exclude some" in show().error
    assert not chat.markers()
