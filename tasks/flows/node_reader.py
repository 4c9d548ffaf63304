"""Read YAML nodes as texts, mappings and models. Every error names the file and the line."""

from __future__ import annotations

import difflib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from devices.errors import UsageError
from tasks.files import first_problem
from tasks.flows.document import error_at, key_name

Model = TypeVar("Model", bound=BaseModel)


class NodeReader:
    def __init__(self, file: Path) -> None:
        self._file = file

    def _entries(self, node: MappingNode) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for key, value in node.value:
            name = key_name(key.value)
            if name in entries:
                raise self._error(key, f"`{name}` is given twice. Start each step with `- `")
            entries[name] = value
        return entries

    def _refuse_unknown(self, entries: dict[str, Node], known: list[str]) -> None:
        for key in (key for key in entries if key not in known):
            close = difflib.get_close_matches(key, known, 1)
            advice = f"Did you mean `{close[0]}`" if close else f"Use one of: {', '.join(known)}"
            raise self._error(entries[key], f"`{key}` is not known here. {advice}")

    def _fields(self, entries: dict[str, Node]) -> dict[str, Any]:
        """Convert a mapping's entries to model fields. A key with an empty value is left out."""
        fields = {key.replace(" ", "_"): self._plain(node) for key, node in entries.items() if node.value != ""}
        lists = (key for key in ("tags", "permissions") if isinstance(fields.get(key), str))
        return fields | {key: [name.strip() for name in fields[key].split(",")] for key in lists}

    def _plain(self, node: Node) -> Any:
        if isinstance(node, MappingNode):
            return self._fields(self._entries(node))
        return node.value if isinstance(node, ScalarNode) else [self._plain(child) for child in node.value]

    def _text(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise self._error(node, "text belongs here. Quote text in brackets, and put options on lines of their own")
        return str(node.value)

    def _validated(self, model: type[Model], node: Node, fields: dict[str, Any]) -> Model:
        try:
            return model.model_validate(fields)
        except ValidationError as error:
            for key in error.errors()[0]["loc"]:
                if isinstance(node, MappingNode):
                    node = next(
                        (value for name, value in node.value if key_name(name.value) == key_name(str(key))), node
                    )
            raise self._error(node, first_problem(error).replace("words: ", "")) from error

    def _error(self, node: Node, cause: str) -> UsageError:
        return error_at(self._file, node, cause)
