"""Parse a flow file and its sub-flows. Every scalar is text, so `input: 007` and `tap: No` mean what they say."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from tasks.flows.device import DeviceSettings
from tasks.flows.document import MOST_STEPS, compose, key_name
from tasks.flows.functions import find_module
from tasks.flows.kinds import BLOCKS, KINDS_AS_A_WORD, KINDS_OF_OPTION, NUMBER_OPTIONS, WITH_A_TARGET, Kind
from tasks.flows.model import FILE, FORMAT, Flow, FlowStep, PopUp
from tasks.flows.node_reader import NodeReader
from tasks.flows.project import real_path
from tasks.flows.rows import read_rows
from tasks.flows.selector import RELATIONS, Selector, Target
from tasks.flows.step_rules import complete_step
from tasks.parameters import part_references, references

_KINDS: tuple[str, ...] = get_args(Kind)
_NESTED = ("steps", "params", "finally", "popups")
_TARGET_OPTIONS: tuple[str, ...] = ("into", "until", "from", "while", "while not")
_DEEPEST = 10  # sub-flows within sub-flows
_FORMATS = ("", *map(str, range(1, FORMAT + 1)))  # each only adds to the one before
_UNSPACED = re.compile(rf"({'|'.join(_KINDS)})[:：]", re.IGNORECASE)


def _keys(model: type[BaseModel], ours: set[str]) -> list[str]:
    return [field.alias or name.replace("_", " ") for name, field in model.model_fields.items() if name not in ours]


FLOW_KEYS = sorted(_keys(Flow, {"file", "table", "row", "popup_files"}))
_SET_BY_THE_READER = {"kind", "words", "selector", "steps", "otherwise", "file", "line", "column", "included", "module"}
_SET_BY_THE_READER |= {"device_settings", "unfilled"}
STEP_OPTIONS = sorted([*_keys(FlowStep, _SET_BY_THE_READER), "then", "else"])
SELECTOR_KEYS = _keys(Selector, set())


@dataclass
class Project:
    """What a flow shares with its sub-flows while they are read."""

    root: Path
    flows: dict[tuple[Path, int], Flow] = field(default_factory=dict)  # by file and depth
    steps: int = 0


class FlowParser(NodeReader):
    """Parses one file. `including` are the flows that led to it."""

    def __init__(self, file: Path, project: Project, including: tuple[Path, ...]) -> None:
        super().__init__(file)
        self._project = project
        self._including = (*including, real_path(file))
        self._ids: Counter[str] = Counter()
        self._first: FlowStep | None = None
        self._inherited: dict[str, Any] = {}  # what steps take from their flow

    def flow(self) -> Flow:
        root = compose(self._file)
        entries = self._entries(root)
        version = entries.get("format")
        if isinstance(version, ScalarNode) and version.value.removesuffix(".0") not in _FORMATS:
            fix = "Upgrade android-agent" if version.value[0].isdecimal() else f"Write `format: {FORMAT}`"
            raise self._error(version, f"this flow is of format {version.value[:20]}, not 1 to {FORMAT}. {fix}")
        self._refuse_unknown(entries, FLOW_KEYS)
        fields = self._fields({key: node for key, node in entries.items() if key not in _NESTED})
        if "popups" in entries and entries["popups"].value:
            fields["popups"] = self._popups(entries["popups"])
        if isinstance(params := entries.get("params"), MappingNode):
            fields["params"] = {name.value: self._parameter(value) for name, value in params.value}
        elif params and params.value:
            raise self._error(params, "`params` holds a name and its default a line, as in `city: Paris`")
        self._inherited = {key: fields[key] for key in ("app", "strict") if isinstance(fields.get(key), str)}
        steps = self._steps(entries.get("steps", root))
        if "finally" in entries:
            fields["finally"] = self._steps(entries["finally"])
        flow = self._validated(Flow, root, {**fields, "steps": steps, "file": self._file})
        if flow.rows:
            flow.rows = flow.rows.replace("\\", "/")
            self._refuse_outside(self._file.parent / flow.rows, flow.rows, entries["rows"])
            flow.table = read_rows(self._file.parent / flow.rows, flow)
        return flow

    def shared_popups(self) -> list[PopUp]:
        entries = self._entries(root := compose(self._file, "popups"))
        self._refuse_unknown(entries, ["popups"])
        if "popups" not in entries:
            raise self._error(root, "`popups:` is missing")
        written = self._popups(entries["popups"]) if entries["popups"].value else []
        return [self._validated(PopUp, root, popup) for popup in written]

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
            fields = self._step_fields(node)
        elif key_name(words := self._text(node)) in KINDS_AS_A_WORD:
            fields = {"kind": key_name(words)}
        elif unspaced := _UNSPACED.match(words):
            raise self._error(node, f"write `{unspaced[1]}: `, with a plain colon and a space after it")
        else:
            fields = {"kind": "do", "words": words}
        return self._built(node, fields)

    def _step_fields(self, node: MappingNode) -> dict[str, Any]:
        entries = self._entries(node)
        self._refuse_unknown(entries, [*_KINDS, *STEP_OPTIONS])
        kinds = [key for key in entries if key in _KINDS]
        if len(kinds) != 1:
            raise self._error(node, f"a step needs exactly one of: {', '.join(kinds or _KINDS)}")
        kind, value = kinds[0], entries.pop(kinds[0])
        for option, owners in KINDS_OF_OPTION.items():
            if option in entries and kind not in owners:
                raise self._error(entries[option], f"`{option}` belongs to {' or '.join(owners)}, not to `{kind}`")
        fields: dict[str, Any] = {"kind": kind}
        if kind in BLOCKS:
            fields["steps"] = self._branches(value) if kind == "first of" else self._steps(value)
        elif kind == "set":
            fields["with"] = self._arguments(value, kind)
            fields["words"] = ", ".join(fields["with"])
        elif kind == "device":
            fields |= self._device(value)
        else:
            fields |= self._argument(kind, value)
        for key in (key for key in _TARGET_OPTIONS if key in entries):
            fields |= {key.replace(" ", "_"): self._target(entries.pop(key))} if entries[key].value != "" else {}
        for key in (key for key in NUMBER_OPTIONS if key in entries and _has_references(self._plain(entries[key]))):
            fields.setdefault("unfilled", {})[key.replace(" ", "_")] = self._text(entries.pop(key))
        for key, name in (("then", "steps"), ("else", "otherwise")):
            fields |= {name: self._steps(entries.pop(key))} if key in entries else {}
        fields |= {key: self._arguments(entries.pop(key), key) for key in ("with", "extras") if key in entries}
        return self._fields(entries) | fields

    def _device(self, node: Node) -> dict[str, Any]:
        if not isinstance(node, MappingNode):
            raise self._error(node, "`device` takes settings, as in `device: {dark: true}`")
        self._refuse_unknown(self._entries(node), list(DeviceSettings.model_fields))
        given = self._plain(node)
        words = ", ".join(f"{key} {it if isinstance(it, str) else ' '.join(map(str, it))}" for key, it in given.items())
        if _has_references(given):
            return {"words": words, "unfilled": {"device_settings": given}}
        return {"words": words, "device_settings": self._validated(DeviceSettings, node, given)}

    def _argument(self, kind: str, node: Node) -> dict[str, Any]:
        """Return the fields for what follows a step's kind."""
        target = self._target(node) if kind in WITH_A_TARGET else self._text(node)
        return {"words": str(target), "selector": target if isinstance(target, Selector) else None}

    def _target(self, node: Node) -> Target:
        if not isinstance(node, MappingNode):
            return self._text(node)
        entries = self._entries(node)
        if bare := [key for key, value in entries.items() if value.value == "" and key not in SELECTOR_KEYS]:
            raise self._error(
                node, f"`{bare[0]}` has no value. Inside braces, quote a text that has a comma or a colon"
            )
        self._refuse_unknown(entries, SELECTOR_KEYS)
        fields: dict[str, Any] = {}
        for key, value in entries.items():
            name = key.replace(" ", "_")
            if isinstance(value, ScalarNode) and not (value.value or value.style):
                raise self._error(node, f"`{key}` has no value")
            if name == "has":
                fields[name] = list(map(self._target, value.value if isinstance(value, SequenceNode) else [value]))
            else:
                read = self._target if name in RELATIONS else self._picture if name == "picture" else self._text
                fields[name] = read(value)
        return self._validated(Selector, node, fields)

    def _picture(self, node: Node) -> str:
        name = self._text(node).replace("\\", "/")
        self._refuse_outside(file := self._file.parent / name, name, node)
        if not os.path.isfile(file):  # noqa: PTH113, since `is_file` raises for a long name
            raise self._error(node, f"there is no picture at {name}. The path is relative to this file")
        return os.path.abspath(file)  # noqa: PTH100, which would follow links

    def _popups(self, node: Node) -> list[dict[str, Target]]:
        popups = []
        for popup in node.value if isinstance(node, SequenceNode) else [node]:
            entries = self._entries(popup) if isinstance(popup, MappingNode) else {}
            self._refuse_unknown(entries, ["when", "tap"])
            if popup is node or len(entries) != 2:
                raise self._error(popup, "`popups` holds a list of `{when: TEXT, tap: TARGET}`")
            popups.append({key: self._target(value) for key, value in entries.items()})
        return popups

    def _arguments(self, node: Node, key: str) -> dict[str, str]:
        if not isinstance(node, MappingNode):
            raise self._error(node, f"`{key}` holds names and their values, as in `{key}: {{user: ann}}`")
        return {name.value: self._text(value) for name, value in node.value}

    def _branches(self, node: Node) -> list[FlowStep]:
        branches = []
        for branch in node.value if isinstance(node, SequenceNode) and node.value else [node]:
            entries = self._entries(branch) if isinstance(branch, MappingNode) else {}
            self._refuse_unknown(entries, ["when", "then"])
            if branch is node or len(entries) != 2:
                raise self._error(branch, "`first of` holds a list of `{when: TEXT, then: [STEPS]}`")
            self._count(1, branch)
            fields = {"kind": "if", **self._argument("if", entries["when"]), "steps": self._steps(entries["then"])}
            branches.append(self._built(branch, fields))
        return branches

    def _built(self, node: Node, fields: dict[str, Any]) -> FlowStep:
        inherited = self._inherited | ({"app": None} if fields["kind"] == "open link" else {})  # any app may take it
        place = {"file": self._file, "line": node.start_mark.line + 1, "column": node.start_mark.column}
        step = self._validated(FlowStep, node, inherited | fields | place)
        try:
            complete_step(step)
        except ValueError as error:
            raise self._error(node, str(error)) from None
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
            self._check_inclusion(step, step.included, node)
        if step.kind == "call":
            try:
                step.module = find_module(step.words, self._file.parent, self._project.root)
            except ValueError as error:
                raise self._error(node, str(error)) from None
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
        if real_path(file) in self._including or len(self._including) > _DEEPEST:
            raise self._error(node, f"{relative} includes itself, or sub-flows go more than {_DEEPEST} deep")
        flows, key = self._project.flows, (real_path(file.parent) / file.name, len(self._including))
        if key in flows:
            self._count(sum(1 for _ in flows[key].walk()), node)
        else:
            flows[key] = FlowParser(file, self._project, self._including).flow()
        return flows[key]

    def _check_inclusion(self, step: FlowStep, included: Flow, node: Node) -> None:
        if included.rows:
            raise self._error(node, f"{step.words} has `rows`, which a sub-flow cannot have. Pass values by `with`")
        known = included.known_names()
        unknown = [name for name in step.arguments if name.lower() not in known]
        if unknown and step.strict and included.names_with_a_default() - set(map(str.lower, step.arguments)):
            raise self._error(node, f"{step.words} has no parameter {unknown[0]}. It has: {', '.join(sorted(known))}")

    def _count(self, steps: int, node: Node) -> None:
        self._project.steps += steps
        if self._project.steps > MOST_STEPS:
            raise self._error(node, f"with its sub-flows, the flow is over the limit of {MOST_STEPS:,} steps")

    def _refuse_outside(self, file: Path, name: str, node: Node) -> None:
        if not real_path(file).is_relative_to(self._project.root):
            advice = "Move it inside, or mark a folder that holds both with an agent.toml"
            raise self._error(node, f"{name} is outside the project, {self._project.root}. {advice}")


def _has_references(written: object) -> bool:
    return bool(references(str(written)) or part_references(str(written)))
