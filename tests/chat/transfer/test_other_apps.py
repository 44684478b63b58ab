import html
import json

from tests.support.exports import (
    NOON,
    bring,
    bring_one,
    chatgpt,
    claude,
    claude_message,
    node,
    texts,
    zipped,
)


def calls(chat):
    return list(chat.tool_calls.values_list("name", "arguments", "sent", "status"))


def test_chatgpt_branches_arrive_with_the_current_one_shown(owner):
    export = chatgpt(
        current="a1",
        q=node("root", "user", "Which flour?"),
        a1=node("q", "assistant", "Rye.", model_slug="gpt-4o"),
        a2=node("q", "assistant", "Spelt."),
    )
    chat = bring_one(owner, export)
    reply = chat.branch().last()
    assert (reply.text, reply.model_name, reply.created_at.timestamp()) == ("Rye.", "gpt-4o", NOON)
    assert [version.text for version in reply.versions()] == ["Rye.", "Spelt."]


def test_chatgpt_custom_instructions_are_kept_and_hidden_messages_are_reported(owner):
    custom = {"content_type": "user_editable_context", "user_instructions": "Use grams."}
    hidden = {"is_visually_hidden_from_conversation": True}
    export = chatgpt(
        blank=node("root", "system", "", **hidden),
        custom=node("blank", "user", custom, **hidden),
        context=node("custom", "system", "The user is on a phone.", **hidden),
        q=node("context", "user", "Hello"),
    )
    (chat,), report = bring(owner, export)
    assert (chat.instructions, texts(chat)) == ("Use grams.", ["Hello"])
    assert report.skipped == {"hidden": 1}


def test_chatgpt_thoughts_tools_and_text_make_one_reply(owner):
    thoughts = {"content_type": "thoughts", "thoughts": [{"summary": "Sum", "content": "Add up."}]}
    page = {"content_type": "tether_quote", "title": "Rye", "url": "https://a.test", "text": "Dark"}
    export = chatgpt(
        q=node("root", "user", "How much?"),
        a=node("q", "assistant", thoughts),
        b=node("a", "assistant", {"content_type": "reasoning_recap", "content": "Thought for 2s"}),
        c=node("b", "assistant", {"content_type": "code", "text": "2+3"}, recipient="python"),
        d=node("c", "tool", {"content_type": "execution_output", "text": "5"}, name="python"),
        e=node("d", "assistant", '{"q": "rye"}', recipient="web.run"),
        f=node(
            "e", "tool", {"content_type": "tether_browsing_display", "result": "1 hit"}, name="web"
        ),
        g=node("f", "tool", page, name="web"),
        h=node("g", "assistant", "Five."),
    )
    chat = bring_one(owner, export)
    assert (texts(chat), chat.branch().last().reasoning) == (["How much?", "Five."], "Add up.")
    assert calls(chat) == [
        ("python", '{"code": "2+3"}', "5", "done"),
        ("web_run", '{"q": "rye"}', "1 hit\n\nRye\nhttps://a.test\nDark", "done"),
    ]


def test_chatgpt_citation_marks_become_links_or_words(owner):
    cite, city = "\ue200cite\ue202turn0search1\ue201", '\ue200entity\ue202["city","Lyon"]\ue201'
    references = [{"matched_text": cite, "alt": "([Mill](https://a.test))"}]
    text = f"\ue203From {city}.\ue204 {cite}【3†source】"
    export = chatgpt(a=node("root", "assistant", text, content_references=references))
    assert texts(bring_one(owner, export)) == ["From Lyon. ([Mill](https://a.test))"]


def test_chatgpt_files_come_from_the_zip_or_are_named(owner):
    parts = [
        {"content_type": "image_asset_pointer", "asset_pointer": "file-service://file-Gone"},
        {"content_type": "audio_transcription", "text": "Look"},
        {"content_type": "hologram"},
    ]
    files = [{"id": "file-Here", "name": "list.txt"}, {"id": "file-Gone", "name": "loaf.png"}]
    content = {"content_type": "multimodal_text", "parts": parts}
    export = [chatgpt(q=node("root", "user", content, attachments=files))]
    (chat,), report = bring(
        owner, zipped({"conversations.json": export, "file-Here-x.txt": b"Rye"})
    )
    assert texts(chat) == ["[Not in the export: loaf.png]\n\nLook"]
    assert list(chat.attachments.values_list("file__name", "file__text")) == [("list.txt", "Rye")]
    assert report.skipped == {"missing_file": 1, "unknown_content": 1}


def test_parents_in_a_circle_and_unknown_shapes_are_reported(owner):
    circle = chatgpt(a=node("b", "user", "One"), b=node("a", "assistant", "Two"))
    chats, report = bring(owner, [circle, chatgpt(a={"message": {"author": 1}}), {"name": "x"}])
    assert not chats
    causes = ["in a circle", "not those of a known export", "has no “messages”"]
    assert all(cause in fault for cause, fault in zip(causes, report.faults, strict=True))


