"""MobiAgent's traces: actions.json in pixels, react.json, and screens numbered from 1."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, cast

from PIL import Image

from devices.actions import (
    PACKAGE,
    PLAIN_ACTIONS,
    Action,
    Click,
    Done,
    Input,
    LongPress,
    Open,
    Swipe,
)
from devices.errors import UsageError
from devices.geometry import SCALE, Pixel, PixelBox, Point, Size
from devices.screen import Screen
from devices.scrolling import OPPOSITE, scroll
from tasks.files import read_text, write_whole
from tasks.traces import Moment, Trace, existing

FILE = "actions.json"
# MobiAgent has no word for the keys, so they go by ours.
_PLAIN: dict[str, Action] = {**PLAIN_ACTIONS, "done": Done()}
_ENDS = ("press_position_x", "press_position_y", "release_position_x", "release_position_y")


def read_mobiagent(folder: Path, size: Size | None = None) -> Trace:
    """`size` stands in where there is no screenshot: the format stores none."""
    try:
        about = json.loads(read_text(folder / FILE))
        react = json.loads(read_text(folder / "react.json")) if (folder / "react.json").is_file() else []
        entries, number = about["actions"], 0
        moments: list[Moment] = []
        for entry in entries:
            kind = entry["type"].lower()
            if kind != "tag":  # a suspend takes a number too, though it has no screen
                number = entry.get("action_index") or number + 1
            if kind not in ("tag", "suspend"):
                moments.append(_moment(folder, number, kind, entry, size or (moments[-1].size if moments else None)))
        _add_reasoning(moments, react)
        task, *rewordings = [said] if isinstance(said := about["task_description"], str) else said
        passed = all(
            entry.get("status", "success") == "success" for entry in entries if entry["type"].lower() == "done"
        )
        return Trace(folder, task, moments, about.get("app_name") or "", [], rewordings, about.get("task_type"), passed)
    except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise UsageError(f"{folder / FILE} is not a MobiAgent trace that can be read: {cause}.") from error


def write_mobiagent(trace: Trace, screens: list[Screen], react: list[str], folder: Path) -> None:
    """With a screen and an entry of react.json for each moment."""
    actions = []
    for number, (moment, screen) in enumerate(zip(trace.moments, screens, strict=True), 1):
        for suffix, content in (("jpg", screen.image), ("xml", screen.xml)):
            if content:
                write_whole(folder / f"{number}.{suffix}", content)
        size = screen.size if screen.image else moment.size or screen.size
        actions.append({**_entry(moment, size, trace.passed), "action_index": number})
    about = {
        "app_name": trace.app,
        "task_type": trace.task_type,
        "task_description": [trace.task, *trace.rewordings] if trace.rewordings else trace.task,
        "action_count": len(actions),
        "actions": actions,
    }
    for name, document in ((FILE, about), ("react.json", list(map(json.loads, react)))):
        write_whole(folder / name, json.dumps(document, ensure_ascii=False, indent=2))


def _moment(folder: Path, number: int, kind: str, entry: dict[str, Any], size: Size | None) -> Moment:
    image = existing(folder / f"{number}.jpg") or existing(folder / f"{number}.png")
    xml = existing(folder / f"{number}.xml")
    if image:
        with Image.open(image) as picture:
            size = Size(*picture.size)
    moment = Moment(
        _PLAIN.get(kind), image, xml if xml and b"<node" in xml.read_bytes() else None, size, source="MobiAgent"
    )

    def point(x: float, y: float) -> Point:
        if size is None:
            raise ValueError(f"there is no {number}.jpg to tell the screen's size; pass --size WIDTHxHEIGHT")
        if not (0 <= x <= size.width and 0 <= y <= size.height):
            raise ValueError(f"action {number} is at {x},{y}, off its screen of {size.width}x{size.height}")
        return size.point(Pixel(round(x), round(y)))

    if kind in ("click", "long_press"):
        nested = entry.get("position") or [entry["position_x"], entry["position_y"]]
        at = point(*((nested["x"], nested["y"]) if isinstance(nested, dict) else nested))
        moment.action = Click(at) if kind == "click" else LongPress(at)
        moment.box = size.box(PixelBox(*entry["bounds"])) if size and entry.get("bounds") else None
    elif kind == "swipe" and None not in (ends := [entry.get(key) for key in _ENDS]):
        moment.action = Swipe(point(*cast(list[float], ends[:2])), point(*cast(list[float], ends[2:])))
    elif kind == "swipe" and (finger := str(entry["direction"]).lower()) in OPPOSITE:
        usual = scroll(Screen(), finger)
        moment.action = Swipe(usual.start, usual.end)
    elif kind == "input":
        moment.action = Input(str(entry["text"]))
    elif kind == "open_app":
        name = str(entry["app_name"])
        moment.action, moment.app = (Open(name), "") if "." in name and PACKAGE.fullmatch(name) else (None, name)
    elif kind not in _PLAIN:
        raise ValueError(f"action {number} is {json.dumps(entry, ensure_ascii=False)}, which is not known")
    return moment


def _add_reasoning(moments: list[Moment], react: list[dict[str, Any]]) -> None:
    entries = [entry for entry in react if entry["function"]["name"] not in ("tag", "suspend")]
    if len(entries) == len(moments):  # else there is no telling which is whose
        for moment, entry in zip(moments, entries, strict=True):
            moment.reasoning = entry.get("reasoning") or ""
            moment.description = (entry["function"].get("parameters") or {}).get("target_element") or ""


def _entry(moment: Moment, size: Size, passed: bool) -> dict[str, Any]:
    def pixels(*points: Point) -> list[int]:
        return [round(axis * side / SCALE) for point in points for axis, side in zip(point, size, strict=True)]

    match moment.action:
        case Click(point) | LongPress(point):
            (x, y), box = pixels(point), moment.good_box
            kind = "click" if isinstance(moment.action, Click) else "long_press"
            return {"type": kind, "position_x": x, "position_y": y, "bounds": size.pixel_box(box) if box else None}
        case Swipe(start, end) as swipe:
            return {"type": "swipe", **dict(zip(_ENDS, pixels(start, end), strict=True)), "direction": swipe.direction}
        case Input(text):
            return {"type": "input", "text": text}
        case Open(package):
            return {"type": "open_app", "app_name": package}
        case None:
            return {"type": "open_app", "app_name": moment.app}
        case Done():
            return {"type": "done", "status": "success" if passed else "failed"}
    return {"type": type(moment.action).__name__.lower()}
