from chat import connections
from chat.actions import conversations
from tests.support.histories import history
from tests.support.talking import ask


def test_a_compaction_after_a_switch_of_model_names_the_switch(model, chat, client):
    model.resize(32_768)
    history(chat, 30)
    ask(chat, "Hello")
    models = connections.startup_model().connection.language_models
    conversations.switch_model(chat, models.create(name="small", window_override=4_096))
    ask(chat, "Go on")
    switch = chat.markers().last()
    assert "the model that you switched to" in client.get(f"/compactions/{switch.pk}/").text

    history(chat, 30)
    ask(chat, "And on")
    assert chat.markers().last().trigger == "send"
