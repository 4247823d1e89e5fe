"""The API's documentation: its schema as HTML, which needs no script and no other host."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

Schema = Mapping[str, Any]


def sections_of(schema: Schema) -> dict[str, str]:
    """What fills the gaps in `reference.html`."""
    routes = [
        (f"{method.upper()} {path}", operation)
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    contents = (
        f'<li><a href="#{escape(operation["operationId"])}"><code>{escape(title)}</code></a></li>'
        for title, operation in routes
    )
    objects = (_object(*named) for named in schema["components"]["schemas"].items())
    return {
        "summary": escape(schema["info"]["summary"]),
        "token": "Send the token as <code>Authorization: Bearer TOKEN</code>."
        if "security" in schema
        else "",
        "contents": "\n".join(contents),
        "sections": "\n".join([*(_route(*route) for route in routes), *objects]),
    }


def _route(title: str, operation: Schema) -> str:
    parameters = [
        (
            f"<code>{escape(one['name'])}</code>",
            _type(one["schema"]),
            "in the path" if one["in"] == "path" else _default(one["schema"]),
            _prose(one.get("description", "")),
        )
        for one in operation.get("parameters", ())
    ]
    body = operation.get("requestBody", {})
    bodies = [
        (f"<code>{escape(media)}</code>", _type(content["schema"]), _examples(content["schema"]))
        for media, content in body.get("content", {}).items()
    ]
    responses = [
        (status, _json_type(response), _prose(response["description"]))
        for status, response in sorted(operation["responses"].items())
    ]
    return _section(
        operation["operationId"],
        title,
        f"{operation.get('description', '')} {body.get('description', '')}",
        _table(["Option", "Values", "Default", "Meaning"], parameters),
        _table(["Body", "Holds", "Examples"], bodies),
        _table(["Status", "Answer", "Meaning"], responses),
    )


def _object(name: str, schema: Schema) -> str:
    fields = schema.get("properties", {}).items()
    rows = [(f"<code>{escape(field)}</code>", _type(held)) for field, held in fields]
    return _section(name, name, schema.get("description", ""), _table(["Field", "Values"], rows))


def _section(anchor: str, title: str, description: str, *tables: str) -> str:
    heading = f"<h2><code>{escape(title)}</code></h2><p>{_prose(description)}</p>"
    return f'<section class="card" id="{escape(anchor)}">{heading}{"".join(tables)}</section>'


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    if not (body := "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)):
        return ""
    head = f"<tr><th>{'</th><th>'.join(headings)}</th></tr>"
    return f'<div class="scroller"><table>{head}{body}</table></div>'


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        name = escape(schema["$ref"].rpartition("/")[2])
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if choices := schema.get("enum", [schema["const"]] if "const" in schema else []):
        return ", ".join(f"<code>{escape(str(choice))}</code>" for choice in choices)
    if schema.get("items"):
        return f"list of {_type(schema['items'])}"
    if "properties" in schema:
        return ", ".join(f"<code>{escape(name)}</code>" for name in schema["properties"])
    return "a file" if schema.get("format") == "binary" else escape(schema.get("type", "any"))


def _json_type(response: Schema) -> str:
    schema = response.get("content", {}).get("application/json", {}).get("schema")
    return _type(schema) if schema else ""


def _default(schema: Schema) -> str:
    return "" if schema.get("default") in (None, []) else _code(schema["default"])


def _examples(schema: Schema) -> str:
    return "<br>".join(map(_code, schema.get("examples", ())))


def _code(value: object) -> str:
    return f"<code>{escape(value if isinstance(value, str) else json.dumps(value))}</code>"


def _prose(text: str) -> str:
    """What stands between backticks is code."""
    parts = escape(text.strip()).split("`")
    return "".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(parts))
