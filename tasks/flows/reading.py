"""Read a flow. Every scalar is read as text, so `input: 007` and `tap: No` mean what they say."""

from __future__ import annotations

import difflib
import hashlib
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from devices.errors import UsageError
from tasks.files import first_problem
from tasks.flows.document import compose, error_at, key_name
from tasks.flows.model import FILE, FORMAT, Flow, FlowStep, Kind

Model = TypeVar("Model", bound=BaseModel)
_KINDS: tuple[str, ...] = get_args(Kind)
_OURS = {"kind", "words", "steps", "file", "line", "included"}
_STEP_OPTIONS = sorted(name.replace("_", " ") for name in FlowStep.model_fields.keys() - _OURS)
_DEEPEST = 10  # sub-flows within sub-flows
_MOST_STEPS = 10_000  # with those of sub-flows, each time that they are included
_UNSPACED = re.compile(rf"({'|'.join(_KINDS)})[:：]", re.IGNORECASE)


def flow_name(path: Path, root: Path | None = None) -> str:
    """Return a flow's name: its path from the root or the working folder, so that all checkouts agree on it."""
    full, root = (path.parent if path.name == FILE else path).resolve(), (root or Path.cwd()).resolve()
    return (full.relative_to(root) if full.is_relative_to(root) else full).as_posix()


def read_flow(path: Path, project: Path | None = None) -> Flow:
    """Read a flow with its sub-flows. Nothing outside the project is read, as a sub-flow or through a link."""
    file = path / FILE if path.is_dir() else path
    root = _real(project or _project_of(file))
    if not _real(file).is_relative_to(root):
        raise UsageError(f"{file} leads outside the project, {root}. Copy the flow into it.")
    return _Reader(file, _Project(root), ()).flow()


def files_of(flow: Flow) -> list[Path]:
    """Return every file that the flow is made of, including those of its sub-flows."""
    screens = [file for step in flow.walk() for name in step.screen_names() for file in step.screen_files(name) if file]
    return list(dict.fromkeys([*(part.file for part in flow.with_included()), *screens]))


def _real(path: Path) -> Path:
    """Resolve a path. Unlike `Path.resolve`, this does not raise for a loop of links."""
    return Path(os.path.realpath(path))


def _project_of(file: Path) -> Path:
    """Return a flow's project: the nearest folder with .git or agent.toml.

    Without one, it is the working folder if the flow is inside that, and otherwise the parent of the flow's folder.
    """
    folders = (_real(file.parent) / file.name).parents
    marked = (folder for folder in folders if any((folder / mark).exists() for mark in (".git", "agent.toml")))
    holder = folders[0].parent
    return next(marked, Path.cwd() if holder.is_relative_to(Path.cwd()) else holder)


@dataclass
class _Project:
    """What a flow shares with its sub-flows while they are read."""

    root: Path
    flows: dict[tuple[Path, int], Flow] = field(default_factory=dict)  # by file and depth
    steps: int = 0


