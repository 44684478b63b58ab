from django.urls import reverse

from tests.support.talking import ask


def test_the_browser_keeps_no_copy_of_a_chats_words(client, chat, model):
    reply = ask(chat, "The gate code is 4417.")
    for url in (chat.get_absolute_url(), reverse("receipt", args=[reply.pk])):
        response = client.get(url)
        assert "4417" in response.text
        assert "no-store" in response["Cache-Control"]
