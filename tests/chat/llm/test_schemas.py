"""A tool's schema that a provider refuses is adapted, or that tool alone is left out."""

import json

import pytest

from chat.llm import schemas
from chat.llm.values import ToolSchema
from tests.scripted import habits

TEXT = {"type": "string"}


def tool(name, **properties):
    return ToolSchema(name, "", {"type": "object", "properties": properties})


def names(request):
    return [each.get("function", each)["name"] for each in request.tools]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_alternatives_at_the_top_are_merged_before_they_are_refused(model, ask, provider):
    model.habits.append(habits.refuses_schemas_with("oneOf"))
    parameters = {
        "oneOf": [{"properties": {"id": TEXT}, "required": ["id"]}, {"$ref": "#/$defs/named"}],
        "$defs": {"named": {"properties": {"name": TEXT}}},
    }
    ask(tools=(ToolSchema("find", "", parameters),), provider=provider)
    ((sent,),) = (request.tools for request in model.requests)
    schema = sent.get("parameters") or sent["input_schema"]
    assert (schema["type"], schema["properties"]) == ("object", {"id": TEXT, "name": TEXT})
    assert "required" not in schema


def test_bounds_that_a_grammar_cannot_hold_are_dropped(model, ask):
    model.habits.append(habits.small_grammar)
    tools = (tool("note", lines={"type": "array", "items": TEXT | {"maxLength": 9999}}),)
    assert not ask(tools=tools)[-1].left_out
    sent = model.requests[-1].tools[0]["function"]["parameters"]
    assert sent["properties"] == {"lines": {"type": "array", "items": TEXT}}


@pytest.mark.parametrize("provider", ["compatible", "openai", "anthropic"])
@pytest.mark.parametrize("name", ["get_daily_forecast", "rate_limit", "daily"])
def test_a_tool_that_stays_refused_is_left_out_alone(model, ask, provider, name):
    model.habits.append(habits.refuses_schemas_with("odd"))
    bounded = tool("look", at=TEXT | {"maxLength": 9})
    finished = ask(tools=(bounded, tool(name, odd=TEXT)), provider=provider)[-1]
    assert list(finished.left_out) == [f"tool {name}"]
    assert names(model.requests[-1]) == ["look"]
    assert "maxLength" in json.dumps(model.requests[-1].tools)


def test_where_the_server_names_no_tool_the_largest_goes(model, ask):
    model.habits.append(habits.refuses("failed to parse grammar", lambda r: len(r.tools) > 2))
    ask(tools=(tool("a"), tool("b", x=TEXT, y=TEXT), tool("c", x=TEXT)))
    assert names(model.requests[-1]) == ["a", "c"]


def test_a_schema_that_refers_to_itself_is_simplified_to_a_bounded_size():
    node = {"type": "object", "properties": {str(n): {"$ref": "#/$defs/n"} for n in range(30)}}
    optional = {"anyOf": [{"type": "integer"}, {"type": "null"}], "description": "How many"}
    root = {"type": "object", "properties": {"count": optional, "tree": node}, "$defs": {"n": node}}
    simple = schemas.simplified(ToolSchema("tree", "", root)).parameters
    assert simple["properties"]["count"] == {"type": "integer", "description": "How many"}
    assert len(json.dumps(simple)) < 10_000