class _Reader:
    def __init__(self, file: Path, project: _Project, including: tuple[Path, ...]) -> None:
        self._file, self._project = file, project
        self._including = (*including, _real(file))
        self._ids: Counter[str] = Counter()
        self._first: FlowStep | None = None

    def flow(self) -> Flow:
        root = compose(self._file)
        entries = self._entries(root)
        version = entries.get("format")
        if isinstance(version, ScalarNode) and version.value not in ("", str(FORMAT), f"{FORMAT}.0"):
            fix = "Upgrade android-agent" if version.value[0].isdecimal() else f"Write `format: {FORMAT}`"
            raise self._error(version, f"this flow is of format {version.value[:20]}, not {FORMAT}. {fix}")
        self._refuse_unknown(entries, sorted(Flow.model_fields.keys() - {"file"}))
        fields = self._fields({key: node for key, node in entries.items() if key not in ("steps", "params")})
        if isinstance(params := entries.get("params"), MappingNode):
            fields["params"] = {name.value: self._parameter(value) for name, value in params.value}
        elif params and params.value:
            raise self._error(params, "`params` holds a name and its default a line, as in `city: Paris`")
        steps = self._steps(entries.get("steps", root))
        return self._validated(Flow, root, {**fields, "steps": steps, "file": self._file})

    def _parameter(self, node: Node) -> Any:
        if isinstance(node, MappingNode):
            return {key: self._plain(child) for key, child in self._entries(node).items()}
        return {"default": self._plain(node) or None}

    def _steps(self, node: Node) -> list[FlowStep]:
        if not isinstance(node, SequenceNode) or not node.value:
            raise self._error(node, "a list of steps belongs here, each starting with `- `")
        return [self._step(child) for child in node.value]

    def _step(self, node: Node) -> FlowStep:
        self._count(1, node)
        fields: dict[str, Any]
        if isinstance(node, MappingNode):
            entries = self._entries(node)
            self._refuse_unknown(entries, [*_KINDS, *_STEP_OPTIONS])
            kinds = [key for key in entries if key in _KINDS]
            if len(kinds) != 1:
                raise self._error(node, f"a step needs exactly one of: {', '.join(kinds or _KINDS)}")
            value = entries.pop(kinds[0])
            fields = self._fields(entries)
            fields |= {"steps": self._steps(value)} if kinds == ["repeat"] else {"words": self._text(value)}
            fields["kind"] = kinds[0]
        elif key_name(words := self._text(node)) in _KINDS:
            fields = {"kind": key_name(words)}
        elif unspaced := _UNSPACED.match(words):
            raise self._error(node, f"write `{unspaced[1]}: `, with a plain colon and a space after it")
        else:
            fields = {"kind": "do", "words": words}

        step = self._validated(FlowStep, node, {**fields, "file": self._file, "line": node.start_mark.line + 1})
        self._identify(step, node)
        self._first = self._first or step
        step.share_screens_with(self._first)
        for name in step.screen_names():
            if not (files := [file for file in step.screen_files(name) if file]):
                raise self._error(node, f"screens/{name} is missing. Commit the screens folder with the flow")
            for file in files:
                self._refuse_outside(file, f"screens/{name}", node)
        if step.kind == "flow":
            step.included = self._include(step.words, node)
        return step

    def _identify(self, step: FlowStep, node: Node) -> None:
        """Give a step its id. Without one in the file it is a hash of the text, so adding steps keeps its history."""
        if step.id and self._ids[step.id]:
            raise self._error(node, f"another step has the id {step.id}. Give this one its own, or none")
        name = step.id or hashlib.sha256(f"{step.kind} {step.words}".encode()).hexdigest()[:6]
        self._ids[name] += 1
        step.id = name if self._ids[name] == 1 else f"{name}-{self._ids[name]}"

    def _include(self, relative: str, node: Node) -> Flow:
        path = self._file.parent / relative.replace("\\", "/")
        file = path / FILE if os.path.isdir(path) else path  # noqa: PTH112, since `is_dir` raises for a long name
        self._refuse_outside(file, relative, node)
        if not os.path.isfile(file) or file.suffix.lower() not in (".yaml", ".yml"):  # noqa: PTH113
            raise self._error(node, f"there is no flow at {relative}. The path is relative to this file")
        if _real(file) in self._including or len(self._including) > _DEEPEST:
            raise self._error(node, f"{relative} includes itself, or sub-flows go more than {_DEEPEST} deep")
        flows, key = self._project.flows, (_real(file.parent) / file.name, len(self._including))
        if key in flows:
            self._count(sum(1 for _ in flows[key].walk()), node)
        else:
            flows[key] = _Reader(file, self._project, self._including).flow()
        return flows[key]

    def _count(self, steps: int, node: Node) -> None:
        self._project.steps += steps
        if self._project.steps > _MOST_STEPS:
            raise self._error(node, f"with its sub-flows, the flow is over the limit of {_MOST_STEPS:,} steps")

    def _refuse_outside(self, file: Path, name: str, node: Node) -> None:
        if not _real(file).is_relative_to(self._project.root):
            advice = "Move it inside, or mark a folder that holds both with an agent.toml"
            raise self._error(node, f"{name} is outside the project, {self._project.root}. {advice}")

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
