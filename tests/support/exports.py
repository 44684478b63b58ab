"""Small exports in each app's shape, and ways to import and read them."""

import io
import json
import zipfile

from chat.transfer.importing import Import

NOON = 1_710_504_000  # 2024-03-15T12:00:00Z


def bring(user, data, **options):
    """The chats that `data` gave, and the report."""
    if not isinstance(data, bytes):
        data = json.dumps(data).encode()
    run = Import(user, io.BytesIO(data), **options)
    return [chat for chat in run.chats() if chat], run.report


def bring_one(user, data):
    (chat,), report = bring(user, data)
    assert not report.faults
    return chat


def texts(chat):
    return [message.text for message in chat.branch()]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data if isinstance(data, bytes) else json.dumps(data))
    return stream.getvalue()


def plain(*said, title="Bread"):
    """Strings alternate between the user and the assistant. Anything else goes in as it is."""
    roles = ["user", "assistant"]
    messages = [
        {"role": roles[n % 2], "content": each} if isinstance(each, str) else each
        for n, each in enumerate(said)
    ]
    return {"title": title, "messages": messages}


def asking(*ids, said=None, name="weigh", arguments='{"item": "flour"}'):
    function = {"name": name, "arguments": arguments}
    calls = [{"id": id, "type": "function", "function": function} for id in ids]
    return {"role": "assistant", "content": said, "tool_calls": calls}


def result(id, text):
    return {"role": "tool", "tool_call_id": id, "content": text}


def node(parent, role, content, *, name=None, recipient="all", **metadata):
    if isinstance(content, str):
        content = {"content_type": "text", "parts": [content]}
    message = {
        "author": {"role": role, "name": name},
        "create_time": NOON,
        "content": content,
        "recipient": recipient,
        "metadata": metadata,
    }
    return {"parent": parent, "message": message}


def chatgpt(id="c1", current=None, **nodes):
    mapping = {"root": {"parent": None, "message": None}, **nodes}
    return {"id": id, "title": "Bread", "mapping": mapping, "current_node": current}


def chatgpt_line(*said, id="c1"):
    roles = ["user", "assistant"]
    nodes = {
        f"m{n}": node(f"m{n - 1}" if n else "root", roles[n % 2], text)
        for n, text in enumerate(said)
    }
    return chatgpt(id, **nodes)


def claude(*messages, **fields):
    return {"uuid": "c2", "name": "Bread", "chat_messages": list(messages), **fields}


def claude_message(uuid, sender, *blocks, **fields):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    dated = {"uuid": uuid, "sender": sender, "created_at": "2024-03-15T12:00:00.000000Z"}
    return {**dated, "text": "", "content": content, **fields}
