"""Qwen2.5-VL and Qwen3-VL: some prose, then a call of the tool `mobile_use`."""

from __future__ import annotations

import re
from dataclasses import replace

from devices.actions import Action, Back, Click, Done, Enter, Home, Input, LongPress, Swipe, Wait
from grounding.served.answers import BadAnswer, Fields, direction, json_object, numbers, remark, table, words
from grounding.served.decisions import Decision
from grounding.served.dialects.dialect import Dialect
from grounding.served.frame import Frame

_DECISION_FORM = """\
Write "Thought:" and one sentence, then exactly one call of the tool mobile_use:
<tool_call>
{"name": "mobile_use", "arguments": {"action": "<action>", ...}}
</tool_call>

The actions and their other arguments:
- click, long_press: "coordinate": [x, y]
- swipe: "coordinate", where the finger lands, and "coordinate2", where it lifts
- type: "text", which replaces what the focused field holds
- system_button: "button", Back, Home or Enter
- open: "text", the name of an app
- wait: none
- terminate: "status", success or failure"""
_PLACE_FORM = 'Answer with its box as one JSON object and nothing else: {"bbox_2d": [left, top, right, bottom]}'
_BUTTONS: dict[str, Action] = {"back": Back(), "home": Home(), "enter": Enter()}
_MARKUP = re.compile(r"^\s*(?:Thought|Action):|</?thinking>|```\w*", re.MULTILINE)


def _read_decision(text: str, frame: Frame) -> Decision:
    start = text.find("<tool_call>" if "<tool_call>" in text else "{")
    call = json_object(text[max(start, 0) :])
    reasoning = " ".join(_MARKUP.sub("", text[:start]).split())
    return replace(_read_arguments(table(call, "arguments") or call, frame), reasoning=reasoning)


def _read_arguments(arguments: Fields, frame: Frame) -> Decision:
    match name := words(arguments, "action").strip().lower():
        case "click" | "long_press":
            point = frame.point(numbers(arguments, "coordinate"))
            return Decision(action=Click(point) if name == "click" else LongPress(point))
        case "swipe" if "direction" in arguments and "coordinate2" not in arguments:
            return Decision(finger=direction(arguments))
        case "swipe":
            start, end = (frame.point(numbers(arguments, key)) for key in ("coordinate", "coordinate2"))
            return Decision(action=Swipe(start, end))
        case "type":
            return Decision(action=Input(words(arguments, "text", may_be_blank=True)))
        case "system_button":
            if button := _BUTTONS.get(remark(arguments, "button").lower()):
                return Decision(action=button)
            raise BadAnswer('"button" is not one of Back, Home and Enter')
        case "open":
            return Decision(app=words(arguments, "text").strip())
        case "wait":
            return Decision(action=Wait())
        case "terminate":
            succeeded = words(arguments, "status").strip().lower() == "success"
            return Decision(action=Done()) if succeeded else Decision(gave_up=True)
    raise BadAnswer(f'"{name}" is not one of the actions')


QWEN = Dialect(_DECISION_FORM, _read_decision, _PLACE_FORM)
