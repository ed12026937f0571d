"""The YAML of a document's header and of `#|` lines, with each value as R code."""

import re
from typing import TYPE_CHECKING

from rparity.errors import InputError
from rparity.runners.sources.rtext import quoted

if TYPE_CHECKING:
    from yaml import Node


def chunk_options(text: str, place: str) -> dict[str, str]:
    return {name: _as_r(node) for name, node in _fields(_composed(text, place)).items()}


def params(header: list[str], name: str) -> str | None:
    """The assignment that rmarkdown makes before it knits."""
    declared = _fields(_section(header, "params", name))
    values = {key: _fields(node).get("value", node) for key, node in declared.items()}
    return f"params <- {_as_list(values)}" if values else None


def quarto_defaults(header: list[str], name: str) -> dict[str, str]:
    formats = list(_fields(_section(header, "format", name)).values())
    first_format = _fields(formats[0] if formats else None)
    found = {key: _section(header, key, name) for key in ("eval", "error", "include")}
    found |= _fields(_section(header, "execute", name))
    found |= first_format | _fields(first_format.get("execute"))
    found |= _fields(_fields(_section(header, "knitr", name)).get("opts_chunk"))
    return {key: _as_r(node) for key, node in found.items() if node}


def _section(header: list[str], key: str, name: str) -> "Node | None":
    """Read alone: inline R may leave the rest of a header no YAML until it is knitted."""
    found = re.search(rf"^{key}\s*:.*(?:\n(?:[\s#].*)?$)*", "\n".join(header), re.MULTILINE)
    return _fields(_composed(found[0], f"{name}'s header")).get(key) if found else None


def _composed(text: str, place: str) -> "Node | None":
    import yaml

    try:
        node: Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", error)
        raise InputError(f"{place}: the YAML cannot be read ({problem}). Correct it.") from None
    return node


def _fields(node: "Node | None") -> "dict[str, Node]":
    is_mapping = node is not None and node.tag.endswith(":map")
    return {str(key.value): value for key, value in node.value} if node and is_mapping else {}


def _as_list(fields: "dict[str, Node]") -> str:
    return f"list({', '.join(f'{quoted(key)} = {_as_r(x)}' for key, x in fields.items())})"


def _as_r(node: "Node") -> str:
    """As R's yaml package reads it."""
    kind = node.tag.rpartition(":")[2]
    if kind == "map":
        return _as_list(_fields(node))
    if kind == "seq":
        kinds = {item.tag.rpartition(":")[2].replace("timestamp", "str") for item in node.value}
        uniform = len(kinds) == 1 and kinds <= {"str", "int", "float", "bool"}
        return f"{'c' if uniform else 'list'}({', '.join(map(_as_r, node.value))})"
    text = str(node.value)
    if kind == "int" and re.fullmatch(r"[-+]?(?:\d+|0x[\da-fA-F]+)", text):
        return f"{int(text, 8) if re.fullmatch('[-+]?0[0-7]+', text) else text}L"
    if kind == "float" and not re.search("[_:]", text):
        return text.lower().replace(".inf", "Inf").replace(".nan", "NaN")
    return {
        "!r": text.strip(),
        "!expr": text.strip(),
        "!date": f"as.Date({quoted(text)})",
        "!datetime": f'as.POSIXct({quoted(text)}, tz = "GMT")',
        "bool": str(text.lower() in ("true", "yes", "on")).upper(),
        "null": "NULL",
    }.get(kind, quoted(text))
