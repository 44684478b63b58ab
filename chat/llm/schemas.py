"""Rewrites of a tool's JSON Schema, for providers that take only a part of the standard.

They only ever loosen a schema. The tool's server still checks the arguments against its own.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from chat.llm.values import ToolSchema

COMBINATORS = ("anyOf", "oneOf", "allOf")
PLAIN_KEYWORDS = ("type", "description", "enum")
# Inlining references can multiply a schema's size, so its depth and its fields are limited.
DEEPEST, MOST_NESTED = 5, 100


def with_object_root(tool: ToolSchema) -> ToolSchema:
    """Merge the alternatives at the top of a schema, which OpenAI and Anthropic refuse."""
    root = tool.parameters
    refused = root.keys() & {*COMBINATORS, "enum", "not"}
    if not refused:
        return tool
    properties: dict[str, Any] = {}
    required = [*_list(root.get("required"))]
    for keyword in COMBINATORS:
        for branch in (_resolved(each, root) for each in _list(root.get(keyword))):
            for name, schema in _object(branch.get("properties")).items():
                known = properties.setdefault(name, schema)
                properties[name] = schema if known == schema else {"anyOf": [known, schema]}
            if keyword == "allOf":
                required += [name for name in _list(branch.get("required")) if name not in required]
    merged = {keyword: value for keyword, value in root.items() if keyword not in refused}
    merged |= {"type": "object", "properties": properties | _object(root.get("properties"))}
    return replace(tool, parameters=merged | ({"required": required} if required else {}))


def simplified(tool: ToolSchema) -> ToolSchema:
    """Keep only the names, types, descriptions and choices, which every provider understands."""
    root = with_object_root(tool).parameters
    left = MOST_NESTED

    def plain(schema: object, depth: int) -> dict[str, Any]:
        nonlocal left
        node = _resolved(schema, root)
        if branches := _list(node.get("anyOf") or node.get("oneOf")):
            others = [each for each in branches if _object(each).get("type") != "null"]
            node = (_resolved(others[0], root) if len(others) == 1 else {}) | node
        kept = {keyword: node[keyword] for keyword in PLAIN_KEYWORDS if keyword in node}
        if isinstance(types := kept.get("type"), list):
            kept["type"] = next((each for each in types if each != "null"), "string")
        deeper = depth < DEEPEST and left > 0
        if kept.get("type") == "array":
            kept["items"] = plain(node.get("items"), depth + 1) if deeper else {}
        if kept.get("type") == "object":
            fields = _object(node.get("properties")) if deeper else {}
            left -= len(fields) if depth else 0
            kept["properties"] = {name: plain(each, depth + 1) for name, each in fields.items()}
            required = _list(node.get("required"))
            kept["required"] = [name for name in fields if name in required]
        return kept

    return replace(tool, parameters=plain(root, 0))


def _resolved(schema: object, root: Mapping[str, Any]) -> dict[str, Any]:
    """A schema with the definition that it refers to, if that is in the same document."""
    node, target = _object(schema), dict(root)
    if not str(reference := node.get("$ref")).startswith("#/"):
        return node
    for name in str(reference).split("/")[1:]:
        target = _object(target.get(name))
    return target | node


def _object(value: object) -> dict[str, Any]:
    return dict(value) if isinstance(value, Mapping) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