def test_claude_blocks_become_reasoning_rounds_and_text(owner):
    reply = claude_message(
        "a",
        "assistant",
        {"type": "thinking", "thinking": "Look it up."},
        "Searching.",
        {"type": "tool_use", "name": "web_search", "input": {"q": "rye"}},
        {"type": "tool_result", "content": [{"type": "text", "text": "Down"}], "is_error": True},
        {"type": "token_budget"},
        "No luck.",
        text="This block is not supported on your current device yet.",
    )
    (chat,), report = bring(owner, claude(claude_message("q", "human", text="Rye?"), reply))
    assert (texts(chat), chat.branch().last().reasoning) == (["Rye?", "No luck."], "Look it up.")
    assert calls(chat) == [("web_search", '{"q": "rye"}', "Down", "failed")]
    assert (chat.tool_calls.get().said, report.skipped) == ("Searching.", {})


def test_claude_branches_and_extracted_text_arrive(owner):
    root = "00000000-0000-4000-8000-000000000000"
    pdf = {"file_name": "recipe.pdf", "extracted_content": "500 g of rye"}
    export = claude(
        claude_message("q1", "human", "First try", parent_message_uuid=root),
        claude_message("a1", "assistant", "One", parent_message_uuid="q1"),
        claude_message("q2", "human", "Edited", parent_message_uuid=root, attachments=[pdf]),
        claude_message("a2", "assistant", "Two", parent_message_uuid="q2"),
    )
    chat = bring_one(owner, export)
    assert (texts(chat), chat.messages.count()) == (["Edited", "Two"], 4)
    file = chat.attachments.get().file
    assert (file.name, file.text) == ("recipe.pdf.txt", "500 g of rye")


def test_a_chat_with_no_text_is_reported(owner):
    chats, report = bring(owner, claude(claude_message("q", "human", "")))
    assert (chats, report.skipped) == ([], {"empty_message": 1, "empty_chat": 1})


def open_webui(**reply):
    file = {"name": "list.txt", "file": {"data": {"content": "Rye"}}}
    messages = {
        "q": {"parentId": None, "role": "user", "content": "Time?", "files": [file]},
        "a": {"parentId": "q", "role": "assistant", "timestamp": NOON, **reply},
        "b": {"parentId": "q", "role": "assistant", "content": "Another version"},
    }
    chat = {"params": {"system": "Be brief."}, "history": {"messages": messages, "currentId": "a"}}
    return [{"id": "c3", "title": "Clock", "archived": True, "chat": chat}]


def test_open_webui_thoughts_and_tools_are_taken_out_of_the_text(owner):
    arguments = html.escape(json.dumps('{"zone": "UTC"}'))
    content = (
        '<details type="reasoning" done="true">\n<summary>Hm</summary>\n&gt; Ask.\n</details>\n'
        f'<details type="tool_calls" done="true" id="1" name="clock" arguments="{arguments}" '
        'result="&quot;12:00&quot;">\n<summary>Tool Executed</summary>\n</details>\nNoon.'
    )
    chat = bring_one(owner, open_webui(content=content))
    assert (chat.title, chat.instructions, chat.archived) == ("Clock", "Be brief.", True)
    assert (texts(chat), chat.branch().last().reasoning) == (["Time?", "Noon."], "Ask.")
    assert calls(chat) == [("clock", '{"zone": "UTC"}', "12:00", "done")]
    assert (chat.messages.count(), chat.attachments.get().file.text) == (3, "Rye")


def test_open_webui_output_items_are_read(owner):
    output = [
        {"type": "function_call", "call_id": "1", "name": "clock", "arguments": "{}"},
        {
            "type": "function_call_output",
            "call_id": "1",
            "output": [{"type": "input_text", "text": "12:00"}],
        },
        {"type": "message", "content": [{"type": "output_text", "text": "Noon."}]},
    ]
    chat = bring_one(owner, open_webui(content="", output=output))
    assert (texts(chat), calls(chat)) == (["Time?", "Noon."], [("clock", "{}", "12:00", "done")])


def test_a_deep_research_report_is_the_reply(owner):
    written = {"content": {"content_type": "text", "parts": ["# Ovens\n\nClay holds heat best."]}}
    widget = {"widget_state": json.dumps({"status": "completed", "report_message": written})}
    export = chatgpt(
        q=node("root", "user", "Research ovens"),
        call=node("q", "assistant", "{}", recipient="api_tool.call_tool"),
        result=node("call", "tool", "{}", name="api_tool.call_tool", chatgpt_sdk=widget),
        end=node("result", "assistant", ""),
    )
    assert texts(bring_one(owner, export)) == ["Research ovens", "# Ovens\n\nClay holds heat best."]
