"""Turn a step of a run into the entry that stands for it in a flow file."""

from __future__ import annotations

import json
import re
from typing import Any

from ruamel.yaml.comments import CommentedMap

from devices.actions import (
    Action,
    Back,
    Click,
    Enter,
    Home,
    Input,
    LongPress,
    Open,
    Swipe,
    TwoFingers,
    Wait,
)
from devices.screen import Screen
from devices.scrolling import is_scroll
from tasks.flows.editing import inline, row
from tasks.records import Step

_DRAG_MS = 450  # a slower swipe is a drag
PICTURE = "picture"  # the `method` of a target that a check compares by its pixels
BACKGROUND = "scenery"  # the `method` of a target that is only a background drifting past


def entry_for(action: Action, step: Step, screen: Screen | None, name: str | None) -> CommentedMap:
    """Return a step's entry. `name` is the one that the flow keeps the step's screen under."""
    return _from_words(step, name) if step.restated else _from_action(action, step, screen, name)


def _from_words(step: Step, screen: str | None) -> CommentedMap:
    if step.target and step.target.method == PICTURE and screen:
        return CommentedMap({"expect picture": step.description, "box": row(step.target.box), "screen": screen})
    if step.restated.startswith('{"'):  # a whole entry, as for a check with a selector or options
        return CommentedMap(
            {key: inline(it) if isinstance(it, dict) else it for key, it in json.loads(step.restated).items()}
        )
    known = re.fullmatch(r"(expect not|expect|turn on|turn off) (.+)", step.restated, re.DOTALL)
    entry = CommentedMap([known.groups() if known else ("do", step.restated)])
    if step.target and screen and step.restated.startswith("turn"):
        entry["at"], entry["screen"] = row(step.target.point), screen  # after `update`, ruamel cannot `insert`
    return entry


def _from_action(action: Action, step: Step, screen: Screen | None, name: str | None) -> CommentedMap:
    entry: dict[str, Any]
    match action:
        case Click(point) if step.target and step.target.method == BACKGROUND:
            entry = {"tap anywhere": None, "at": row(point)}
        case Click(point) | LongPress(point):
            entry = {"tap" if isinstance(action, Click) else "long press": step.description, "at": row(point)}
            entry |= {"box": row(step.target.box)} if step.target else {}
            entry |= {"ms": action.ms} if isinstance(action, LongPress) else {}
        case Swipe():
            carries = action.ms >= _DRAG_MS and not (screen and is_scroll(screen, action))
            entry = {"drag": step.description} if carries else {"swipe": action.direction}
            entry |= {"path": row(map(row, action.path)), "ms": action.ms}
        case TwoFingers(pinch=way):
            entry = {"pinch": way} if way else {"two fingers": step.description}
            entry |= {"fingers": row(row(map(row, finger)) for finger in action.fingers), "ms": action.ms}
        case Input(text):
            entry = {"input": text}
        case Wait(ms):
            entry = {"wait": max(round(max(ms, step.ms.get("settle", 0)) / 1000, 1), 0.1)}
        case Open(package):
            return CommentedMap(open=package)
        case _:
            assert isinstance(action, Back | Home | Enter)
            entry = {str(action).lower(): None}
    doubts = [flag for flag in step.flags if flag.startswith(("no screen", "text may", "replay holds"))]
    return CommentedMap(entry | ({"screen": name} if name else {}) | ({"flagged": doubts[0]} if doubts else {}))
