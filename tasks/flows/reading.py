"""Read a flow. Every scalar is read as text, so `input: 007` and `tap: No` mean what they say."""

from __future__ import annotations

import difflib
import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from devices.errors import UsageError
from tasks.files import first_problem, read_text
from tasks.flows.model import FILE, FORMAT, Flow, FlowStep, Kind

Model = TypeVar("Model", bound=BaseModel)
_KINDS: tuple[str, ...] = get_args(Kind)
_OURS = {"kind", "words", "steps", "file", "line", "included"}
_STEP_OPTIONS = sorted(name.replace("_", " ") for name in FlowStep.model_fields.keys() - _OURS)
_DEEPEST = 10  # sub-flows within sub-flows
_MOST_NODES = 200_000  # counting what aliases expand to


def find_flows(paths: Sequence[Path]) -> list[Path]:
    """The flow files that the paths name, or that lie under them."""
    found: list[Path] = []
    for path in paths:
        here = [path] if path.is_file() else [path / FILE] if (path / FILE).is_file() else sorted(path.rglob(FILE))
        if not here:
            raise UsageError(f"There is no {FILE} in or under {path}. Record one with `agent collect`.")
        found += here
    return list({file.resolve(): file for file in found}.values())


def flow_name(path: Path) -> str:
    """A flow is known by its path. From the working folder, so that checkouts on other machines agree."""
    full = (path.parent if path.name == FILE else path).resolve()
    return (full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).as_posix()


def read_flow(path: Path, including: tuple[Path, ...] = ()) -> Flow:
    return _Reader(path / FILE if path.is_dir() else path, including).flow()


class _Reader:
    def __init__(self, file: Path, including: tuple[Path, ...]) -> None:
        self._file = file
        self._including = (*including, file.resolve())
        self._ids: Counter[str] = Counter()
        self._nodes = 0

    def flow(self) -> Flow:
        try:
            root = YAML(typ="safe", pure=True).compose(read_text(self._file))
            if not isinstance(root, MappingNode):
                raise UsageError(f"{self._file}, line 1: a flow is a mapping with `steps:` in it.")
            return self._flow(root)
        except MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            advice = "Indent with spaces, and quote text that holds a colon or starts with a symbol."
            raise UsageError(f"{self._file}, line {line}: {error.problem}. {advice}") from error
        except (YAMLError, RecursionError) as error:
            raise UsageError(f"{self._file} is not YAML that can be read ({type(error).__name__}).") from error

    def _flow(self, root: MappingNode) -> Flow:
        entries = self._entries(root)
        if (version := entries.get("format")) and (number := str(version.value)).isdecimal() and int(number) > FORMAT:
            raise self._error(version, f"this flow is of format {number}, newer than {FORMAT}. Upgrade android-agent")
        self._refuse_unknown(entries, sorted(Flow.model_fields.keys() - {"file"}))
        fields = {key: self._plain(node) for key, node in entries.items() if key != "steps" and node.value != ""}
        if isinstance(params := fields.get("params"), dict):
            fields["params"] = {k: v if isinstance(v, dict) else {"default": v or None} for k, v in params.items()}
        steps = self._steps(entries.get("steps", root))
        return self._validated(Flow, root, {**fields, "steps": steps, "file": self._file})

    def _steps(self, node: Node) -> list[FlowStep]:
        if not isinstance(node, SequenceNode) or not node.value:
            raise self._error(node, "a list of steps belongs here, each starting with `- `")
        return [self._step(child) for child in node.value]

    def _step(self, node: Node) -> FlowStep:
        self._count(node)
        fields: dict[str, Any]
        if isinstance(node, MappingNode):
            entries = self._entries(node)
            self._refuse_unknown(entries, [*_KINDS, *_STEP_OPTIONS])
            kinds = [key for key in entries if key in _KINDS]
            if len(kinds) != 1:
                raise self._error(node, f"a step needs exactly one of: {', '.join(kinds or _KINDS)}")
            value = entries.pop(kinds[0])
            fields = {key.replace(" ", "_"): self._plain(child) for key, child in entries.items()}
            fields |= {"steps": self._steps(value)} if kinds == ["repeat"] else {"words": self._plain(value)}
            fields["kind"] = kinds[0]
        elif str(words := self._plain(node)).lower() in _KINDS:
            fields = {"kind": words.lower()}
        else:
            fields = {"kind": "do", "words": words}

        step = self._validated(FlowStep, node, {**fields, "file": self._file, "line": node.start_mark.line + 1})
        self._identify(step, node)
        for name in step.screen_names():
            if not any(step.screen_files(name)):
                raise self._error(node, f"screens/{name} is missing. Commit the screens folder with the flow")
        if step.kind == "flow":
            step.included = self._include(step.words, node)
        return step

    def _identify(self, step: FlowStep, node: Node) -> None:
        """A step written by hand is known by what it says, so adding others leaves its history with it."""
        if step.id and self._ids[step.id]:
            raise self._error(node, f"another step has the id {step.id}. Give this one its own, or none")
        name = step.id or hashlib.sha256(f"{step.kind} {step.words}".encode()).hexdigest()[:6]
        self._ids[name] += 1
        step.id = name if self._ids[name] == 1 else f"{name}-{self._ids[name]}"

    def _include(self, relative: str, node: Node) -> Flow:
        path = self._file.parent / relative
        file = path / FILE if path.is_dir() else path
        if not file.is_file() or file.suffix not in (".yaml", ".yml"):
            raise self._error(node, f"there is no flow at {relative}. The path is relative to this file")
        if file.resolve() in self._including or len(self._including) >= _DEEPEST:
            raise self._error(node, f"{relative} includes itself, or sub-flows go more than {_DEEPEST} deep")
        return read_flow(file, self._including)

    def _entries(self, node: MappingNode) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for key, value in node.value:
            name = " ".join(str(key.value).lower().replace("_", " ").replace("-", " ").split())
            if name in entries:
                raise self._error(key, f"`{name}` is given twice. Start each step with `- `")
            entries[name] = value
        return entries

    def _refuse_unknown(self, entries: dict[str, Node], known: list[str]) -> None:
        for key in entries.keys() - set(known):
            close = difflib.get_close_matches(key, known, 1)
            advice = f"Did you mean `{close[0]}`" if close else f"Use one of: {', '.join(known)}"
            raise self._error(entries[key], f"`{key}` is not known here. {advice}")

    def _plain(self, node: Node) -> Any:
        self._count(node)
        if isinstance(node, ScalarNode):
            return node.value
        if isinstance(node, SequenceNode):
            return [self._plain(child) for child in node.value]
        return {str(key.value): self._plain(value) for key, value in node.value}

    def _count(self, node: Node) -> None:
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise self._error(node, f"the file expands to over {_MOST_NODES} values. Use sub-flows instead of aliases")

    def _validated(self, model: type[Model], node: Node, fields: dict[str, Any]) -> Model:
        try:
            return model.model_validate(fields)
        except ValidationError as error:
            for key in error.errors()[0]["loc"]:
                if isinstance(node, MappingNode):
                    node = next((value for name, value in node.value if name.value == key), node)
            raise self._error(node, first_problem(error).replace("words: ", "")) from error

    def _error(self, node: Node, cause: str) -> UsageError:
        return UsageError(f"{self._file}, line {node.start_mark.line + 1}: {cause}.")
